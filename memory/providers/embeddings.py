"""Embeddings, from OpenAI or any service that speaks its protocol."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
from django.utils.http import parse_http_date_safe

from memory.errors import ProviderFailed, ProviderTimedOut
from memory.providers.chat import get_client, provider_errors

MODEL = "text-embedding-3-small"
DIMENSIONS = 1536
MAX_INPUTS = 2048
# The service counts these in tokens. A token is at least one byte, so counting bytes is safe without its tokenizer.
MAX_INPUT_BYTES = 8191
MAX_REQUEST_BYTES = 300_000
# The service refuses an empty input.
BLANK = "."
MAX_RETRY_AFTER_SECONDS = 3600


class ProviderBusy(ProviderFailed):
    def __init__(self, status: int, retry_after: float) -> None:
        super().__init__(f"The model provider answered with status {status}, and asked for a pause.")
        self.retry_after = retry_after


def embed_texts(texts: Sequence[str], *, timeout: float) -> np.ndarray:
    """One float32 row of unit length for each text. The timeout is for each request."""
    return np.concatenate([np.empty((0, DIMENSIONS), np.float32), *(_request(part, timeout) for part in _split(texts))])


def _split(texts: Sequence[str]) -> Iterator[list[str]]:
    part: list[str] = []
    size = 0
    for text in texts:
        raw = (text.strip() or BLANK).encode()[:MAX_INPUT_BYTES]
        if len(part) == MAX_INPUTS or size + len(raw) > MAX_REQUEST_BYTES:
            yield part
            part, size = [], 0
        part.append(raw.decode(errors="ignore"))
        size += len(raw)
    if part:
        yield part


def _request(texts: list[str], timeout: float) -> np.ndarray:
    import openai

    with provider_errors():
        try:
            reply = get_client().embeddings.create(model=MODEL, input=texts, timeout=timeout)
        except openai.APITimeoutError:
            raise ProviderTimedOut(f"The model provider did not answer within {timeout:g} seconds.") from None
        except openai.APIStatusError as error:
            if pause := _read_pause(error.response.headers.get("Retry-After", "")):
                raise ProviderBusy(error.status_code, pause) from None
            raise
        rows = sorted(reply.data, key=lambda row: row.index)
        vectors = np.array([row.embedding for row in rows], dtype=np.float32)
    if [row.index for row in rows] != list(range(len(texts))) or vectors.shape != (len(texts), DIMENSIONS):
        raise ProviderFailed(f"The model provider did not return one vector of {DIMENSIONS} numbers for each text.")
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    if not (np.isfinite(lengths) & (lengths > 0)).all():
        raise ProviderFailed("The model provider returned a vector that is zero or not finite.")
    return vectors / lengths


def _read_pause(header: str) -> float:
    """Retry-After holds either seconds or a date."""
    seconds = (parse_http_date_safe(header) or 0) - time.time()
    with suppress(ValueError):
        seconds = float(header)
    return min(seconds, MAX_RETRY_AFTER_SECONDS) if seconds > 0 else 0
