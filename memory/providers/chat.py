"""Chat completions, from OpenAI or any service that speaks its protocol."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any
from uuid import UUID

from django.conf import settings
from django.utils.http import parse_http_date_safe

from memory.errors import ProviderFailed, ProviderTimedOut
from memory.models import TokenUse
from memory.providers.usage import count_call
from memory.text import clean_text

if TYPE_CHECKING:
    from openai import OpenAI

OPENAI_URL = "https://api.openai.com/v1"
# Well inside the time that a worker is given for one task.
LONGEST_BACKGROUND_CALL_SECONDS = 300
MAX_RETRY_AFTER_SECONDS = 3600


class ProviderBusy(ProviderFailed):
    def __init__(self, status: int, retry_after: float) -> None:
        super().__init__(f"The model provider answered with status {status}, and asked for a pause.")
        self.retry_after = retry_after


@dataclass(frozen=True, repr=False)
class Completion:
    text: str
    model: str
    finish_reason: str
    usage: dict[str, int]
    refused: bool = False


def has_provider() -> bool:
    return bool(settings.OPENAI_API_KEY or settings.OPENAI_BASE_URL)


@lru_cache(maxsize=4)
def _build_client(base_url: str, api_key: str) -> "OpenAI":
    from openai import OpenAI  # Slow to import, and not needed without a provider.

    # A local server needs no key, but the client insists on one. Callers decide about retries.
    return OpenAI(base_url=base_url or OPENAI_URL, api_key=api_key or "none", max_retries=0)


def get_client() -> "OpenAI":
    return _build_client(settings.OPENAI_BASE_URL, settings.OPENAI_API_KEY)


@contextmanager
def provider_errors(timeout: float) -> Iterator[None]:
    """A provider's own message can quote the prompt or the key, so only its status is passed on."""
    import openai

    try:
        yield
    except (openai.APITimeoutError, TimeoutError):
        raise ProviderTimedOut(f"The model provider did not answer within {timeout:g} seconds.") from None
    except openai.APIConnectionError:
        raise ProviderFailed("The model provider could not be reached. Check OPENAI_BASE_URL.") from None
    except openai.APIStatusError as error:
        if pause := _read_pause(error.response.headers.get("Retry-After", "")):
            raise ProviderBusy(error.status_code, pause) from None
        hints = {401: " Check OPENAI_API_KEY.", 404: " Check the model's name.", 429: " Its rate or quota is used up."}
        status = error.status_code
        raise ProviderFailed(f"The model provider answered with status {status}.{hints.get(status, '')}") from None
    except (openai.APIError, ValueError, AttributeError, LookupError, TypeError, OverflowError):
        # The client does not validate a reply: one of another shape fails where it is read.
        raise ProviderFailed("The model provider's reply does not follow the OpenAI protocol.") from None


def _read_pause(header: str) -> float:
    """Retry-After holds either seconds or a date."""
    seconds = (parse_http_date_safe(header) or 0) - time.time()
    with suppress(ValueError):
        seconds = float(header)
    return min(seconds, MAX_RETRY_AFTER_SECONDS) if seconds > 0 else 0


def complete_chat(*, tenant_id: UUID, model: str, messages: Sequence[Any]) -> Completion:
    timeout = settings.SHIRUBE_MODEL_TIMEOUT_SECONDS
    completion = _complete(tenant_id, TokenUse.Purpose.RUNS, timeout, model=model, messages=messages)
    if not completion.text:
        raise ProviderFailed("The model provider returned an empty answer.")
    return completion


def complete_json(
    *, tenant_id: UUID, model: str, messages: Sequence[Any], schema: dict[str, Any], max_tokens: int
) -> Completion:
    """Ask for JSON of a strict schema. Not every server holds its model to that, so the caller checks the text."""
    return _complete(
        tenant_id,
        TokenUse.Purpose.EXTRACTION,
        min(settings.SHIRUBE_MODEL_TIMEOUT_SECONDS, LONGEST_BACKGROUND_CALL_SECONDS),
        model=model,
        messages=messages,
        max_completion_tokens=max_tokens,
        response_format={"type": "json_schema", "json_schema": {"name": "answer", "strict": True, "schema": schema}},
    )


def _complete(tenant_id: UUID, purpose: str, timeout: float, **request: Any) -> Completion:
    usage: dict[str, int] = {}
    try:
        with provider_errors(timeout):
            reply = _send(timeout, request)
            names = ("prompt_tokens", "completion_tokens", "total_tokens")
            usage = {name: min(max(int(getattr(reply.usage, name, 0) or 0), 0), 2**31) for name in names}
            choice = reply.choices[0]
            text = clean_text(choice.message.content or choice.message.refusal or "").strip()
            refused = bool(choice.message.refusal) or choice.finish_reason == "content_filter"
            model = clean_text(str(reply.model or request["model"]))
            return Completion(text, model, str(choice.finish_reason), usage, refused)
    finally:
        count_call(tenant_id, purpose, request["model"], usage)


def _send(timeout: float, request: dict[str, Any]) -> Any:
    """The client's time-out is for each read, so a server that trickles bytes never meets it. This one is for all."""
    client = get_client()
    pool = ThreadPoolExecutor(1)
    try:
        return pool.submit(lambda: client.chat.completions.create(timeout=timeout, **request)).result(timeout)
    finally:
        pool.shutdown(wait=False)
