"""JSON and JSON Lines, with the line on which each object starts."""

import json
import re
from collections.abc import Iterator
from typing import Any

from memory.lib.errors import Invalid
from shirube_site.integrations.transfer.rows import Contents, Place

_TOKEN = re.compile(r'"(?>[^"\\]++|\\.)*+"?|[{}]', re.DOTALL)
_SPACE = re.compile(r"[\s\ufeff]*")


class Placed(dict[str, Any]):
    __slots__ = ("line",)
    line: int


def locate(value: Any, label: str, within: Place) -> Place:
    return Place(value.line if isinstance(value, Placed) else within.line, label)


def rewrite(value: dict[str, Any], /, **fields: Any) -> Placed:
    """An object with other fields, which stands where `value` does."""
    placed = Placed(fields)
    placed.line = value.line if isinstance(value, Placed) else 0
    return placed


def dig(value: Any, *keys: str) -> Any:
    """None unless each key leads into an object."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def parse_values(contents: Contents, text: str) -> list[tuple[Place, Any]]:
    """The file's top-level values. In JSON Lines, a broken line costs only itself."""
    try:
        return _parse(text, 1)
    except _Broken as broken:
        lines = [(number, line) for number, raw in enumerate(text.split("\n"), 1) if (line := raw.strip())]
        if len(lines) < 2 or 2 * sum(line[0] + line[-1] in ("{}", "[]") for _, line in lines) < len(lines):
            raise Invalid(f"line {broken.line}: {broken}") from None
    values = []
    for number, line in lines:
        try:
            values += _parse(line, number)
        except _Broken as broken:
            contents.refuse(Place(number), str(broken))
    return values


class _Broken(Exception):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(cause)
        self.line = line


def _parse(text: str, line: int) -> list[tuple[Place, Any]]:
    starts, first = _list_object_lines(text, line), line

    def place(pairs: list[tuple[str, Any]]) -> Placed:
        placed = Placed(pairs)
        placed.line = next(starts)
        return placed

    decoder, values, start, end = json.JSONDecoder(object_pairs_hook=place, strict=False), [], 0, 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        line, start = line + text.count("\n", start, space.end()), space.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            cause = error.msg.removesuffix(" at").removesuffix(" starting")
            raise _Broken(
                first + error.lineno - 1, f"This is not valid JSON: {cause} at column {error.colno}."
            ) from None
        except RecursionError:
            raise _Broken(line, "This JSON is nested too deeply.") from None
        except ValueError:
            raise _Broken(line, "This JSON holds a number that is too long.") from None
        values.append((Place(line), value))
    return values


def _list_object_lines(text: str, line: int) -> Iterator[int]:
    """In the order in which the objects close, which is the order in which the decoder finishes them."""
    opened, counted = [], 0
    for token in _TOKEN.finditer(text):
        at = token.start()
        if text[at] == "{":
            line, counted = line + text.count("\n", counted, at), at
            opened.append(line)
        elif text[at] == "}":
            yield opened.pop()
