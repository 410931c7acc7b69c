"""A graph's nodes and edges as GraphML, for other tools, and back. It has no statements."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from xml.etree import ElementTree

from memory.lib.errors import Invalid

# Text is written as it is, and anything else as JSON.
TEXT = ("name", "type", "valid_from", "valid_to", "scope")
ATTRIBUTES = {
    "node": {
        "name": "string",
        "type": "string",
        "aliases": "string",
        "is_user": "boolean",
        "confidence": "double",
        "mentions": "int",
        "properties": "string",
        "scope": "string",
    },
    "edge": {
        "type": "string",
        "confidence": "double",
        "mentions": "int",
        "pinned": "boolean",
        "valid_from": "string",
        "valid_to": "string",
        "earlier": "string",
        "properties": "string",
    },
}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(?:<\?xml[^>]*+>\s*+)?<graphml\b")


def encode_graphml(parts: Mapping[str, Iterable[list[dict[str, Any]]]]) -> Iterator[bytes]:
    """`parts` has the "nodes" and the "edges", in pages."""
    yield b"<?xml version='1.0' encoding='utf-8'?>\n<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">"
    for kind, attributes in ATTRIBUTES.items():
        for name, value_type in attributes.items():
            key = {"id": f"{kind}_{name}", "for": kind, "attr.name": name, "attr.type": value_type}
            yield _encode_element(ElementTree.Element("key", key), level=1)
    yield b'\n  <graph edgedefault="directed">'
    for kind in ATTRIBUTES:
        for page in parts[f"{kind}s"]:
            yield b"".join(_encode_element(_build_element(kind, row), level=2) for row in page)
    yield b"\n  </graph>\n</graphml>"


def _build_element(kind: str, row: dict[str, Any]) -> ElementTree.Element:
    ends = {"source": row["from"], "target": row["to"]} if kind == "edge" else {}
    element = ElementTree.Element(kind, {"id": row["id"], **ends})
    for name in ATTRIBUTES[kind]:
        if (value := row[name]) is not None:
            text = value if name in TEXT else json.dumps(value, ensure_ascii=False)
            ElementTree.SubElement(element, "data", key=f"{kind}_{name}").text = _NOT_XML.sub("", text)
    return element


def _encode_element(element: ElementTree.Element, *, level: int) -> bytes:
    ElementTree.indent(element, level=level)
    return f"\n{'  ' * level}{ElementTree.tostring(element, encoding='unicode')}".encode()


def is_graphml(data: bytes) -> bool:
    """A file that passes has no DOCTYPE, and so no entities to expand."""
    return bool(_START.match(data))


def read_graphml(data: bytes) -> dict[str, Any]:
    """In the shape of the answer of GET /graph. Its rows have yet to be validated."""
    try:
        root = ElementTree.fromstring(data)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise Invalid(f"This is not valid GraphML: {error}.") from None
    names = {key.get("id"): key.get("attr.name", "") for key in root.iterfind("{*}key")}
    return {
        f"{kind}s": [_read_row(each, kind, names) for each in root.iterfind(f".//{{*}}{kind}")] for kind in ATTRIBUTES
    }


def _read_row(element: ElementTree.Element, kind: str, names: dict[str | None, str]) -> dict[str, Any]:
    row = {"id": element.get("id")} if kind == "node" else {"from": element.get("source"), "to": element.get("target")}
    texts = {names.get(data.get("key"), ""): data.text or "" for data in element.iterfind("{*}data")}
    return row | {name: _read_value(name, text) for name, text in texts.items() if name in ATTRIBUTES[kind]}


def _read_value(name: str, text: str) -> Any:
    try:
        return text if name in TEXT else json.loads(text)
    except (ValueError, RecursionError):
        return text  # Validation names the field.
