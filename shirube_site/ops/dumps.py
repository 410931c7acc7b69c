"""Reading a backup file, in either of pg_dump's formats, and loading it through one connection.

The SQL goes through psycopg rather than psql, so that the load joins the caller's transaction and leaves out what
belongs to the old server: its roles' ownership and grants, its extensions, and other applications' objects.
"""

import gzip
import hashlib
import re
import subprocess
import tempfile
import zlib
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

import psycopg
from psycopg import sql

from shirube_site.ops.client_programs import find_pg_restore
from shirube_site.runtime.catalogue import FUNCTION_PREFIX, list_table_names
from shirube_site.runtime.errors import StartupError, first_line
from shirube_site.runtime.index_memory import allow_index_building
from shirube_site.runtime.requirements import list_schemas

CUSTOM_MAGIC, GZIP_MAGIC = b"PGDMP", b"\x1f\x8b"
FIRST_COMMENT = b"-- PostgreSQL database dump"
LAST_COMMENT = b"-- PostgreSQL database dump complete\n"
CHECKSUM_COMMENT = b"-- Shirube SHA-256: "
END_OF_ROWS = b"\\.\n"
CHUNK_BYTES = 2**20

COPY = re.compile(rb"COPY (?P<schema>.+?)\.(?P<table>\S+) .*FROM stdin;\n")
# The comment that pg_dump writes above each object.
HEADING = re.compile(rb"-- (Data for )?Name: .+; Type: (?P<kind>[A-Z ]+); Schema: (?P<schema>.+?); Owner: ")
KINDS_OF_THE_OLD_SERVER = (b"ACL", b"DEFAULT ACL", b"SECURITY LABEL", b"PUBLICATION TABLE")
# PostgreSQL 15 and 16 have no transaction_timeout.
OF_THE_OLD_SERVER = re.compile(rb"\\(un)?restrict |ALTER .+ OWNER TO .+;$|SET (transaction|lock)_timeout ")
NAME = rb'(?:"[^"]+"|[\w$]+)'
QUALIFIED_NAME = re.compile(rb"(?!pg_catalog\.)(?<![\w$])%b\.(?P<name>%b)" % (NAME, NAME))
SEQUENCE_NAME = re.compile(rb" +SEQUENCE NAME " + QUALIFIED_NAME.pattern)
PGVECTOR_SCHEMA = re.compile(NAME + rb"(?=\.halfvec)")


@dataclass(frozen=True)
class Contents:
    schema: str
    data_key_fingerprint: str
    migrations: set[tuple[str, str]]
    # Backups of earlier versions hold the whole database.
    other_tables: list[str]


def inspect_dump(path: Path) -> Contents:
    """Read the whole file, and refuse one that is cut short, altered, or not a backup of Shirube."""
    kept: dict[bytes, list[list[str]]] = {b"memory_installation": [], b"django_migrations": []}
    digest, table, schema, complete = hashlib.sha256(), None, "", False
    tables: list[tuple[str, str]] = []
    for line in _read_lines(path):
        if table is not None:
            if line == END_OF_ROWS:
                table = None
            elif table in kept:
                kept[table].append(line.decode(errors="replace").rstrip("\n").split("\t"))
        elif copy := COPY.fullmatch(line):
            table, complete = copy["table"], False
            tables.append((_unquote(copy["schema"]), _unquote(table)))
            if table == b"memory_installation":
                schema = _unquote(copy["schema"])
        elif line == LAST_COMMENT:
            complete = True
        elif line.startswith(CHECKSUM_COMMENT) and line.split()[-1] != digest.hexdigest().encode():
            raise _damaged(path, "it does not match its checksum; if you edited it on purpose, delete its last line")
        digest.update(line)
    if not complete:
        raise _damaged(path, "it is cut short")
    installations, migrations = kept.values()
    if len(installations) != 1 or len(installations[0]) < 2 or not migrations:
        raise _foreign(path)
    others = [".".join(each) for each in tables if each[0] != schema or each[1] not in list_table_names()]
    return Contents(schema, installations[0][1], {(row[1], row[2]) for row in migrations if len(row) > 2}, others)


