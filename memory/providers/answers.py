"""What a model answered, gathered from one reply or from the chunks of a stream.

Nothing here trusts a reply's shape. One of another shape raises where it is read: see `provider_errors`.
"""

import json
from dataclasses import dataclass, field

from memory.lib.text import clean_text, replace_half_characters
from memory.providers.options import Json
from memory.providers.reasoning import THINKING_PARTS, add_blocks, gather_reasoning
from memory.providers.usage import read_token_counts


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
    # The message's fields that hold reasoning, and the parts of its content that do.
    reasoning: Json = field(default_factory=dict)
    thoughts: list[Json] = field(default_factory=list)
    # Of all choices, for an estimate of the tokens.
    characters: int = 0

    @property
    def finish_reason(self) -> str:
        return self.finish_reasons.get(0, "stop")

    def as_turn(self, calls: list[Json]) -> Json:
        """The message that the model is shown as its own, before the results of these calls."""
        text = [{"type": "text", "text": self.content}] if self.content else []
        content = [*self.thoughts, *text] if self.thoughts else self.content or None
        return {"role": "assistant", "content": content, **self.reasoning, "tool_calls": calls}

    def take_body(self, body: Json) -> None:
        """Content that came as a list of parts is left in `body` as its text, which is what clients expect."""
        self._take_head(body)
        first = body["choices"][0]
        for at, call in enumerate(first["message"].get("tool_calls") or []):
            _merge(self.calls.setdefault(at, {}), call)
        self.characters = sum(len(str(choice["message"])) for choice in body["choices"])
        for choice in body["choices"]:
            self._take_message(choice["message"], is_first=choice is first, streamed=False)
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
            self._take_message(delta, is_first=index == 0, streamed=True)
            if index == 0:
                for piece in delta.get("tool_calls") or []:
                    piece["index"] = self._place_call(piece)
                    _merge(self.calls.setdefault(piece["index"], {}), piece)

    def _place_call(self, piece: Json) -> int:
        """Gemini gives a call no index, and some servers give every call the same. A new id then starts a new one."""
        last = max(self.calls, default=-1)
        index = max(last, 0) if piece.get("index") is None else int(piece["index"])
        known = self.calls.get(index, {}).get("id")
        return last + 1 if known and piece.get("id") not in (None, "", known) and read_call(piece)[0] else index

    def _take_head(self, part: Json) -> None:
        self.model = clean_text(str(part.get("model") or self.model))[:200]
        if part.get("usage"):
            self.usage = part["usage"] | read_token_counts(part["usage"])

    def _take_message(self, message: Json, *, is_first: bool, streamed: bool) -> None:
        parts = message.get("content")
        if isinstance(parts, list):
            message["content"] = "".join(part["text"] for part in parts if part.get("type") == "text")
            if refusal := "".join(part["refusal"] for part in parts if part.get("type") == "refusal"):
                message["refusal"] = refusal
            if is_first:
                thoughts = [part for part in parts if part.get("type") in THINKING_PARTS]
                add_blocks(self.thoughts, thoughts, streamed=streamed)
        if is_first:
            self.content += message.get("content") or ""
            self.refusal += message.get("refusal") or ""
            gather_reasoning(self.reasoning, message, streamed=streamed)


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
