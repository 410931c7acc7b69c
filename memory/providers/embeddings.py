"""Embeddings, from OpenAI or any service that speaks its protocol."""

from collections.abc import Iterator, Sequence

import numpy as np

from memory.lib.errors import ProviderFailed
from memory.providers.failures import provider_errors
from memory.providers.services import Service, find_service, read_environment_service

MODEL = "text-embedding-3-small"
DIMENSIONS = 1536
MAX_INPUTS = 2048
# The service counts these in tokens. A token is at least one byte, so counting bytes is safe without its tokenizer.
MAX_INPUT_BYTES = 8191
MAX_REQUEST_BYTES = 300_000
# The service refuses an empty input.
BLANK = "."


def find_embedding_service() -> Service | None:
    """The environment's comes first: a new default for chat must not change where the stored vectors come from."""
    return read_environment_service() or find_service()


def embed_texts(texts: Sequence[str], *, timeout: float) -> np.ndarray:
    """One float32 row of unit length for each text. The timeout is for each request."""
    service = find_embedding_service()
    if service is None:
        raise ProviderFailed("No model provider is set up.", code="provider_missing")
    parts = (request_vectors(service, part, timeout) for part in _split(texts))
    return np.concatenate([np.empty((0, DIMENSIONS), np.float32), *parts])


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


def request_vectors(service: Service, texts: list[str], timeout: float) -> np.ndarray:
    from memory.providers.clients import get_client

    with provider_errors(timeout, service):
        reply = get_client(service).embeddings.create(model=MODEL, input=texts, timeout=timeout)
        rows = sorted(reply.data, key=lambda row: row.index)
        vectors = np.array([row.embedding for row in rows], dtype=np.float32)
    if [row.index for row in rows] != list(range(len(texts))) or vectors.shape != (len(texts), DIMENSIONS):
        raise ProviderFailed(f"The model provider did not return one vector of {DIMENSIONS} numbers for each text.")
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    if not (np.isfinite(lengths) & (lengths > 0)).all():
        raise ProviderFailed("The model provider returned a vector that is zero or not finite.")
    return vectors / lengths
