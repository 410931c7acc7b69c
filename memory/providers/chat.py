"""Chat completions, from OpenAI or any service that speaks its protocol."""

import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeVar
from uuid import UUID

from django.conf import settings
from django.utils.http import parse_http_date_safe

from memory.lib.errors import ProviderFailed, ProviderTimedOut
from memory.lib.text import clean_text
from memory.models import Provider, TokenUse
from memory.providers.services import Service, read_environment_service
from memory.providers.usage import count_call

if TYPE_CHECKING:
    from openai import APIStatusError, OpenAI

T = TypeVar("T")

# Well inside the time that a worker is given for one task.
LONGEST_BACKGROUND_CALL_SECONDS = 300
MAX_RETRY_AFTER_SECONDS = 3600


class ProviderRefused(ProviderFailed):
    """It answered with an error. `reason` and `param` are its own codes for why, if it gave any."""

    def __init__(self, message: str, status: int, reason: str = "", param: str = "") -> None:
        super().__init__(message)
        self.provider_status, self.reason, self.param = status, reason, param


class ProviderBusy(ProviderRefused):
    def __init__(self, status: int, retry_after: float) -> None:
        super().__init__(f"The model provider answered with status {status}, and asked for a pause.", status)
        self.retry_after = retry_after


@dataclass(frozen=True, repr=False)
class Completion:
    text: str
    model: str
    finish_reason: str
    usage: dict[str, int]
    refused: bool = False


def has_provider() -> bool:
    """Whether there is a default one. It costs one indexed query at most."""
    return bool(read_environment_service()) or Provider.objects.filter(is_default=True).exists()


@lru_cache(maxsize=4)
def get_client(service: Service) -> "OpenAI":
    from openai import OpenAI  # Slow to import, and not needed without a provider.

    # A local server needs no key, but the client insists on one. Callers decide about retries.
    return OpenAI(base_url=service.base_url, api_key=service.api_key or "none", max_retries=0)


@contextmanager
def provider_errors(timeout: float, service: Service) -> Iterator[None]:
    """A provider's own message can quote the prompt or the key, so only its status and its codes are passed on."""
    import openai

    try:
        yield
    except (openai.APITimeoutError, TimeoutError):
        raise ProviderTimedOut(f"The model provider did not answer within {timeout:g} seconds.") from None
    except openai.APIConnectionError:
        address = f"the address of {service.name}" if service.name else "OPENAI_BASE_URL"
        raise ProviderFailed(f"The model provider could not be reached. Check {address}.") from None
    except openai.APIStatusError as error:
        raise _explain_status(error, service) from None
    except (openai.APIError, ValueError, AttributeError, LookupError, TypeError, OverflowError) as error:
        if type(error) is openai.APIError:
            raise ProviderFailed("The model provider reported an error in the middle of its answer.") from None
        # The client does not validate a reply: one of another shape fails where it is read.
        raise ProviderFailed("The model provider's reply does not follow the OpenAI protocol.") from None


def _explain_status(error: "APIStatusError", service: Service) -> ProviderRefused:
    status = error.status_code
    if pause := _read_pause(error.response.headers.get("Retry-After", "")):
        return ProviderBusy(status, pause)
    key = f"the key of {service.name}" if service.name else "OPENAI_API_KEY"
    hints = {401: f" Check {key}.", 404: " Check the model's name.", 429: " Its rate or quota is used up."}
    reasons = [code for code in (error.code, error.type) if re.fullmatch(r"[a-z]+(_[a-z]+){1,6}", str(code))]
    param = str(error.param) if re.fullmatch(r"[a-z_]{1,30}(\[\d{1,3}\]|\.[a-z_]{1,30}){0,6}", str(error.param)) else ""
    hint = hints[404] if "model_not_found" in reasons else hints.get(status, "")
    message = f"The model provider answered with status {status}.{hint}"
    return ProviderRefused(message, status, str(reasons[0]) if reasons else "", param)


def _read_pause(header: str) -> float:
    """Retry-After holds either seconds or a date."""
    seconds = (parse_http_date_safe(header) or 0) - time.time()
    with suppress(ValueError):
        seconds = float(header)
    return min(seconds, MAX_RETRY_AFTER_SECONDS) if seconds > 0 else 0


def read_token_counts(usage: Mapping[str, Any]) -> dict[str, int]:
    names = ("prompt_tokens", "completion_tokens", "total_tokens")
    return {name: min(max(int(usage.get(name) or 0), 0), 2**31) for name in names}


def ask_for_json(schema: dict[str, Any], *, max_tokens: int) -> dict[str, Any]:
    shape = {"type": "json_schema", "json_schema": {"name": "answer", "strict": True, "schema": schema}}
    return {"max_completion_tokens": max_tokens, "response_format": shape}


def complete_json(
    *, tenant_id: UUID, service: Service, model: str, messages: Sequence[Any], schema: dict[str, Any], max_tokens: int
) -> Completion:
    """Ask for JSON of a strict schema. Not every server holds its model to that, so the caller checks the text."""
    timeout = min(settings.SHIRUBE_MODEL_TIMEOUT_SECONDS, LONGEST_BACKGROUND_CALL_SECONDS)
    request = {"model": model, "messages": messages, **ask_for_json(schema, max_tokens=max_tokens)}
    usage: dict[str, int] = {}
    try:
        with provider_errors(timeout, service):
            reply = send_chat(service, timeout, request)
            usage = read_token_counts(dict(reply.usage or {}))
            choice = reply.choices[0]
            text = clean_text(choice.message.content or choice.message.refusal or "").strip()
            refused = bool(choice.message.refusal) or choice.finish_reason == "content_filter"
            return Completion(text, clean_text(str(reply.model or model)), str(choice.finish_reason), usage, refused)
    finally:
        count_call(tenant_id, TokenUse.Purpose.EXTRACTION, model, usage)


def send_chat(service: Service, timeout: float, request: dict[str, Any]) -> Any:
    client = get_client(service)
    return call_within(timeout, lambda: client.chat.completions.create(timeout=timeout, **request))


def call_within(timeout: float, call: Callable[[], T]) -> T:
    """The client's time-out is for each read, so a server that trickles bytes never meets it. This one is for all."""
    pool = ThreadPoolExecutor(1)
    try:
        return pool.submit(call).result(timeout)
    finally:
        pool.shutdown(wait=False)
