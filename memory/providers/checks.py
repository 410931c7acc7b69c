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
from memory.providers.chat import ask_for_json, call_within, get_client, provider_errors, send_chat
from memory.providers.embeddings import MODEL, request_vectors
from memory.providers.services import Service

LIST_SECONDS = 10
CALL_SECONDS = 30
GREETING = [{"role": "user", "content": "Reply with the word OK."}]
NOTHING = {"type": "object", "properties": {}, "additionalProperties": False}
TOOL = {"type": "function", "function": {"name": "wait", "description": "Does nothing.", "parameters": NOTHING}}
SCHEMA = NOTHING | {"properties": {"word": {"type": "string"}}, "required": ["word"]}
# A list of models does not say what each is for, so their names have to.
NOT_FOR_CHAT = re.compile(r"embed|rerank|whisper|tts|audio|realtime|transcribe|image|dall-e|moderation|guard", re.I)
SMALL = re.compile(r"\b(mini|small|flash|haiku|lite)\b", re.I)


@dataclass(frozen=True)
class Outcome:
    works: bool
    text: str


def list_models(service: Service) -> dict[str, str]:
    """Each model's name, with the day on which it shuts down, if the provider has announced one."""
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


def ask_model(service: Service, **options: Any) -> str:
    with provider_errors(_limit_seconds(), service):
        reply = send_chat(service, _limit_seconds(), {"model": service.chat_model, "messages": GREETING, **options})
        return str(reply.choices[0].message.content or "")


def try_provider(service: Service, *, embeddings: bool) -> list[Outcome]:
    """One small call for each way in which Shirube uses it, with the parameters of a real one."""
    model = service.chat_model
    outcomes = [_attempt(f"A call to {model} failed.", f"{model} answers.", partial(ask_model, service))]
    if outcomes[0].works:
        tools = partial(ask_model, service, tools=[TOOL])
        outcomes += [
            _attempt("Agents with tools will fail.", "It accepts the tools that agents offer.", tools),
            _attempt(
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
        outcomes.append(_attempt(f"Hosted embeddings, with {MODEL}, fail.", "Hosted embeddings work.", embed))
    return outcomes


def _limit_seconds() -> float:
    return min(settings.SHIRUBE_MODEL_TIMEOUT_SECONDS, CALL_SECONDS)


def _ask_json(service: Service) -> None:
    text = ask_model(service, **ask_for_json(SCHEMA, max_tokens=2048))
    # As in extraction, prose and code fences may surround it.
    if not re.search(r'\{\s*"word"\s*:', text):
        raise ProviderFailed("The model's answer does not follow the schema.")


def _attempt(failure: str, success: str, call: Callable[[], object]) -> Outcome:
    try:
        call()
    except ProviderFailed as error:
        return Outcome(False, f"{failure} {explain(error.message)}")
    return Outcome(True, success)
