"""A Claude Code transcript. Most of what it files under the user was written by tools or by the program."""

import re
from typing import Any

from shirube_site.integrations.transfer.readers.branches import ABANDONED
from shirube_site.integrations.transfer.readers.chats import join_parts, read_chats
from shirube_site.integrations.transfer.readers.json_text import dig
from shirube_site.integrations.transfer.rows import Contents, Place

# A line with one of these is the program's own, or of an agent that it started.
FLAGS = (
    *("isMeta", "isSidechain", "isCompactSummary", "isVisibleInTranscriptOnly", "isApiErrorMessage", "isSynthetic"),
    *("teamName", "toolUseResult", "parent_tool_use_id"),
)
NOTICES = (
    "[Request interrupted by user",
    "This session is being continued from a previous conversation",
    "Caveat: The messages below were generated",
)
NOT_SAID = "lines that are neither the person's words nor an answer, such as tools, commands and summaries"

_INSERTED = re.compile(
    r"<(system-reminder|task-notification|tick|goal|(?:local-command|command|bash|ide)[-_][\w-]+|[\w-]+-(?:hook|message))"
    r"(?: [^<>]*)?>.*?(?:</\1>|\Z)",
    re.DOTALL,
)
_MEMORY_TAG = re.compile(r"</?user-memory-input>")
# New versions bring new tags.
_ALL_TAGGED = re.compile(r"<([a-z]+[-_][\w-]+)(?: [^<>]*)?>.*</\1>", re.DOTALL)


def is_claude_code(value: Any) -> bool:
    return dig(value, "type") in ("user", "assistant") and dig(value, "message", "content") is not None


def read_transcript(contents: Contents, lines: list[tuple[Place, Any]]) -> None:
    contents.format = "Claude Code transcript"
    turns, seen = [], set()
    for place, line in lines:
        if not isinstance(dig(line, "type"), str):
            contents.refuse(place, "Expected a JSON object with a type.")
        elif (turn := _read_line(contents, line)) is None or str(line.get("uuid") or place) in seen:
            contents.skipped[NOT_SAID] += 1
        else:
            # A session that was resumed can hold a line twice.
            seen.add(str(line.get("uuid") or place))
            turns.append((place, line, turn))
    undone = _find_undone([line for _, line in lines], [line for _, line, _ in turns if line["type"] == "user"])
    kept = [(place, turn) for place, line, turn in turns if str(line.get("uuid")) not in undone]
    if len(kept) < len(turns):
        contents.skipped[ABANDONED] += len(turns) - len(kept)
    read_chats(contents, kept)


def _read_line(contents: Contents, line: dict[str, Any]) -> dict[str, Any] | None:
    role, source, content = line["type"], line, dig(line, "message", "content")
    if dig(line, "attachment", "type") == "queued_command" and line["attachment"].get("commandMode") == "prompt":
        # What the person typed while the assistant was at work.
        role, source, content = "user", line["attachment"], line["attachment"].get("prompt")
    if role not in ("user", "assistant") or any(line.get(flag) or source.get(flag) for flag in FLAGS):
        return None
    if dig(line, "message", "model") == "<synthetic>" or (role == "user" and not _is_typed(source, content)):
        return None
    text = None if content is None else join_parts(contents, content)
    if text and role == "user":
        text = _MEMORY_TAG.sub("", _INSERTED.sub("", text)).strip()
        text = "" if text.startswith(NOTICES) or _ALL_TAGGED.fullmatch(text) else text
    if text is not None and not text.strip():
        return None
    session_id = line.get("sessionId") or line.get("session_id")
    turn = {"role": role, "session_id": session_id, "created_at": line.get("timestamp"), "user_id": line.get("user_id")}
    # With no content, it is reported as a bad row.
    return turn | {"content": text} if text else turn


def _is_typed(line: dict[str, Any], content: Any) -> bool:
    is_result = isinstance(content, list) and any(dig(part, "type") == "tool_result" for part in content)
    return not is_result and dig(line, "origin", "kind") in (None, "human") and line.get("promptSource") != "system"


def _find_undone(lines: list[Any], prompts: list[dict[str, Any]]) -> set[str]:
    """A prompt that was taken back has the same parent as a later one. The lines that followed from it go too."""
    linked = [(str(line["parentUuid"]), str(line.get("uuid"))) for line in prompts if line.get("parentUuid")]
    latest = dict(linked)
    undone = {key for parent, key in linked if latest[parent] != key}
    for line in lines:
        if dig(line, "uuid") and str(line.get("parentUuid")) in undone:
            undone.add(str(line["uuid"]))
    return undone
