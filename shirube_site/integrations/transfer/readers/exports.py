"""Shirube's own exports: one subject's, and a tenant's.

A row's `restore` holds what its usual shape leaves out. The first release wrote none, so there it is worked out.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from rapidfuzz import fuzz

from graphapp.transfer.exporting import FORMAT as GRAPH_FORMAT
from memory.compliance import export
from memory.lib.errors import Invalid
from shirube_site.integrations.mem0.entities import EXTRAS
from shirube_site.integrations.transfer.exporting import TENANT_FORMAT
from shirube_site.integrations.transfer.readers.exported_graph import Item, read_graph
from shirube_site.integrations.transfer.readers.graph_files import read_graph_file
from shirube_site.integrations.transfer.readers.json_text import locate
from shirube_site.integrations.transfer.rows import Contents, Kind, Place, Row

SOURCE_FIELDS = ("id", "content", "agent_id", "metadata", "created_at", "expires_at", "stored_at", "feeds_graph")
FIELDS = {
    Kind.SESSION: ("session_id", "created_at", "last_active_at", "resumed_at", "ended_at"),
    Kind.MESSAGE: (*SOURCE_FIELDS, "role", "name", "session_id", "inferred_from"),
    Kind.DOCUMENT: ("id", "name", "name_hash", "metadata", "created_at", "updated_at"),
    Kind.MEMORY: (
        *SOURCE_FIELDS,
        "type",
        "updated_at",
        "restated_at",
        "access_count",
        "extractor",
        "messages",
        "bundles",
        "category",
        "pinned",
        "event_date",
        "replaced_by",
        "replacement_basis",
        "distinct",
        "document_id",
        "position",
    ),
    Kind.ENDORSEMENT: ("content", "type", "agent_id", "metadata", "created_at", "expires_at", "stored_at"),
    Kind.VERSION: ("content", "type", "agent_id", "metadata", "written_at", "memory"),
}


def is_export(value: Any) -> bool:
    return isinstance(value, dict) and value.get("format") in (export.FORMAT, TENANT_FORMAT, GRAPH_FORMAT)


def read_export(contents: Contents, place: Place, document: dict[str, Any]) -> None:
    if document["format"] == GRAPH_FORMAT:
        return read_graph_file(contents, place, document)
    if document.get("version") not in (export.VERSION, str(export.VERSION)):
        raise Invalid(f"This export is not of version {export.VERSION}. It may come from a newer Shirube.")
    if document["format"] == export.FORMAT:
        return _read_scope(contents, place, document, [document.get(origin) for origin in export.SECTIONS])
    if not isinstance(document.get("scopes"), list):
        raise Invalid("This export has no list of scopes.")
    for number, scope in enumerate(document["scopes"], 1):
        at = locate(scope, f"scope {number}", place)
        if isinstance(scope, dict):
            _read_scope(contents, at, scope, [scope])
        else:
            contents.refuse(at, "Expected a JSON object.")
    return None


def _list_items(contents: Contents, place: Place, sections: list[Any], store: str) -> Iterator[Item]:
    lists = [section.get(store, []) for section in sections if isinstance(section, dict)]
    if not lists or not all(isinstance(rows, list) for rows in lists):
        contents.refuse(place, f"{store}: Expected a list.")
    for number, item in enumerate((row for rows in lists if isinstance(rows, list) for row in rows), 1):
        at = locate(item, f"{store} {number}", place)
        if isinstance(item, dict) and isinstance(item.get("restore", {}), dict):
            yield at, item
        else:
            contents.refuse(at, "Expected a JSON object.")


def _read_scope(contents: Contents, place: Place, document: dict[str, Any], sections: list[Any]) -> None:
    def items(store: str) -> list[Item]:
        return list(_list_items(contents, place, sections, store))

    def add(kind: Kind, at: Place, item: dict[str, Any], **given: Any) -> None:
        item = item | item.get("restore", {}) | given
        owner = {"user_id": item.get("contributor", document.get("user_id")), "scope": item.get("scope")}
        contents.rows.append(Row(kind, at, owner | {name: item[name] for name in FIELDS[kind] if name in item}))

    people = [item for _, item in items("user_id")] if "format" in document else [document]
    if any(person.get("legal_hold_since") for person in people):
        contents.note("The file holds a subject who is under a legal hold. Holds are not imported: place it again.")
    messages, memories = items("messages"), items("memories")
    for kind, rows in (
        (Kind.SESSION, items("sessions")),
        (Kind.MESSAGE, messages),
        (Kind.DOCUMENT, items("documents")),
    ):
        for at, item in rows:
            add(kind, at, item)
    # The mem0 API keeps the same words once for each run, set of metadata and date.
    wordings = Counter(_read_wording(item) for _, item in memories)
    for at, item in memories:
        has_run = isinstance(item.get("metadata"), dict) and EXTRAS in item["metadata"]
        add(Kind.MEMORY, at, item, distinct=has_run or wordings[_read_wording(item)] > 1)
    for at, item in items("endorsements"):
        add(Kind.ENDORSEMENT, at, item, scope="shared", stored_at=item.get("created_at"))
    by_id = {str(item.get("id")): item for _, item in (*messages, *memories)}
    edited = [item for _, item in memories if item.get("updated_at")]
    for at, item in items("memory_history"):
        named = item.get("restore", {}).get("memory")
        if memory := by_id.get(str(named)) if named else _guess_memory(contents, item, edited):
            add(Kind.VERSION, at, item, memory=memory.get("id"), scope=memory.get("scope"))
        else:
            contents.skipped["earlier versions of a memory that is not in the file"] += 1
    read_graph(contents, document.get("user_id"), items("nodes"), items("edges"), items("evidence"), by_id)


def _read_wording(memory: dict[str, Any]) -> str:
    return str([memory.get(name) for name in ("scope", "type", "agent_id", "content")])


def _guess_memory(contents: Contents, version: dict[str, Any], edited: list[dict[str, Any]]) -> dict[str, Any] | None:
    """A first version was written when its memory was made, and every version before its memory's last edit."""
    written_at = str(version.get("written_at"))
    possible = [memory for memory in edited if str(memory["updated_at"])[:19] >= written_at[:19]]
    possible = [memory for memory in possible if memory.get("created_at") == written_at] or possible
    if len(possible) > 1:
        contents.note("This older export does not say whose each earlier version is. Some were matched by wording.")
        # A wrong guess must not show private words to the whole tenant.
        possible = [memory for memory in possible if memory.get("scope") != "shared"] or possible
    words = str(version.get("content"))[:1000]
    return max(possible, key=lambda memory: fuzz.ratio(str(memory.get("content"))[:1000], words), default=None)
