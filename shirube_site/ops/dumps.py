"""Reading a backup file, in either of pg_dump's formats, and loading it through one connection.

The SQL goes through psycopg rather than psql, so that the load joins the caller's transaction and leaves out what
belongs to the old server: its roles' ownership and grants.
"""

import gzip
import hashlib
import re
import subprocess
import tempfile
import zlib
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

import psycopg

from shirube_site.runtime.errors import StartupError, first_line
from shirube_site.runtime.postgres import postgres_binary

CUSTOM_MAGIC, GZIP_MAGIC = b"PGDMP", b"\x1f\x8b"
FIRST_COMMENT = b"-- PostgreSQL database dump"
LAST_COMMENT = b"-- PostgreSQL database dump complete\n"
CHECKSUM_COMMENT = b"-- Shirube SHA-256: "
END_OF_ROWS = b"\\.\n"
CHUNK_BYTES = 2**20

COPY = re.compile(rb"COPY (?P<schema>.+?)\.(?P<table>\S+) .*FROM stdin;\n")
OF_THE_OLD_SERVER = re.compile(
    rb"\\(un)?restrict |ALTER .+ OWNER TO .+;$|(GRANT|REVOKE|ALTER DEFAULT PRIVILEGES) .+;$"
    rb"|COMMENT ON (EXTENSION|SCHEMA) .+;$|SET (transaction|lock)_timeout "
)


@dataclass(frozen=True)
class Contents:
    schema: str
    data_key_fingerprint: str
    migrations: set[tuple[str, str]]


def inspect_dump(path: Path) -> Contents:
    """Read the whole file, and refuse one that is cut short, altered, or not a backup of Shirube."""
    kept: dict[bytes, list[list[str]]] = {b"memory_installation": [], b"django_migrations": []}
    digest, table, schema, complete = hashlib.sha256(), None, "", False
    for line in _read_lines(path):
        if table is not None:
            if line == END_OF_ROWS:
                table = None
            elif table in kept:
                kept[table].append(line.decode(errors="replace").rstrip("\n").split("\t"))
        elif copy := COPY.fullmatch(line):
            table, complete = copy["table"], False
            if table == b"memory_installation":
                schema = copy["schema"].decode(errors="replace").strip('"')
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
    return Contents(schema, installations[0][1], {(row[1], row[2]) for row in migrations if len(row) > 2})


def load_dump(path: Path, admin: psycopg.Connection) -> None:
    """It leaves the session with pg_dump's settings, such as an empty search path, so close the connection after."""
    statements: list[bytes] = []
    with closing(_read_lines(path)) as lines, admin.cursor() as cursor:
        for line in lines:
            if COPY.fullmatch(line):
                cursor.execute(b"".join(statements))
                statements.clear()
                with cursor.copy(line) as copy:
                    for chunk in _join_rows(lines):
                        copy.write(chunk)
            elif not OF_THE_OLD_SERVER.match(line):
                statements.append(re.sub(rb"^CREATE SCHEMA ", b"CREATE SCHEMA IF NOT EXISTS ", line))
        cursor.execute(b"".join(statements))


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
    command = [str(postgres_binary("pg_restore")), "--file=-", str(path.resolve())]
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