def load_dump(path: Path, admin: psycopg.Connection) -> None:
    """It leaves the session with most of pg_dump's settings, so close the connection after."""
    schemas = list_schemas(admin)
    pgvector_schema = sql.Identifier(schemas[-1]).as_bytes(admin)
    statements: list[bytes] = []
    allow_index_building(admin)
    with closing(_read_lines(path)) as lines, admin.cursor() as cursor:
        for line in _keep_own_objects(lines, schemas[0]):
            if COPY.fullmatch(line):
                cursor.execute(b"".join(statements))
                statements.clear()
                with cursor.copy(line) as copy:
                    for chunk in _join_rows(lines):
                        copy.write(chunk)
            elif not OF_THE_OLD_SERVER.match(line):
                statements.append(PGVECTOR_SCHEMA.sub(lambda _: pgvector_schema, line))
        cursor.execute(b"".join(statements))
    admin.execute("SET search_path = DEFAULT")


def _keep_own_objects(lines: Iterator[bytes], schema: str) -> Iterator[bytes]:
    """The caller reads the rows after each COPY that it is given straight from `lines`, so no row is taken for SQL."""
    relations = set(list_table_names())
    is_own: bool | None = True
    for line in lines:
        if heading := HEADING.match(line):
            may_be_own = heading["schema"] == schema.encode() and heading["kind"] not in KINDS_OF_THE_OLD_SERVER
            is_own = None if may_be_own else False
        elif is_own is None and (first := QUALIFIED_NAME.search(line)):
            # The first name in a statement is that of the function or sequence, or of the table that it adds to.
            name = _unquote(first["name"])
            is_function = name.startswith(FUNCTION_PREFIX) and line.startswith(b"CREATE FUNCTION ")
            is_own = is_function or name in relations
        if is_own:
            if sequence := SEQUENCE_NAME.match(line):
                relations.add(_unquote(sequence["name"]))
            yield line
        elif COPY.fullmatch(line):
            deque(_join_rows(lines), maxlen=0)


def _unquote(name: bytes) -> str:
    return name.decode(errors="replace").strip('"')


def _join_rows(lines: Iterator[bytes]) -> Iterator[bytes]:
    chunk = bytearray()
    for row in takewhile(END_OF_ROWS.__ne__, lines):
        chunk += row
        if len(chunk) >= CHUNK_BYTES:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)


def _read_lines(path: Path) -> Generator[bytes, None, None]:
    try:
        if path.exists() and not path.is_file():
            raise StartupError(f"{path} is not a regular file. Give the file that `shirube backup` wrote.")
        with path.open("rb") as file:
            magic = file.read(len(CUSTOM_MAGIC))
        if magic == CUSTOM_MAGIC:
            yield from _convert_custom(path)
            return
        with gzip.open(path) if magic.startswith(GZIP_MAGIC) else path.open("rb") as text:
            if FIRST_COMMENT not in text.read(256):
                raise _foreign(path)
            text.seek(0)
            yield from text
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise _damaged(path, first_line(error)) from error
    except OSError as error:
        raise StartupError(f"Cannot read {path} ({error.strerror}).") from error


def _convert_custom(path: Path) -> Iterator[bytes]:
    command = [str(find_pg_restore(path.resolve())), "--file=-", str(path.resolve())]
    with tempfile.TemporaryFile() as errors:
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors) as program:
            assert program.stdout is not None
            yield from program.stdout
        if program.returncode:
            errors.seek(0)
            raise _damaged(path, first_line(errors.read().decode(errors="replace")))


def _damaged(path: Path, how: str) -> StartupError:
    return StartupError(f"{path} is damaged ({how}). Use another copy.")


def _foreign(path: Path) -> StartupError:
    return StartupError(f"{path} is not a backup of Shirube. Give a file that `shirube backup` wrote.")
