"""A graph that was exported by itself, as JSON or as GraphML. It says what its scope was, but not whose it is."""

from typing import Any

from graphapp.api.transfer import AssertionRow, EdgeRow, NodeRow
from graphapp.models import IMPORT
from graphapp.transfer.exporting import VERSION
from graphapp.transfer.graphml import read_graphml
from memory.lib.errors import Invalid
from shirube_site.integrations.transfer.readers.json_text import locate
from shirube_site.integrations.transfer.rows import Contents, Kind, Place, Row

LISTS = {"nodes": Kind.NODE, "edges": Kind.EDGE, "statements": Kind.ASSERTION}
DERIVED = {Kind.NODE: NodeRow.derived, Kind.EDGE: EdgeRow.derived, Kind.ASSERTION: AssertionRow.derived}


def read_graphml_file(data: bytes) -> Contents:
    contents = Contents("GraphML")
    read_graph_file(contents, Place(0), read_graphml(data))
    return contents


def read_graph_file(contents: Contents, place: Place, document: dict[str, Any]) -> None:
    if document.get("version", VERSION) not in (VERSION, str(VERSION)):
        raise Invalid(f"This export is not of version {VERSION}. It may come from a newer Shirube.")
    contents.has_statements = "statements" in document
    lists: dict[str, Any] = {"statements": []} | document
    if wrong := [name for name in LISTS if not isinstance(lists.get(name), list)]:
        raise Invalid(f"This export has no list of {wrong[0]}.")
    # All of it or none, so that a private node cannot be shared along with the others.
    scopes = {str(node.get("scope")) for node in lists["nodes"] if isinstance(node, dict)}
    owner: dict[str, Any] = {"scope": "user"}
    if scopes == {"shared"}:
        owner = {"scope": "shared", "user_id": None}
        contents.note("This is the export of a shared graph, so its facts belong to the shared scope.")
    for name, kind in LISTS.items():
        for number, item in enumerate(lists[name], 1):
            at = locate(item, f"{name} {number}", place)
            if isinstance(item, dict):
                data = {field: value for field, value in item.items() if field not in DERIVED[kind]} | owner
                contents.rows.append(Row(kind, at, data | ({"extractor": IMPORT} if kind == Kind.ASSERTION else {})))
            else:
                contents.refuse(at, "Expected a JSON object.")
