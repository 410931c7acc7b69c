"""Wording a request so that its provider takes it.

Servers of OpenAI's protocol differ in a few fields, and an address does not say which server is behind it. So a request
that is refused for one of these is reworded and sent again. A refusal costs no tokens.
"""

import json
import re
from collections.abc import Callable
from functools import lru_cache, partial
from uuid import UUID

from memory.providers.failures import ProviderRefused
from memory.providers.options import Json
from memory.providers.reasoning import EXTRA
from memory.providers.services import Service

# As against a value that is out of range.
NOT_TAKEN = "unsupported|not support|not permitted|not allowed|unavailable|unknown|unrecogni|unexpected"
WANTED = "missing|passed back"
OTHER_NAME = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}
SCHEMA = "response_format|json_schema"
# What Google says to send for a call whose signature is lost.
UNSIGNED = {"google": {"thought_signature": "skip_thought_signature_validator"}}


def _leave_out(name: str, request: Json) -> Json:
    return {key: value for key, value in request.items() if key != name}


def _rename_limit(name: str, request: Json) -> Json:
    return {OTHER_NAME[name]: request[name]} | _leave_out(name, request) if name in request else request


def _describe_schema(request: Json) -> Json:
    first, *others = request["messages"]
    schema = json.dumps(request["response_format"]["json_schema"]["schema"], ensure_ascii=False)
    told = f"{first['content']}\n\nAnswer in JSON of this schema: {schema}"
    return request | {"messages": [first | {"content": told}, *others], "response_format": {"type": "json_object"}}


def _change_own_turns(change: Callable[[Json], Json], request: Json) -> Json:
    return request | {
        "messages": [change(turn) if turn["role"] == "assistant" else turn for turn in request["messages"]]
    }


def _fill_reasoning(turn: Json) -> Json:
    return turn | {"reasoning_content": turn.get("reasoning_content") or " "}


def _fill_signature(turn: Json) -> Json:
    match turn.get("tool_calls"):
        case [dict(first), *others] if not first.get(EXTRA):
            return turn | {"tool_calls": [first | {EXTRA: UNSIGNED}, *others]}
    return turn


# By the field that a refusal names: what else it says, and the request without that fault.
REMEDIES: dict[str, tuple[str, Callable[[Json], Json]]] = {
    # OpenAI's reasoning models, also behind a gateway.
    "max_tokens": (NOT_TAKEN, partial(_rename_limit, "max_tokens")),
    # Mistral.
    "max_completion_tokens": (NOT_TAKEN, partial(_rename_limit, "max_completion_tokens")),
    "stream_options": (NOT_TAKEN, partial(_leave_out, "stream_options")),
    # DeepSeek answers in JSON, but takes no schema for it.
    SCHEMA: (NOT_TAKEN, _describe_schema),
    # DeepSeek and Gemini want these on earlier turns too. A stored turn has neither, and many clients drop them.
    "reasoning_content": (WANTED, partial(_change_own_turns, _fill_reasoning)),
    "thought_signature": (WANTED, partial(_change_own_turns, _fill_signature)),
}


@lru_cache(maxsize=4096)
def _recall_faults(tenant_id: UUID, base_url: str, model: str) -> set[str]:
    """This process's own. Each tenant has its own too, so that one's odd request cannot change another's."""
    return set()


class Wording:
    """One request, through its attempts. With `own_schema`, the caller checks the answer against the schema itself."""

    def __init__(self, tenant_id: UUID | None, service: Service, request: Json, *, own_schema: bool = False) -> None:
        self._asked = request
        self._untried = [name for name in REMEDIES if own_schema or name != SCHEMA]
        self._known = _recall_faults(tenant_id, service.base_url, request["model"]) if tenant_id else set()
        self._faults = self._known.intersection(self._untried) | ({"max_tokens"} if service.is_openai else set())
        self.request = self._apply(self._faults)

    def reword(self, error: ProviderRefused) -> bool:
        """Whether `request` has changed, and is worth another attempt. No remedy is tried twice."""
        said, sent = f"{error.reason} {error.param} {error.said}".lower(), self.request
        for name in self._untried:
            if re.search(name, said) and re.search(REMEDIES[name][0], said):
                faults = self._faults - {OTHER_NAME.get(name, "")} | {name}
                if (request := self._apply(faults)) != sent:
                    self._untried.remove(name)
                    self._faults, self.request = faults, request
                    return True
        return False

    def remember(self) -> None:
        """Call it once the request is taken: only that shows that the wording was at fault."""
        self._known -= {OTHER_NAME[name] for name in self._faults & OTHER_NAME.keys()}
        self._known |= self._faults

    def check_limit(self, usage: Json) -> None:
        """Ollama and DeepSeek ignore `max_completion_tokens`, which only an answer that is too long can show."""
        limit = self.request.get("max_completion_tokens")
        if isinstance(limit, int) and usage.get("completion_tokens", 0) > limit * self.request.get("n", 1):
            self._faults = self._faults - {"max_tokens"} | {"max_completion_tokens"}
            self.remember()

    def _apply(self, faults: set[str]) -> Json:
        request = self._asked
        for name in sorted(faults):
            request = REMEDIES[name][1](request)
        return request
