"""What an assistant kept while it worked: a thread's saved states, and its calls to tools."""

from collections import Counter, defaultdict
from typing import Any

from memory.compliance.export_page.conversations import write_turn
from memory.compliance.export_page.entries import UUID_SHAPE, Entry, Group, list_details
from memory.compliance.export_page.language import Language
from memory.compliance.own_data import Row

# By a message's `role`, or LangChain's `type` or class.
ROLES = {"user": "user", "human": "user", "assistant": "assistant", "ai": "assistant", "tool": "tool"}
ROLES |= {"function": "tool", "system": "system", "developer": "system"}
# What LangGraph and LangChain keep for themselves.
STATE_BOOKKEEPING = ("branch:", "$type", "__no_writes__")
MESSAGE_BOOKKEEPING = {"id", "role", "type", "$type", "name", "content", "response_metadata", "usage_metadata"}
MESSAGE_BOOKKEEPING |= {"tool_call_id", "status", "chunk_position"}
METADATA_BOOKKEEPING = ("source", "step", "parents")


def write_working_notes(language: Language, checkpoints: list[Row], writes: list[Row], runs: list[Row]) -> list[Group]:
    words, threads = language.words["working"], defaultdict(list)
    for row in checkpoints:
        metadata = {key: value for key, value in row["metadata"].items() if key not in METADATA_BOOKKEEPING}
        threads[row["thread_id"]].append((row["created_at"], [row["checkpoint"]["channel_values"], metadata]))
    for row in writes:
        threads[row["thread_id"]].append((row["created_at"], [{row["channel"]: row["value"]}]))
    groups = [
        Group(
            words["thread"].format(days=language.write_days([moment for moment, _ in states])),
            _write_thread(language, [state for _, state in states]),
        )
        for states in threads.values()
    ]
    calls = [
        Entry(
            words["tools"].get(call["name"], words["any_tool"]).format(name=call["name"]),
            when=language.write_day(run["created_at"]),
            details=[
                (words["arguments"].get(key, key), text) for key, text in list_details(call["arguments"], language)
            ],
        )
        for run in runs
        for call in run["tool_calls"]
    ]
    turns = [entry for run in runs for entry in _write_thread(language, [run.get("turns", [])])]
    return [*groups, Group(words["calls"], [*calls, *turns])]


def _write_thread(language: Language, states: list[Any]) -> list[Entry]:
    """Each checkpoint holds the whole state, so what an earlier one held is not shown again."""
    turns: dict[tuple[str, int], Entry] = {}
    rests = []
    for state in states:
        found: list[Entry] = []
        rests.append(_take_messages(language, state, found))
        times: Counter[str] = Counter()
        for turn in found:
            times[said := repr(turn)] += 1
            turns.setdefault((said, times[said]), turn)
    details = list_details(rests, language)
    return [*turns.values()] + [Entry(label=language.words["working"]["state"], details=details)] * bool(details)


def _take_messages(language: Language, value: Any, found: list[Entry]) -> Any:
    """Moves the messages to `found`, and returns the rest."""
    if isinstance(value, list):
        return [_take_messages(language, item, found) for item in value]
    if not isinstance(value, dict):
        return value
    kind = str(value.get("role") or value.get("type") or value.get("$type"))
    if "content" in value and (role := ROLES.get(kind.removesuffix("Chunk").removesuffix("Message").lower())):
        found.append(_write_message(language, role, value))
        return None
    return {
        # A value with a type mark is wrapped, and the graph's input has a channel of its own.
        "" if key == "__start__" or (key == "value" and "$type" in value) else key: _take_messages(
            language, item, found
        )
        for key, item in value.items()
        if not key.startswith(STATE_BOOKKEEPING) and not (key.endswith("id") and UUID_SHAPE.fullmatch(str(item)))
    }


def _write_message(language: Language, role: str, message: Row) -> Entry:
    parts = message["content"] if isinstance(message["content"], list) else [message["content"]]
    parts = [part["text"] if isinstance(part, dict) and "text" in part else part for part in parts]
    text = "\n".join(part for part in parts if isinstance(part, str))
    entry = write_turn(language, role, text, None if role == "tool" else message.get("name"))
    rest = {key: value for key, value in message.items() if key not in MESSAGE_BOOKKEEPING}
    if isinstance(calls := rest.pop("tool_calls", None), list):
        rest[language.words["working"]["looked_up"]] = [
            call.get("args") or call.get("function") if isinstance(call, dict) else call for call in calls
        ]
    entry.details = list_details([[part for part in parts if not isinstance(part, str)], rest], language)
    return entry
