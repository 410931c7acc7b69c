"""Claude's conversations, and the notes that it keeps about the person."""

import re
from typing import Any

from shirube_site.context.layout import SAID_BY
from shirube_site.integrations.transfer.readers.branches import follow_branch
from shirube_site.integrations.transfer.readers.chats import join_parts
from shirube_site.integrations.transfer.readers.json_text import dig, rewrite
from shirube_site.integrations.transfer.rows import Contents, Kind, Place, Row

NOTE_FIELDS = ("conversations_memory", "project_memories", "memory_files")

# It stands for each use of a tool, where a turn has only its flat `text`.
_PLACEHOLDER = re.compile(r"(```\n)?This block is not supported on your current device yet\.(\n```)?\n*")
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_HEADING = re.compile(r"^(#+ .*|\*{1,2}[^*\n]+\*{1,2}|-{3,}) *$", re.MULTILINE)
_NEXT_NOTE = re.compile(r"\n\n+|^[-*] +", re.MULTILINE)


def is_claude(value: Any) -> bool:
    return isinstance(dig(value, "chat_messages"), list) and "uuid" in value


def is_notes(value: Any) -> bool:
    return isinstance(value, dict) and any(field in value for field in NOTE_FIELDS)


def read_conversation(contents: Contents, conversation: dict[str, Any]) -> dict[str, Any]:
    """As a plain transcript."""
    turns = [
        _read_turn(contents, turn) if isinstance(turn, dict) else turn for turn in _choose_turns(contents, conversation)
    ]
    return conversation | {"chat_messages": None, "messages": turns}


def _choose_turns(contents: Contents, conversation: dict[str, Any]) -> list[Any]:
    """An export does not say which branch is shown, so it is that of the latest turn."""
    listed: list[Any] = conversation["chat_messages"]
    turns = {str(dig(turn, "uuid")): turn for turn in listed}
    parents = {key: str(dig(turn, "parent_message_uuid")) for key, turn in turns.items()}
    roots = set(parents.values()) - turns.keys()
    # Older exports link no turns, or only some.
    if len(turns) < len(listed) or len(roots) != 1 or roots == set(parents.values()):
        return listed
    leaf = str(conversation.get("current_leaf_message_uuid"))
    if leaf not in turns:
        leaf = max(reversed(turns), key=lambda key: str(dig(turns[key], "created_at") or ""))
    return follow_branch(contents, turns, parents, leaf)


def _read_turn(contents: Contents, turn: dict[str, Any]) -> dict[str, Any]:
    if turn.get("attachments") or turn.get("files"):
        contents.note("Attachments were left out: their text is not the person's own words.")
    # The flat `text` has the reasoning in it too.
    content = turn.get("content") or turn.get("text") or ""
    if (text := join_parts(contents, content)) is not None:
        content = _PLACEHOLDER.sub("", text)
    return rewrite(turn, role=turn.get("sender", turn.get("role")), content=content, created_at=turn.get("created_at"))


def read_notes(contents: Contents, place: Place, notes: dict[str, Any]) -> None:
    """Each paragraph or item is a memory. They are Claude's words, so they are marked so and give no facts."""
    summary, projects, files = (notes.get(field) for field in NOTE_FIELDS)
    texts = [summary, *(projects.values() if isinstance(projects, dict) else [projects])]
    dated = [(text, None) for text in texts]
    dated += [(dig(file, "content"), dig(file, "updated_at")) for file in (files if isinstance(files, list) else ())]
    for text, date in dated:
        if not isinstance(text, str):
            if text:
                contents.refuse(place, "One of Claude's notes is not text.")
            continue
        for note in filter(None, map(str.strip, _NEXT_NOTE.split(_HEADING.sub("", _FRONT_MATTER.sub("", text))))):
            data = {"content": note, "created_at": date, "user_id": notes.get("user_id"), "type": "semantic"}
            contents.rows.append(
                Row(Kind.MEMORY, place, data | {"metadata": {SAID_BY: "assistant"}, "feeds_graph": False})
            )
            contents.note("Claude's notes about the person were kept as the assistant's words.")
