"""CSV of memories, as spreadsheets save it."""

import csv
import re
from collections.abc import Iterator
from itertools import islice, zip_longest

from memory.lib.errors import Invalid
from shirube_site.integrations.transfer.advice import Advice
from shirube_site.integrations.transfer.readers.chats import is_chat, read_chats
from shirube_site.integrations.transfer.readers.field_names import (
    MEMORY_NAMES,
    OWNER_NAMES,
    pick,
    read_memory,
    simplify,
)
from shirube_site.integrations.transfer.rows import Contents, Place

DELIMITERS = ",;\t|"
# How far down the header may be, below titles and blank rows.
HEADER_LINES = 50
MAX_COLUMNS = 2000
# After each the reader starts again from the next line, which could otherwise take quadratic time.
MAX_QUOTING_ERRORS = 100
FIELD_OF = {name: field for field, names in MEMORY_NAMES.items() for name in names.split()}
# Several people's ids can have become the same one.
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+")

# A cell that is too long must fail as one row, by the API's limit, and not break the reader off in its middle.
csv.field_size_limit(2**31 - 1)


def read_table(text: str) -> Contents:
    contents = Contents("CSV of memories")
    lines = [f"{line}\n" for line in text.split("\n")]
    header_line, delimiter, header = _find_header(lines)
    items = []
    for line, cells in _read_records(contents, lines, header_line, delimiter):
        cells = [cell.strip() for cell in cells]
        if not any(cells) or cells == header:
            continue
        # A first column with no name is the index that pandas writes.
        unnamed = [cell for name, cell in zip_longest(header, cells) if not name][
            not header[0] and cells[0].isdigit() :
        ]
        item = {name: cell for name, cell in zip(header, cells, strict=False) if name}
        if any(unnamed):
            advice = f"Name its column, or put quotes around text that holds {delimiter!r}."
            contents.refuse(Place(line), f"It has a cell with no header. {advice}")
        elif _ROUNDED.fullmatch(pick(item, OWNER_NAMES)[0].get("user_id", "")):
            contents.refuse(Place(line), "user_id: A spreadsheet has rounded this number. Save the column as text.")
        else:
            items.append((Place(line), item))
    # Read as memories, an assistant's words would pass for the user's own.
    if "role" in map(simplify, header) and 2 * sum(is_chat(item) for _, item in items) > len(items):
        contents.format = "chat transcript as CSV"
        read_chats(contents, items)
    else:
        for place, item in items:
            read_memory(contents, place, item)
    return contents


def has_header(text: str) -> bool:
    """Prose can have "memory" between two commas, so below the first line it takes two columns that we know."""
    try:
        line, _, header = _find_header(text.split("\n", HEADER_LINES))
    except Invalid:
        return False
    return line == 1 or sum(simplify(name) in FIELD_OF for name in header) > 1


def _find_header(lines: list[str]) -> tuple[int, str, list[str]]:
    """The first line, and the delimiter, that give the most columns that we know."""
    best, most = None, (0, 0)
    for number, line in enumerate(islice(lines, HEADER_LINES), 1):
        for delimiter in DELIMITERS:
            cells = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
            known = {FIELD_OF.get(simplify(cell[:100])) for cell in cells} - {None}
            if "content" in known and (len(known), len(cells) > 1) > most:
                best, most = (number, delimiter, cells), (len(known), len(cells) > 1)
    if best is None:
        raise Invalid(
            "This is not JSON or SQLite, nor CSV whose header has a column called content, memory or text. "
            f"{Advice.NAME_A_DOCUMENT}"
        )
    if len(best[2]) > MAX_COLUMNS:
        raise Invalid(f"line {best[0]}: The header has more than {MAX_COLUMNS} columns.")
    names = [simplify(name) or name for name in best[2] if name]
    if len(set(names)) < len(names):
        raise Invalid(f"line {best[0]}: Two columns have the same name. Rename or delete one.")
    return best


def _read_records(contents: Contents, lines: list[str], start: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each record with its first line. A quote that is never closed costs one row, not the rest of the file."""
    for _ in range(MAX_QUOTING_ERRORS):
        reader = csv.reader(islice(lines, start, None), delimiter=delimiter, skipinitialspace=True, strict=True)
        line = start + 1
        try:
            for cells in reader:
                yield line, cells
                line = start + reader.line_num + 1
        except csv.Error:
            contents.refuse(Place(line), 'Its quotes do not pair up. Inside a quoted cell, write a quote as "".')
            start = line
        else:
            return
    contents.refuse(Place(start + 1), "The file was not read from here on: too many rows have stray quotes.")
