"""Telling the JSON formats apart: Shirube's export, chat transcripts, and lists of memories such as mem0's."""

from typing import Any

from memory.lib.errors import Invalid
from shirube_site.integrations.transfer.readers.chats import is_chat, read_chats
from shirube_site.integrations.transfer.readers.exports import is_export, read_export
from shirube_site.integrations.transfer.readers.field_names import MEMORY_NAMES, pick, read_memory
from shirube_site.integrations.transfer.readers.json_text import locate, parse_values
from shirube_site.integrations.transfer.readers.letta import is_agent_file, read_agent_file
from shirube_site.integrations.transfer.readers.mcp_memory import is_mcp_memory, read_mcp_memory
from shirube_site.integrations.transfer.rows import Contents, Place

WRAPPERS = {"items": "results memories data items conversations sessions chats"}
UNKNOWN = (
    "This JSON is not a Shirube export, a list of memories (each with memory or content), "
    "or a chat transcript (turns with role and content)."
)


def read_documents(text: str) -> Contents:
    contents = Contents("")
    values = parse_values(contents, text)
    if values and all(is_export(value) for _, value in values):
        contents.format = "Shirube export"
        for place, value in values:
            read_export(contents, place, value)
        return contents
    if len(values) == 1 and is_agent_file(values[0][1]):
        return read_agent_file(contents, *values[0])
    if is_mcp_memory(values):
        return read_mcp_memory(contents, values)
    if len(values) == 1 or not any(is_chat(value) for _, value in values):
        values = [item for place, value in values for item in _unwrap(contents, place, value)]
    chats = sum(is_chat(value) for _, value in values)
    memories = sum(_is_memory(value) for _, value in values)
    if chats and chats >= memories - chats:
        contents.format = "chat transcript"
        read_chats(contents, values)
    elif memories or not (values or contents.problems):
        contents.format = "JSON of memories"
        for place, value in values:
            if isinstance(value, dict):
                read_memory(contents, place, value)
            else:
                contents.refuse(place, "Expected a JSON object.")
    else:
        raise Invalid(str(contents.problems[0]) if contents.problems else UNKNOWN)
    return contents


def _is_memory(value: Any) -> bool:
    return isinstance(value, dict) and "content" in pick(value, MEMORY_NAMES)[0]


def _unwrap(contents: Contents, place: Place, value: Any) -> list[tuple[Place, Any]]:
    """The items of a list, which may stand under a key such as `results`. They inherit a user_id that is beside it."""
    owner: dict[str, Any] = {}
    while isinstance(value, dict) and not is_chat(value) and not _is_memory(value):
        if value.get("next"):
            contents.note("The file is one page of several. Save and import the other pages too.")
        if value.get("relations"):
            contents.note("mem0's relations were left out: Shirube draws its own graph from the memories.")
        owner |= pick(value, {"user_id": MEMORY_NAMES["user_id"]})[0]
        if (inner := pick(value, WRAPPERS)[0].get("items")) is None:
            return [] if any(value.get(key) == [] for key in WRAPPERS["items"].split()) else [(place, value)]
        value = inner
    if not isinstance(value, list):
        return [(place, value)]
    items = [(locate(item, f"item {number}", place), item) for number, item in enumerate(value, 1)]
    return [(at, _inherit(item, owner)) for at, item in items]


def _inherit(item: Any, owner: dict[str, Any]) -> Any:
    if owner and isinstance(item, dict) and "user_id" not in pick(item, MEMORY_NAMES)[0]:
        return item | owner
    return item
