"""Telling the JSON formats apart: exports, chat transcripts, and lists of memories such as mem0's."""

from collections.abc import Collection, Iterable
from typing import Any

from memory.lib.errors import Invalid
from shirube_site.integrations.transfer.readers.app_exports import is_from_app, read_app_export
from shirube_site.integrations.transfer.readers.chats import has_words, is_chat, read_chats
from shirube_site.integrations.transfer.readers.claude_code import is_claude_code, read_transcript
from shirube_site.integrations.transfer.readers.decoding import read_text
from shirube_site.integrations.transfer.readers.exports import is_export, read_export
from shirube_site.integrations.transfer.readers.field_names import MEMORY_NAMES, pick, read_memory
from shirube_site.integrations.transfer.readers.json_text import dig, locate, parse_values
from shirube_site.integrations.transfer.readers.letta import is_agent_file, read_agent_file
from shirube_site.integrations.transfer.readers.mcp_memory import is_mcp_memory, read_mcp_memory
from shirube_site.integrations.transfer.readers.speakers import are_turns
from shirube_site.integrations.transfer.rows import Contents, Place

WRAPPERS = {"items": "results memories data items conversations sessions chats"}
UNKNOWN = (
    "This JSON is not a Shirube export, a list of memories (each with memory or content), "
    "or a chat transcript (turns with role and content)."
)
MANIFEST = "This is only the list of the parts of Claude's export. Download the ZIPs that it names, and import those."
# So many strange items are bad rows, however few the good ones are.
FEW = 5


def read_documents(text: str, persons: Collection[str] = ()) -> Contents:
    contents = Contents("")
    values = parse_values(contents, text)
    if values and all(is_export(value) for _, value in values):
        contents.format = "Shirube export"
        for place, value in values:
            read_export(contents, place, value)
        return contents
    if any(dig(value, "data_files") for _, value in values):
        raise Invalid(MANIFEST)
    if len(values) == 1 and is_agent_file(values[0][1]):
        return read_agent_file(contents, *values[0])
    if is_mcp_memory(values):
        return read_mcp_memory(contents, values)
    if len(values) == 1 or not any(is_chat(value) for _, value in values):
        values = [item for place, value in values for item in _unwrap(contents, place, value)]
    if any(is_claude_code(value) for _, value in values):
        read_transcript(contents, values)
    elif any(is_from_app(value) for _, value in values):
        read_app_export(contents, values)
    else:
        _read_items(contents, values, persons)
    return contents


def read_export_files(files: Iterable[tuple[str, bytes]], encoding: str | None) -> Contents | None:
    """The files of ChatGPT's or Claude's export, by their names. None if they are something else."""
    contents, items = Contents(""), []
    for name, data in files:
        broken = Contents("")
        try:
            text, contents.encoding = read_text(data, encoding)
            for place, value in parse_values(broken, text):
                items += [(_within(name, at), item) for at, item in _unwrap(contents, place, value)]
        except Invalid as error:
            broken.refuse(Place(0), error.message)
        for place, cause in broken.problems:
            contents.refuse(_within(name, place), cause)
    if any(is_from_app(item) for _, item in items):
        read_app_export(contents, items)
        contents.note("Only conversations and memories are read, and not projects, pictures or other files.")
        return contents
    if contents.problems:
        raise Invalid(str(contents.problems[0]))
    return None


def _within(name: str, place: Place) -> Place:
    return Place(place.line, f"{name}, {place.label}".removesuffix(", "))


def _read_items(contents: Contents, values: list[tuple[Place, Any]], persons: Collection[str]) -> None:
    chats = sum(is_chat(value) for _, value in values)
    memories = sum(_is_memory(value) for _, value in values)
    # In some other program's log, the few lines that we can read are not what they seem.
    strange = [place for place, value in values if not (is_chat(value) or _is_memory(value) or has_words(value))]
    if len(values) > len(strange) > max(FEW, len(values) // 2):
        raise Invalid(
            f"{strange[0]}: This and {len(strange) - 1:,} more of {len(values):,} were not understood. {UNKNOWN}"
        )
    flat = [value for _, value in values if has_words(value)]
    if (chats and chats >= memories - chats) or are_turns(contents, flat, persons):
        contents.format = "chat transcript"
        read_chats(contents, values, persons)
    elif memories or not (values or contents.problems):
        contents.format = "JSON of memories"
        for place, value in values:
            if isinstance(value, dict):
                read_memory(contents, place, value)
            else:
                contents.refuse(place, "Expected a JSON object.")
    else:
        raise Invalid(str(contents.problems[0]) if contents.problems else UNKNOWN)


def _is_memory(value: Any) -> bool:
    return isinstance(value, dict) and "content" in pick(value, MEMORY_NAMES)[0]


def _unwrap(contents: Contents, place: Place, value: Any) -> list[tuple[Place, Any]]:
    """The items of a list, which may stand under a key such as `results`. They inherit a user_id that is beside it."""
    owner: dict[str, Any] = {}
    while isinstance(value, dict) and not (is_chat(value) or _is_memory(value) or is_from_app(value)):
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
