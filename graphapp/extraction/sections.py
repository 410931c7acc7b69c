"""The facts of a document's section: from its tables, its lines such as "Owner: Priya", and its prose."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import PurePosixPath

from markdown_it.tree import SyntaxTreeNode

from graphapp.extraction.drafts import SPEAKER, DraftAssertion, Entity, Turn
from graphapp.extraction.rules.dialogue import ParsedTurn, read_claims
from graphapp.extraction.section_names import (
    as_owner,
    as_service,
    is_generic,
    is_in,
    looks_like_person,
    name_heading,
    split_names,
)
from memory.lib.markdown import PATH_SEPARATOR, find_lines, parse_blocks, read_plain

LABELS = ("owner", "team", "dependency", "dependant")
CONFIDENCE = 0.9

# A line can hold several: "Owner: Priya | Tier: 1".
_FIELD = re.compile(r"(?:^\W*|[|·•;,.]\s+)(\w[\w ()-]{0,30}?)\s*:(?!//)\s*")
_MARKS = re.compile(r"[*`\[\]]|(?<=\])\([^()\s]*\)|~~.*?~~|^\s*(?:>|[-+] )")

# What it is about, a label, its value, and the number of its line.
Field = tuple[Entity | None, str, str, int]


def read_section(content: str, document: str) -> list[DraftAssertion]:
    """`document` is the name of its document, which is the subject where no heading names one."""
    path, _, body = content.partition("\n")
    stem = PurePosixPath(document).stem if re.search(r"\.\w{2,8}$", document) else document
    headings = [heading for heading in path.split(PATH_SEPARATOR) if heading != document]
    subject = next(filter(None, map(name_heading, [*reversed(headings), stem])), None)
    lines = content.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    # The empty first line keeps the numbers of the others.
    blocks = parse_blocks(f"\n{body}")
    fields = list(_read_blocks(blocks, subject, label=headings[-1] if headings else ""))
    drafts = [
        DraftAssertion(0, *fact, confidence=CONFIDENCE, start=starts[line], end=starts[line + 1] - 1)
        for about, label, value, line in fields
        if about
        for fact in _state(about, label, value)
    ]
    paragraphs = (find_lines(node) for block in blocks for node in block.walk() if node.type == "paragraph")
    prose = {line for span in paragraphs for line in range(span.start, span.stop)} - {field[-1] for field in fields}
    return drafts + _read_prose(lines, prose)


def _state(about: Entity, label: str, value: str) -> Iterator[tuple[Entity, str, Entity]]:
    for name in split_names(value):
        if is_in(label, "dependency"):
            yield about, "DEPENDS_ON", as_service(name)
        elif is_in(label, "dependant"):
            yield as_service(name), "DEPENDS_ON", about
        else:
            yield as_owner(name, is_team=is_in(label, "team")), "OWNS", about


def _read_prose(lines: Sequence[str], prose: set[int]) -> list[DraftAssertion]:
    """All else is blanked, so that offsets stay true. A document's "I" and "we" are not whoever sent it."""
    text = "\n".join(
        _MARKS.sub(lambda mark: " " * len(mark[0]), line) if number in prose else " " * len(line)
        for number, line in enumerate(lines)
    )
    claims = read_claims(0, ParsedTurn(Turn("user", text)), []) if prose else []
    return [claim for claim in claims if not any(end == SPEAKER or end.unnamed for end in claim.ends)]


def _read_blocks(blocks: Sequence[SyntaxTreeNode], subject: Entity | None, label: str = "") -> Iterator[Field]:
    """`label` is a heading or a line with no value of its own. A list right below it holds its values."""
    for block in blocks:
        above, label = label, ""
        if block.type == "table":
            yield from _read_table(block, subject)
        elif block.type == "paragraph":
            for number, line in enumerate(read_plain(block).split("\n"), find_lines(block).start):
                _, *parts = _FIELD.split(line)
                for key, value in zip(parts[::2], parts[1::2], strict=True):
                    label = "" if value else key
                    if is_in(key, *LABELS):
                        yield subject, key, value, number
        elif block.type.endswith("_list") and is_in(above, *LABELS):
            yield from _read_values(block, subject, above)
        elif block.type.endswith("_list"):
            for item in block.children:
                yield from _read_item(item, subject)
        elif block.type == "blockquote":
            yield from _read_blocks(block.children, subject)


def _read_item(item: SyntaxTreeNode, subject: Entity | None) -> Iterator[Field]:
    """An item that is only a name, with a list below it, is that list's heading."""
    if len(item.children) > 1 and ":" not in (first := read_plain(item.children[0])).rstrip(":"):
        subject = name_heading(first) or subject
    yield from _read_blocks(item.children, subject)


def _read_values(items: SyntaxTreeNode, subject: Entity | None, label: str) -> Iterator[Field]:
    for item in items.children:
        if fields := list(_read_item(item, subject)):
            yield from fields
        elif item.children and item.children[0].type == "paragraph":
            value, colon, _ = read_plain(item.children[0]).partition("\n")[0].partition(":")
            # "Redis: for the cache" names a dependency, but "Slack: #billing" no owner. A team's list is its members.
            if is_in(label, "dependency", "dependant") or (is_in(label, "owner") and not colon):
                yield subject, label, value, find_lines(item).start


def _read_table(table: SyntaxTreeNode, subject: Entity | None) -> Iterator[Field]:
    nodes = (row for part in table.children for row in part.children)
    rows = {find_lines(row).start: list(map(read_plain, row.children)) for row in nodes}
    header, *body = rows.values()
    if len(header) == 2 and not is_in(header[1], *LABELS, "service"):
        # A header can be a pair like the others: "Service | billing-api".
        pairs = {line: cells for line, cells in rows.items() if cells is not header or not is_generic(header[1])}
        if any(is_in(key, *LABELS) for key, _ in pairs.values()) and not is_in(header[0], "dependency"):
            named = (_name_row(key, value) for key, value in pairs.values() if is_in(key, "service"))
            subject = next(named, subject)
            yield from ((subject, key, value, line) for line, (key, value) in pairs.items() if is_in(key, *LABELS))
            return
    for line, cells in list(rows.items())[1:]:
        yield from _read_row(dict(zip(header, cells, strict=True)), line, subject, alone=len(body) == 1)


def _read_row(cells: dict[str, str], line: int, subject: Entity | None, *, alone: bool) -> Iterator[Field]:
    """A row is about what its service column names, or else its first."""
    key = next((title for title in cells if is_in(title, "service")), next(iter(cells)))
    labels = [title for title in cells if is_in(title, *LABELS)]
    about = _name_row(key, cells[key])
    if is_in(key, "dependency"):
        labels.remove(key)
        yield subject, key, cells[key], line
    elif key in labels:
        about = subject if alone else None
    elif is_in(key, "name") and looks_like_person(cells[key]) and all(is_in(title, "team") for title in labels):
        about = None
    yield from ((about, title, cells[title], line) for title in labels)


def _name_row(title: str, cell: str) -> Entity | None:
    name = next(split_names(cell), None)
    return as_service(name) if name and not is_in(title, "not_service") else None
