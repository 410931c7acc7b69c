"""Chat transcripts: turns, or conversations that hold turns, in the shapes that the common tools write."""

from typing import Any

from shirube_site.integrations.transfer.readers.field_names import CREATED_NAMES, OWNER_NAMES, is_blank, pick, simplify
from shirube_site.integrations.transfer.readers.json_text import locate
from shirube_site.integrations.transfer.rows import Contents, Kind, Place, Row

SESSION_NAMES = "sessionid conversationid threadid chatid session"
COMMON_NAMES = OWNER_NAMES | {"metadata": "metadata", "created_at": CREATED_NAMES.removesuffix(" data")}
CONVERSATION_NAMES = COMMON_NAMES | {
    "turns": "messages conversations conversation chatmessages turns history chat contents mensagens",
    "session_id": f"{SESSION_NAMES} id uuid",
    "system": "system systemprompt",
}
TURN_NAMES = COMMON_NAMES | {
    "role": "role from sender author speaker type papel",
    "content": "content value text parts message conteudo texto",
    "name": "name nome",
    "session_id": SESSION_NAMES,
}
ROLES = {
    name: role
    for role, names in {
        "user": "user human customer usuario cliente",
        "assistant": "assistant gpt chatgpt ai bot model agent assistente",
        "system": "system developer sistema",
        "tool": "tool function functioncall functionresponse observation",
    }.items()
    for name in names.split()
}


def is_chat(value: Any) -> bool:
    """Whether it is a turn, or a conversation that holds one."""
    turns = _list_turns(value)
    return any(_is_turn(turn) for turn in ([value] if turns is None else turns))


def _is_turn(value: Any) -> bool:
    # mem0 notes the role that a memory came from.
    return isinstance(value, dict) and "memory" not in value and _read_role(_pick_turn(value).get("role")) is not None


def _list_turns(value: Any) -> list[Any] | None:
    if isinstance(value, dict) and isinstance(value.get("mapping"), dict):
        return _follow_branch(value["mapping"], value.get("current_node"))
    if isinstance(value, dict):
        fields, _ = pick(value, {"turns": CONVERSATION_NAMES["turns"]})
        value = fields.get("turns", value.get("messages"))
    return value if isinstance(value, list) else None


def _follow_branch(tree: dict[str, Any], leaf: Any) -> list[Any]:
    """ChatGPT saves a tree of every answer that was tried. The conversation is the way to its current leaf."""
    turns: dict[str, Any] = {}
    while isinstance(leaf, str) and leaf not in turns and isinstance(node := tree.get(leaf), dict):
        turns[leaf], leaf = node.get("message"), node.get("parent")
    # Their metadata is the app's own, and often far over the limit.
    return [turn | {"metadata": None} for turn in reversed(turns.values()) if isinstance(turn, dict)]


def _pick_turn(turn: dict[str, Any]) -> dict[str, Any]:
    # LangChain writes {"type": "human", "data": {"content": ...}}.
    return pick(turn | turn["data"] if isinstance(turn.get("data"), dict) else turn, TURN_NAMES)[0]


def _read_role(value: Any) -> str | None:
    value = value.get("role") if isinstance(value, dict) else value
    return ROLES.get(simplify(value[:100])) if isinstance(value, str) else None


def read_chats(contents: Contents, items: list[tuple[Place, Any]]) -> None:
    """Turns that stand by themselves are one conversation, unless they name their sessions."""
    for conversation, (place, item) in enumerate(items, 1):
        turns = _list_turns(item)
        if turns is None:
            _read_turn(contents, place, item, {}, conversation=0)
            continue
        common = pick(item, CONVERSATION_NAMES)[0] if isinstance(item, dict) else {}
        common.pop("turns", None)
        system = common.pop("system", None)
        if "created_at" in common:
            common["began_at"] = common.pop("created_at")
        if system:
            _read_turn(contents, place, {"role": "system", "content": system}, common, conversation)
        for number, turn in enumerate(turns, 1):
            label = f"{place.label}, turn {number}".removeprefix(", ")
            _read_turn(contents, locate(turn, label, place), turn, common, conversation)


def _read_turn(contents: Contents, place: Place, turn: Any, common: dict[str, Any], conversation: int) -> None:
    if not isinstance(turn, dict):
        return contents.refuse(place, "Expected a JSON object with role and content.")
    data = common | _pick_turn(turn)
    if "role" in data:
        data["role"] = _read_role(data["role"]) or "unknown"
    if isinstance(data.get("content"), list | dict):
        data["content"] = _join_parts(contents, data["content"])
    if is_blank(data.get("content")) and ("content" in data or _has_no_words(turn)):
        contents.skipped["turns with no text, such as a call of a tool"] += 1
        return None
    return contents.rows.append(Row(Kind.MESSAGE, place, data, conversation))


def _has_no_words(turn: dict[str, Any]) -> bool:
    """As opposed to having them under a name that we do not know, which is a problem to report."""
    return any(simplify(key[:100]) in (*TURN_NAMES["content"].split(), "toolcalls", "data") for key in turn)


def _join_parts(contents: Contents, content: list[Any] | dict[str, Any]) -> str:
    parts = content.get("parts", content) if isinstance(content, dict) else content
    parts = parts if isinstance(parts, list) else [parts]
    texts = [part.get("text") if isinstance(part, dict) else part for part in parts]
    if not all(isinstance(text, str) for text in texts):
        contents.note("Parts of turns that are not text, such as images and calls of tools, were left out.")
    return "\n".join(text for text in texts if isinstance(text, str))
