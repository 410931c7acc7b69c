"""The MCP memory server's memory.jsonl, or what its `read_graph` tool answers. `free_graph` makes the rows."""

from typing import Any

from shirube_site.integrations.transfer.readers.json_text import locate
from shirube_site.integrations.transfer.rows import Contents, FreeEntity, FreeRelation, Place


def _list_items(values: list[tuple[Place, Any]]) -> list[tuple[Place, Any]]:
    items = []
    for place, value in values:
        inner = value
        if isinstance(value, dict) and all(isinstance(value.get(key), list) for key in ("entities", "relations")):
            inner = value["entities"] + value["relations"]
        if isinstance(inner, list):
            items += [(locate(item, f"item {number}", place), item) for number, item in enumerate(inner, 1)]
        else:
            items.append((place, value))
    return items


def _is_entity(item: Any) -> bool:
    return isinstance(item, dict) and (item.get("type") == "entity" or {"entityType", "observations"} <= item.keys())


def _is_relation(item: Any) -> bool:
    return isinstance(item, dict) and (item.get("type") == "relation" or {"from", "relationType"} <= item.keys())


def is_mcp_memory(values: list[tuple[Place, Any]]) -> bool:
    items = [item for _, item in _list_items(values)]
    return any((_is_entity(item) and "name" in item) or (_is_relation(item) and "to" in item) for item in items)


def read_mcp_memory(contents: Contents, values: list[tuple[Place, Any]]) -> Contents:
    contents.format = "MCP memory server's graph"
    for place, item in _list_items(values):
        if _is_entity(item):
            _read_entity(contents, place, item)
        elif not _is_relation(item):
            contents.refuse(place, "Expected an entity or a relation.")
        elif _has_texts(contents, place, item, "from", "relationType", "to"):
            contents.relations.append(FreeRelation(place, (item["from"], item["to"]), item["relationType"]))
    return contents


def _has_texts(contents: Contents, place: Place, item: dict[str, Any], *names: str) -> bool:
    missing = [name for name in names if not (isinstance(item.get(name), str) and item[name].strip())]
    if missing:
        contents.refuse(place, f"{missing[0]}: Expected some text.")
    return not missing


def _read_entity(contents: Contents, place: Place, item: dict[str, Any]) -> None:
    observations = item.get("observations") or []
    if not (isinstance(observations, list) and all(isinstance(text, str) for text in observations)):
        contents.refuse(place, "observations: Expected a list of texts.")
    elif _has_texts(contents, place, item, "name"):
        texts = [text.strip() for text in observations if text.strip()]
        contents.entities.append(FreeEntity(place, item["name"], str(item.get("entityType") or "").strip(), texts))
