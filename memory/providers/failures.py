"""What goes wrong in a call to a provider, as errors whose messages are safe to show and to log."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from django.utils.http import parse_http_date_safe

from memory.lib.errors import ProviderFailed, ProviderTimedOut
from memory.providers.services import Service

if TYPE_CHECKING:
    from openai import APIStatusError

MAX_RETRY_AFTER_SECONDS = 3600
MAX_SAID_CHARS = 2000
# With these statuses, it finds fault with the request itself.
BAD_REQUESTS = (400, 413, 422)
OUT_OF_CREDIT = r"insufficient_quota|credit_balance_exhausted|billing_not_active|\w+_spend_limit_exceeded"


class ProviderRefused(ProviderFailed):
    """It answered with an error. `reason` and `param` are its own codes for why, if it gave any.

    `said` is its own words about a bad request. They can quote the prompt or the key: see `refusals`.
    """

    def __init__(self, message: str, status: int, reason: str = "", param: str = "", said: str = "") -> None:
        super().__init__(message)
        self.provider_status, self.reason, self.param, self.said = status, reason, param, said


class ProviderBusy(ProviderRefused):
    def __init__(self, status: int, retry_after: float) -> None:
        super().__init__(f"The model provider answered with status {status}, and asked for a pause.", status)
        self.retry_after = retry_after


class OutOfCredit(ProviderRefused):
    """It comes with the status of a rate limit, but lasts until someone pays."""

    def __init__(self, status: int) -> None:
        message = f"The model provider answered with status {status}. The account there is out of credit."
        super().__init__(message, status, "insufficient_quota")


@contextmanager
def provider_errors(timeout: float, service: Service) -> Iterator[None]:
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
    reasons = [str(code) for code in (error.code, error.type) if re.fullmatch(r"[a-z]+(_[a-z]+){1,6}", str(code))]
    if status == 402 or (status == 429 and any(re.fullmatch(OUT_OF_CREDIT, reason) for reason in reasons)):
        return OutOfCredit(status)
    if pause := _read_pause(error.response.headers.get("Retry-After", "")):
        return ProviderBusy(status, pause)
    key = f"the key of {service.name}" if service.name else "OPENAI_API_KEY"
    hints = {401: f" Check {key}.", 404: " Check the model's name.", 429: " Its rate or quota is used up."}
    param = str(error.param) if re.fullmatch(r"[a-z_]{1,30}(\[\d{1,3}\]|\.[a-z_]{1,30}){0,6}", str(error.param)) else ""
    hint = hints[404] if "model_not_found" in reasons else hints.get(status, "")
    said = _read_words(error.body)[:MAX_SAID_CHARS] if status in BAD_REQUESTS else ""
    message = f"The model provider answered with status {status}.{hint}"
    return ProviderRefused(message, status, reasons[0] if reasons else "", param, said)


def _read_words(body: Any, depth: int = 6) -> str:
    """Gemini wraps its error in a list, Mistral lists the fields at fault, and OpenRouter nests its own provider's."""
    if isinstance(body, dict):
        if isinstance(body.get("loc"), list):
            return f"{'.'.join(map(str, body['loc']))}: {body.get('msg')}."
        body = [body.get(name) for name in ("error", "message", "detail", "metadata", "raw")]
    if isinstance(body, list) and depth:
        return " ".join(filter(None, (_read_words(inner, depth - 1) for inner in body)))
    return body if isinstance(body, str) else ""


def _read_pause(header: str) -> float:
    """Retry-After holds either seconds or a date."""
    seconds = (parse_http_date_safe(header) or 0) - time.time()
    with suppress(ValueError):
        seconds = float(header)
    return min(seconds, MAX_RETRY_AFTER_SECONDS) if seconds > 0 else 0
