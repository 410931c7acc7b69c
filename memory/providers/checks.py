"""Finding out whether a provider works. Only fixed sentences are sent, and no tenant is charged for them.

Call these with no transaction open.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.conf import settings

from memory.lib.causes import explain
from memory.lib.errors import ProviderFailed
from memory.providers.answers import Answer
from memory.providers.chat import ask_for_json, call_within, send_chat
from memory.providers.dialects import Wording
from memory.providers.embeddings import MODEL, request_vectors
from memory.providers.failures import provider_errors
from memory.providers.options import add_options
from memory.providers.refusals import tell_reason
from memory.providers.services import Service

LIST_SECONDS = 10
CALL_SECONDS = 30
GREETING = [{"role": "user", "content": "Reply with the word OK."}]
WORD = {"word": {"type": "string"}}
SCHEMA = {"type": "object", "properties": WORD, "required": ["word"], "additionalProperties": False}
TOOL = {"type": "function", "function": {"name": "wait", "description": "Does nothing.", "parameters": SCHEMA}}
# A list of models does not say what each is for, so their names have to.
NOT_FOR_CHAT = re.compile(r"embed|rerank|whisper|tts|audio|realtime|transcribe|image|dall-e|moderation|guard", re.I)
SMALL = re.compile(r"\b(mini|small|flash|haiku|lite)\b", re.I)


@dataclass(frozen=True)
class Outcome:
    works: bool
    text: str


def list_models(service: Service) -> dict[str, str]:
    """Each model's name, with the day on which it shuts down, if the provider has announced one."""
    from memory.providers.clients import get_client

    with provider_errors(LIST_SECONDS, service):
        reply = call_within(LIST_SECONDS, partial(get_client(service).models.list, timeout=LIST_SECONDS))
        days = {model.id: str(getattr(model, "shutdown_date", "")) for model in reply.data}
        usable = (name for name in days if len(name) <= 200 and name.isprintable())
        return {name: days[name] if re.fullmatch(r"\d{4}-\d\d-\d\d", days[name]) else "" for name in usable}


def suggest_models(service: Service) -> list[str]:
    """Its chat models that are not about to shut down: the instance's default first, then the small ones."""
    names = [name for name, day in list_models(service).items() if not day and not NOT_FOR_CHAT.search(name)]
    return sorted(names, key=lambda name: (name != settings.SHIRUBE_CHAT_MODEL, not SMALL.search(name)))


def warn_of_shutdown(model: str, listed: dict[str, str]) -> str:
    day = listed.get(model)
    return f"The provider shuts {model} down on {day}. Choose another model before then." if day else ""


def ask_model(service: Service, **fields: Any) -> str:
    request = add_options({"model": service.chat_model, "messages": GREETING, **fields}, service.options)
    answer = Answer(service.chat_model)
    send_chat(
        service, _limit_seconds(), Wording(None, service, request, own_schema="response_format" in fields), answer
    )
    return answer.content


def explain_check(error: ProviderFailed, service: Service) -> str:
    reason = tell_reason(error, service, {"model": service.chat_model})
    cause = explain(error.message)
    return f"{cause.what} It said: “{reason}”" if reason else str(cause)


def try_provider(service: Service, *, embeddings: bool) -> list[Outcome]:
    """One small call for each way in which Shirube uses it, with the parameters of a real one."""
    model, attempt = service.chat_model, partial(_attempt, service)
    outcomes = [attempt(f"A call to {model} failed.", f"{model} answers.", partial(ask_model, service))]
    if outcomes[0].works:
        tools = partial(ask_model, service, tools=[TOOL])
        outcomes += [
            attempt("Agents with tools will fail.", "It accepts the tools that agents offer.", tools),
            attempt(
                "LLM extraction will fail.", "It gives the JSON that extraction needs.", lambda: _ask_json(service)
            ),
        ]
        # Not every provider has a list.
        with suppress(ProviderFailed):
            if warning := warn_of_shutdown(model, list_models(service)):
                outcomes.append(Outcome(False, warning))
    elif service.borrows_model:
        outcomes.append(Outcome(False, f"{model} is OpenAI's model, and is used because no other was chosen."))
    if embeddings:
        embed = partial(request_vectors, service, ["OK"], _limit_seconds())
        outcomes.append(attempt(f"Hosted embeddings, with {MODEL}, fail.", "Hosted embeddings work.", embed))
    return outcomes


def _limit_seconds() -> float:
    return min(settings.SHIRUBE_MODEL_TIMEOUT_SECONDS, CALL_SECONDS)


def _ask_json(service: Service) -> None:
    text = ask_model(service, **ask_for_json(service, SCHEMA, max_tokens=4096))
    # As in extraction, prose and code fences may surround it.
    if not re.search(r'\{\s*"word"\s*:', text):
        raise ProviderFailed("The model's answer does not follow the schema.")


def _attempt(service: Service, failure: str, success: str, call: Callable[[], object]) -> Outcome:
    try:
        call()
    except ProviderFailed as error:
        return Outcome(False, f"{failure} {explain_check(error, service)}")
    return Outcome(True, success)
