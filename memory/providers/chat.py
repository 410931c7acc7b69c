"""Chat completions, from OpenAI or any service that speaks its protocol."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from django.conf import settings

from memory.errors import ProviderFailed, ProviderTimedOut
from memory.text import clean_text

if TYPE_CHECKING:
    from openai import OpenAI

OPENAI_URL = "https://api.openai.com/v1"


@dataclass(frozen=True, repr=False)
class Completion:
    text: str
    model: str
    finish_reason: str
    usage: dict[str, int]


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
def provider_errors() -> Iterator[None]:
    """A provider's own message can quote the prompt or the key, so only its status is passed on."""
    import openai

    try:
        yield
    except openai.APITimeoutError:
        seconds = settings.SHIRUBE_MODEL_TIMEOUT_SECONDS
        raise ProviderTimedOut(f"The model provider did not answer within {seconds} seconds.") from None
    except openai.APIConnectionError:
        raise ProviderFailed("The model provider could not be reached. Check OPENAI_BASE_URL.") from None
    except openai.APIStatusError as error:
        hints = {401: " Check OPENAI_API_KEY.", 404: " Check the model's name.", 429: " Its rate or quota is used up."}
        status = error.status_code
        raise ProviderFailed(f"The model provider answered with status {status}.{hints.get(status, '')}") from None
    except (openai.APIError, ValueError, AttributeError, IndexError, TypeError):
        # The client does not validate a reply: one of another shape fails where it is read.
        raise ProviderFailed("The model provider's reply does not follow the OpenAI protocol.") from None


def complete_chat(*, model: str, messages: Sequence[Any]) -> Completion:
    with provider_errors():
        reply = get_client().chat.completions.create(
            model=model, messages=messages, timeout=settings.SHIRUBE_MODEL_TIMEOUT_SECONDS
        )
        choice = reply.choices[0]
        text = clean_text(choice.message.content or choice.message.refusal or "").strip()
        names = ("prompt_tokens", "completion_tokens", "total_tokens")
        usage = {name: int(getattr(reply.usage, name, 0) or 0) for name in names}
    if not text:
        raise ProviderFailed("The model provider returned an empty answer.")
    return Completion(text, clean_text(str(reply.model or model)), str(choice.finish_reason), usage)
