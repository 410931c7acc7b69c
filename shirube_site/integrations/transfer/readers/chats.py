"""Chat transcripts: turns, or conversations that hold turns, in the shapes that the common tools write."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from shirube_site.integrations.transfer.readers.field_names import (
    CREATED_NAMES,
    OWNER_NAMES,
    SESSION_NAMES,
    is_blank,
    pick,
    simplify,
)
from shirube_site.integrations.transfer.readers.json_text import locate
from shirube_site.integrations.transfer.readers.speakers import Speaker, find_speaker, give_roles, has_memory_fields
from shirube_site.integrations.transfer.rows import Contents, Kind, Place, Row

COMMON_NAMES = OWNER_NAMES | {"metadata": "metadata", "created_at": f"{CREATED_NAMES} sentat enviadoem"}
CONVERSATION_NAMES = COMMON_NAMES | {
    "turns": "messages conversations conversation chatmessages turns history chat contents mensagens",
    "session_id": f"{SESSION_NAMES} id uuid",
    "system": "system systemprompt",
}
TURN_NAMES = COMMON_NAMES | {
    "content": "content value text parts message messagetext body utterance msg conteudo texto mensagem fala",
    "name": "name nome",
    "session_id": SESSION_NAMES,
}
NO_TEXT = "turns with no text, such as a call of a tool"

# Such a part can have a `text` too, which its turn's speaker did not say.
_NOT_SAID = re.compile(r"reason|think|tool|document|file")


def is_chat(value: Any) -> bool:
    """Whether it is a turn whose role we know, or a conversation that holds a turn."""
    turns = _list_turns(value)
    if turns is None:
        return _find_speaker(value).role is not None
    speakers = ((_find_speaker(turn), turn) for turn in turns)
    return any(
        speaker.role or (speaker.field and isinstance(value, dict) and has_words(turn)) for speaker, turn in speakers
    )


def has_words(turn: Any) -> bool:
    return isinstance(turn, dict) and "content" in pick(turn, TURN_NAMES)[0]


def _find_speaker(value: Any) -> Speaker:
    # mem0 notes the role that a memory came from.
    speaker = find_speaker(_flatten(value)) if isinstance(value, dict) and "memory" not in value else Speaker()
    is_memory = speaker.field == "name" or (speaker.field == "author" and has_memory_fields(value))
    return Speaker() if is_memory else speaker


def _list_turns(value: Any) -> list[Any] | None:
    if isinstance(value, dict):
        fields, _ = pick(value, {"turns": CONVERSATION_NAMES["turns"]})
        value = fields.get("turns", value.get("messages"))
    return value if isinstance(value, list) else None


def _flatten(item: dict[str, Any]) -> dict[str, Any]:
    """LangChain writes {"type": "human", "data": {"content": ...}}. Only as a single value is `data` a date."""
    inner = item.get("data")
    if not isinstance(inner, dict | list):
        return item
    return {key: value for key, value in item.items() if key != "data"} | (inner if isinstance(inner, dict) else {})


def read_chats(contents: Contents, items: list[tuple[Place, Any]], persons: Collection[str] = ()) -> None:
    """Turns that stand by themselves are one conversation, unless they name their sessions."""
    turns = []
    for place, turn, common, conversation in _walk_turns(items):
        if not isinstance(turn, dict):
            contents.refuse(place, "Expected a JSON object with role and content.")
        elif (data := _read_turn(contents, place, turn := _flatten(turn))) is not None:
            turns.append((Row(Kind.MESSAGE, place, common | data, conversation), find_speaker(turn, persons)))
    give_roles(contents, turns, persons)


def _walk_turns(items: list[tuple[Place, Any]]) -> Iterator[tuple[Place, Any, dict[str, Any], int]]:
    """Each with what its conversation says of all its turns, and that conversation's number."""
    for conversation, (place, item) in enumerate(items, 1):
        turns = _list_turns(item)
        if turns is None:
            yield place, item, {}, 0
            continue
        common = pick(_flatten(item), CONVERSATION_NAMES)[0] if isinstance(item, dict) else {}
        common.pop("turns", None)
        system = common.pop("system", None)
        if "created_at" in common:
            common["began_at"] = common.pop("created_at")
        if system:
            yield place, {"role": "system", "content": system}, common, conversation
        for number, turn in enumerate(turns, 1):
            label = f"{place.label}, turn {number}".removeprefix(", ")
            yield locate(turn, label, place), turn, common, conversation


def _read_turn(contents: Contents, place: Place, turn: dict[str, Any]) -> dict[str, Any] | None:
    data = pick(turn, TURN_NAMES)[0]
    if isinstance(data.get("content"), list | dict):
        data["content"] = join_parts(contents, data["content"])
        if data["content"] is None:
            contents.refuse(place, "content: Expected text, or a list of parts that have text.")
            return None
    if is_blank(data.get("content")) and _has_no_words(turn):
        contents.skipped[NO_TEXT] += 1
        return None
    return data


def _has_no_words(turn: dict[str, Any]) -> bool:
    """As opposed to having them under a name that we do not know, which is a problem to report."""
    return any(simplify(key[:100]) in (*TURN_NAMES["content"].split(), "toolcalls") for key in turn)


def join_parts(contents: Contents, content: Any) -> str | None:
    """None if its words may be somewhere that we do not look."""
    parts = content.get("parts", content) if isinstance(content, dict) else content
    texts = []
    for part in parts if isinstance(parts, list) else [parts]:
        part = part if isinstance(part, dict) else {"text": part}
        kind, text = str(part.get("type", "")), part.get("text")
        if isinstance(text, str) and not part.get("thought") and not _NOT_SAID.search(kind):
            texts.append(text)
        elif kind == "text" or (not kind and ((parts is content and isinstance(content, dict)) or "content" in part)):
            return None
        else:
            contents.note("Parts of turns that are not text, such as images and calls of tools, were left out.")
    return "\n".join(texts)
