"""A SQLite file with an `agent_memories` table. It is opened read-only, and nothing in it is trusted."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from memory.lib.errors import Invalid
from shirube_site.integrations.transfer.readers.field_names import read_memory, simplify
from shirube_site.integrations.transfer.rows import Contents, Place

SQLITE_MAGIC = b"SQLite format 3\0"
DAMAGED = "The SQLite file is damaged, or locked by another program"
# A view or a virtual table would run the file's own SQL, which need never end.
IS_TABLE = "SELECT 1 FROM sqlite_master WHERE type = 'table' AND lower(name) = 'agent_memories' AND rootpage > 0"


def read_sqlite(path: Path) -> Contents:
    contents = Contents("SQLite table agent_memories")
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            database.text_factory = bytes
            database.execute("PRAGMA trusted_schema = OFF")
            _read_rows(contents, database, _list_columns(database))
    except (sqlite3.Error, UnicodeDecodeError, MemoryError):
        # MemoryError is how the module reports a damaged length.
        read = len(contents.rows) + len(contents.problems)
        if not read:
            raise Invalid(f"{DAMAGED}.") from None
        contents.refuse(Place(0, f"row {read + 1}"), f"{DAMAGED}, and was not read from here on.")
    return contents


def _list_columns(database: sqlite3.Connection) -> list[str]:
    if not database.execute(IS_TABLE).fetchone():
        raise Invalid("This SQLite file has no table called agent_memories.")
    # table_info leaves out generated columns, which are SQL too.
    columns = [row[1].decode() for row in database.execute("PRAGMA table_info(agent_memories)")]
    if "content" not in map(simplify, columns):
        raise Invalid("The table agent_memories has no column called content.")
    return columns


def _read_rows(contents: Contents, database: sqlite3.Connection, columns: list[str]) -> None:
    quoted = ('"{}"'.format(column.replace('"', '""')) for column in columns)
    selected = (f"{name} IS NOT NULL OR NULL" if simplify(name) == "embedding" else name for name in quoted)
    for number, values in enumerate(database.execute(f"SELECT {', '.join(selected)} FROM agent_memories"), 1):
        place = Place(0, f"row {number}")
        try:
            item = {name: _decode(value) for name, value in zip(columns, values, strict=True) if name.lower() != "id"}
        except UnicodeDecodeError:
            contents.refuse(place, "It holds bytes that are not text in UTF-8.")
        else:
            read_memory(contents, place, item)


def _decode(value: Any) -> Any:
    return value.decode() if isinstance(value, bytes) else value
