"""Finds the conversation in a graph's state, so that the assistant's question can label the answer that follows it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from memory.content.questions import SPOKEN, Said, list_asked
from memory.models import Message
from shirube_site.integrations.checkpoints.blobs import TYPE_KEY

_ROLES = {
    **dict.fromkeys(("user", "human", "HumanMessage", "HumanMessageChunk"), Message.Role.USER),
    **dict.fromkeys(("assistant", "ai", "AIMessage", "AIMessageChunk"), Message.Role.ASSISTANT),
}
# LangGraph takes a plain string under this key for the user's message.
MESSAGES = "messages"

Rewrite = Callable[[str], str]


def _read_role(item: Any, key: str) -> str:
    """A message is an object of LangChain's or OpenAI's, or a pair of a role and a text."""
    if pair := _read_pair(item):
        return _ROLES.get(pair[0], "")
    if isinstance(item, dict) and "content" in item:
        names = (item.get(field) for field in (TYPE_KEY, "role", "type"))
        return next((_ROLES[name] for name in names if isinstance(name, str) and name in _ROLES), "")
    return Message.Role.USER if isinstance(item, str) and key == MESSAGES else ""


def _read_pair(item: Any) -> list[str] | None:
    pair: Any = item.get("value") if isinstance(item, dict) and item.get(TYPE_KEY) == "tuple" else item
    is_pair = isinstance(pair, list) and len(pair) == 2 and all(isinstance(part, str) for part in pair)
    return pair if is_pair and pair[0] in _ROLES else None


def _map_text(item: Any, rewrite: Rewrite) -> Any:
    """A message, or its content, with each piece of its text rewritten."""
    if isinstance(item, str):
        return rewrite(item)
    if pair := _read_pair(item):
        changed = [pair[0], rewrite(pair[1])]
        return item | {"value": changed} if isinstance(item, dict) else changed
    if isinstance(item, dict):
        return item | {field: _map_text(item[field], rewrite) for field in ("content", "text") if field in item}
    return [_map_text(part, rewrite) for part in item] if isinstance(item, list) else item


def _read_turn(item: Any, key: str) -> Said:
    texts: list[str] = []

    def collect(text: str) -> str:
        texts.append(text)
        return text

    if role := _read_role(item, key):
        _map_text(item, collect)
    return role, "\n".join(texts)


def _has_question(turns: list[Said]) -> bool:
    return any(role == Message.Role.ASSISTANT for role, _ in turns)


def _list_conversations(value: Any, key: str = "") -> Iterator[list[Said]]:
    if isinstance(value, dict):
        for inner, item in value.items():
            yield from _list_conversations(item, inner)
    elif isinstance(value, list) and _has_question(turns := [_read_turn(item, key) for item in value]):
        yield [turn for turn in turns if turn[0] in SPOKEN]


def read_conversation(state: Any) -> list[Said]:
    """The longest list of messages in which the assistant speaks."""
    return max(_list_conversations(state), key=len, default=[])


@dataclass(frozen=True)
class AnswerScrubber:
    # Given a text, and what was `asked`.
    scrub: Callable[..., str]
    # A run's input comes without the conversation that it goes on with, which this gives.
    read_earlier: Callable[[], list[Said]]

    def scrub_value(self, value: Any, key: str) -> Any:
        """Only the texts that answer a question are scrubbed here."""
        if _read_role(value, key):
            return self._scrub_list([value], key)[0]
        if isinstance(value, dict):
            return {inner: self.scrub_value(item, inner) for inner, item in value.items()}
        return self._scrub_list(value, key) if isinstance(value, list) else value

    def _scrub_list(self, items: list[Any], key: str) -> list[Any]:
        turns = [_read_turn(item, key) for item in items]
        questions = list_asked(turns, list if _has_question(turns) else self.read_earlier)
        scrubbed = []
        for item, (role, _), asked in zip(items, turns, questions, strict=True):
            if asked:
                item = _map_text(item, partial(self.scrub, asked=asked))
            scrubbed.append(item if role else self.scrub_value(item, ""))
        return scrubbed
