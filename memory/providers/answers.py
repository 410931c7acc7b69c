"""What a model answered, gathered from one reply or from the chunks of a stream.

Nothing here trusts a reply's shape. One of another shape raises where it is read: see `provider_errors`.
"""

import json
from dataclasses import dataclass, field
from typing import Any

from memory.lib.text import clean_text, replace_half_characters
from memory.providers.chat import read_token_counts

Json = dict[str, Any]


@dataclass(repr=False)
class Answer:
    """The text and the tool calls are those of the first choice."""

    model: str
    # The whole reply, if it was not streamed.
    body: Json = field(default_factory=dict)
    # As the provider gave it, with its details. Empty if it gave none.
    usage: Json = field(default_factory=dict)
    finish_reasons: dict[int, str] = field(default_factory=dict)
    content: str = ""
    refusal: str = ""
    calls: dict[int, Json] = field(default_factory=dict)
    # Of all choices, for an estimate of the tokens.
    characters: int = 0

    @property
    def finish_reason(self) -> str:
        return self.finish_reasons.get(0, "stop")

    def take_body(self, body: Json) -> None:
        self._take_head(body)
        first = body["choices"][0]
        for at, call in enumerate(first["message"].get("tool_calls") or []):
            _merge(self.calls.setdefault(at, {}), call)
        self._take_text(first["message"])
        self.characters = sum(len(str(choice["message"])) for choice in body["choices"])
        self.finish_reasons[0] = str(first.get("finish_reason") or "stop")
        self.body = body

    def take_chunk(self, chunk: Json) -> None:
        """It also fills in what some servers leave out and clients rely on: `choices`, `delta` and each `index`."""
        self._take_head(chunk)
        chunk["choices"] = chunk.get("choices") or []
        for choice in chunk["choices"]:
            index, delta = choice["index"], choice["delta"] = int(choice.get("index") or 0), choice.get("delta") or {}
            self.characters += sum(len(str(value)) for value in delta.values() if value)
            if choice.get("finish_reason"):
                self.finish_reasons[index] = str(choice["finish_reason"])
            if index == 0:
                self._take_text(delta)
                for piece in delta.get("tool_calls") or []:
                    if piece.get("index") is None:
                        piece["index"] = len(self.calls) if piece.get("id") else max(self.calls, default=0)
                    _merge(self.calls.setdefault(int(piece["index"]), {}), piece)

    def _take_head(self, part: Json) -> None:
        self.model = clean_text(str(part.get("model") or self.model))[:200]
        if part.get("usage"):
            self.usage = part["usage"] | read_token_counts(part["usage"])

    def _take_text(self, message: Json) -> None:
        self.content += message.get("content") or ""
        self.refusal += message.get("refusal") or ""


def _merge(call: Json, piece: Json) -> None:
    """A tool call's arguments come in pieces. Its other fields come once, or are repeated whole."""
    for name, value in piece.items():
        if isinstance(value, dict):
            _merge(call.setdefault(name, {}), value)
        elif name in ("arguments", "input"):
            call[name] = call.get(name, "") + (value or "")
        elif value and name != "index":
            call[name] = value


def make_sendable(value: Json) -> Json:
    """A copy without halves of characters, which a request cannot hold. Raises ValueError for an infinite number."""
    return json.loads(replace_half_characters(json.dumps(value, ensure_ascii=False, allow_nan=False)))


def read_call(call: Json) -> tuple[str, str]:
    """The name and the arguments of a call to a function or a custom tool, or the name in a tool's definition."""
    inner = call.get("function") or call.get("custom")
    inner = inner if isinstance(inner, dict) else {}
    given = inner.get("arguments", inner.get("input", ""))
    # Some servers send the arguments as an object rather than as its JSON.
    return str(inner.get("name") or ""), given if isinstance(given, str) else json.dumps(given)
