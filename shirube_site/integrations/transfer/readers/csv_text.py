"""CSV of memories or of a chat, as spreadsheets save it."""

import csv
import re
from collections.abc import Collection
from itertools import islice, zip_longest

from memory.lib.errors import Invalid
from shirube_site.integrations.transfer.advice import Advice
from shirube_site.integrations.transfer.readers.chats import TURN_NAMES, read_chats
from shirube_site.integrations.transfer.readers.csv_records import Table
from shirube_site.integrations.transfer.readers.field_names import (
    MEMORY_NAMES,
    OWNER_NAMES,
    pick,
    read_memory,
    simplify,
)
from shirube_site.integrations.transfer.readers.speakers import SPEAKER_NAMES, are_turns
from shirube_site.integrations.transfer.rows import Contents, Place

DELIMITERS = ",;\t|"
# How far down the header may be, below titles and blank rows.
HEADER_LINES = 50
MAX_COLUMNS = 2000
FIELD_OF = {name: field for field, names in MEMORY_NAMES.items() for name in names.split()}
SPEAKERS = {name for field, names in SPEAKER_NAMES.items() for name in names.split()}
# They name the text only beside a speaker.
TURN_TEXTS = set(TURN_NAMES["content"].split()) - {"value", "parts"}
# Several people's ids can have become the same one.
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+")


def read_table(text: str, persons: Collection[str] = ()) -> Contents:
    contents = Contents("CSV of memories")
    lines = [f"{line}\n" for line in text.split("\n")]
    header_line, delimiter, header = _find_header(lines)
    table = Table(lines, delimiter, header_line, len(header), _name_columns(header).index("content"))
    items = []
    for line, cells in table.read_records(contents):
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
    only_turns_fit = all(FIELD_OF.get(simplify(name)) != "content" for name in header)
    if only_turns_fit or are_turns(contents, [item for _, item in items], persons):
        contents.format = "chat transcript as CSV"
        read_chats(contents, items, persons)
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
    return line == 1 or sum(map(bool, _name_columns(header))) > 1


def _name_columns(header: list[str]) -> list[str | None]:
    """The field that each column holds, if we know it."""
    names = [simplify(cell[:100]) for cell in header]
    fields = [FIELD_OF.get(name) or ("speaker" if name in SPEAKERS else None) for name in names]
    if "content" in fields or SPEAKERS.isdisjoint(names):
        return fields
    return ["content" if name in TURN_TEXTS else field for name, field in zip(names, fields, strict=True)]


def _find_header(lines: list[str]) -> tuple[int, str, list[str]]:
    """The first line with two columns that we know, or else one, and the delimiter that gives the most."""
    best, most = None, (0, 0)
    for number, line in enumerate(islice(lines, HEADER_LINES), 1):
        for delimiter in DELIMITERS:
            cells = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
            known = set(_name_columns(cells)) - {None}
            if "content" in known and (len(known), len(cells) > 1) > most:
                best, most = (number, delimiter, cells), (len(known), len(cells) > 1)
        # Below a header that is plainly one, a row's text can look like a better one.
        if most[0] > 1:
            break
    if best is None:
        raise Invalid(
            "This is not JSON, SQLite or a ZIP, nor CSV whose header has a column called content, memory or text, "
            f"or columns called sender and message. {Advice.NAME_A_DOCUMENT}"
        )
    if len(best[2]) > MAX_COLUMNS:
        raise Invalid(f"line {best[0]}: The header has more than {MAX_COLUMNS} columns.")
    names = [simplify(name) or name for name in best[2] if name]
    if len(set(names)) < len(names):
        raise Invalid(f"line {best[0]}: Two columns have the same name. Rename or delete one.")
    return best
