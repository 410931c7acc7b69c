"""Chat completions, from OpenAI or any service that speaks its protocol."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar
from uuid import UUID

from django.conf import settings

from memory.lib.errors import ProviderFailed
from memory.lib.text import clean_text
from memory.models import Provider, TokenUse
from memory.providers.answers import Answer
from memory.providers.dialects import Wording
from memory.providers.failures import ProviderRefused, provider_errors
from memory.providers.options import Json, add_options
from memory.providers.refusals import EXTRACTION, note_refusal
from memory.providers.services import Service, read_environment_service
from memory.providers.usage import count_call

T = TypeVar("T")

PATH = "/chat/completions"
# Well inside the time that a worker is given for one task.
LONGEST_BACKGROUND_CALL_SECONDS = 300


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


def ask_for_json(service: Service, schema: Json, *, max_tokens: int) -> Json:
    """The provider's options can raise the limit, for a model that reasons. A lower one is meant for conversations."""
    shape = {"type": "json_schema", "json_schema": {"name": "answer", "strict": True, "schema": schema}}
    chosen = add_options({}, service.options).get("max_tokens")
    return {"max_tokens": max(max_tokens, chosen if isinstance(chosen, int) else 0), "response_format": shape}


def complete_json(
    *, tenant_id: UUID, service: Service, model: str, messages: Sequence[Any], schema: Json, max_tokens: int
) -> Completion:
    """Ask for JSON of a strict schema. Not every server holds its model to that, so the caller checks the text."""
    timeout = min(settings.SHIRUBE_MODEL_TIMEOUT_SECONDS, LONGEST_BACKGROUND_CALL_SECONDS)
    request = {"model": model, "messages": messages, **ask_for_json(service, schema, max_tokens=max_tokens)}
    wording = Wording(tenant_id, service, add_options(request, service.options), own_schema=True)
    answer = Answer(model)
    try:
        send_chat(service, timeout, wording, answer)
    except ProviderFailed as error:
        note_refusal(tenant_id, EXTRACTION, error, service, wording.request)
        raise
    finally:
        count_call(tenant_id, TokenUse.Purpose.EXTRACTION, model, answer.usage)
    text = clean_text(answer.content or answer.refusal).strip()
    refused = bool(answer.refusal) or answer.finish_reason == "content_filter"
    return Completion(text, answer.model, answer.finish_reason, answer.usage, refused)


def send_chat(service: Service, timeout: float, wording: Wording, answer: Answer) -> None:
    """Fills in `answer`, so that the caller has its tokens even if the rest cannot be read."""
    from memory.providers.clients import get_client

    post = partial(get_client(service).post, PATH, cast_to=object, options={"timeout": timeout})
    while True:
        try:
            with provider_errors(timeout, service):
                body: Any = call_within(timeout, partial(post, body=wording.request))
                answer.take_body(body)
            return wording.remember()
        except ProviderRefused as error:
            if not wording.reword(error):
                raise


def call_within(timeout: float, call: Callable[[], T]) -> T:
    """The client's time-out is for each read, so a server that trickles bytes never meets it. This one is for all."""
    pool = ThreadPoolExecutor(1)
    try:
        return pool.submit(call).result(timeout)
    finally:
        pool.shutdown(wait=False)
