"""Knowing that a disk is full, and keeping new content off it.

The embedded database's disk counts as full while some room is left. PostgreSQL stops when it cannot write its log, and
deleting, erasing and logging in all write to that, so the rest is kept for them.

An external database's disk cannot be seen from here. It counts as full from the database's first complaint until a
trial write succeeds. Every process can make that trial for itself, so all agree without storing anything.
"""

import errno
import math
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psycopg
from django import db
from django.conf import settings
from django.db import connection, transaction

from memory.lib.errors import DiskFull

MIB = 2**20
# A twentieth of the disk is kept, within these limits. PostgreSQL's log grows by 16 MiB at a time.
RESERVE_SHARE, LEAST_RESERVE, MOST_RESERVE = 20, 48 * MIB, 256 * MIB
TRIAL_SECONDS = 2
# A megabyte that does not fit in `work_mem`, and so goes to a temporary file. That takes no privilege, no table and
# none of the write-ahead log, whose failure would stop the server.
TRIAL = "SELECT count(*) FROM unnest(array_fill(repeat('x', 1000), ARRAY[1000]))"

ADVICE = "Shirube goes on by itself once its administrator has made room."
DATABASE_FULL = f"The database's disk is full, so nothing new can be stored. {ADVICE}"
LEDGER_FULL = f"The disk of the erasure ledger is full, so no erasure can be completed. {ADVICE}"
FILES_FULL = f"The server's disk is full, so it cannot write the file that this needs. {ADVICE}"


@dataclass
class _LastHeard:
    is_full: bool = False
    at: float = -math.inf


_database = _LastHeard()


def note_database_disk(*, is_full: bool) -> None:
    _database.is_full, _database.at = is_full, time.monotonic()


def is_within_reserve(directory: Path | None) -> bool:
    """False for a directory that is not there."""
    with suppress(OSError):
        if directory:
            total, _, free = shutil.disk_usage(directory)
            return free < min(max(total // RESERVE_SHARE, LEAST_RESERVE), MOST_RESERVE)
    return False


def is_database_full(*, ask: bool = False) -> bool:
    """It runs no query unless the database has complained, or `ask` is set, and then at most every few seconds."""
    if is_within_reserve(settings.EMBEDDED_DATABASE_DIR):
        return True
    if (ask or _database.is_full) and time.monotonic() - _database.at >= TRIAL_SECONDS:
        _try_writing()
    return _database.is_full


def _try_writing() -> None:
    _database.at = time.monotonic()
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET LOCAL work_mem = '64kB'")
            cursor.execute(TRIAL)
            transaction.set_rollback(True)  # Or the setting would last for the rest of an outer transaction.
    except db.Error as error:
        # With `temp_file_limit` too low for the trial, only the next write can tell. One that is away stays as it was.
        if isinstance(error.__cause__, psycopg.errors.ConfigurationLimitExceeded):
            note_database_disk(is_full=False)
    else:
        note_database_disk(is_full=False)


def is_ledger_full() -> bool:
    with suppress(OSError):
        return shutil.disk_usage(settings.SHIRUBE_LEDGER_PATH.parent).free < MIB
    return False


def list_full_disks() -> list[str]:
    """A sentence for each, which names no path."""
    verdicts = {DATABASE_FULL: is_database_full(ask=True), LEDGER_FULL: is_ledger_full()}
    return [sentence for sentence, is_full in verdicts.items() if is_full]


def check_room() -> None:
    """Call it before storing new content, and before any row of it is written: even a rollback takes room."""
    if is_database_full():
        raise DiskFull(DATABASE_FULL)


def check_room_beside_database(directory: Path) -> None:
    """A temporary file must not take the embedded database's last room."""
    embedded = settings.EMBEDDED_DATABASE_DIR
    if embedded and is_within_reserve(embedded) and embedded.stat().st_dev == directory.stat().st_dev:
        raise DiskFull(FILES_FULL)


def blame_disk(error: BaseException | None) -> DiskFull | None:
    """What to say in place of the error, if a full disk caused it. It runs no query."""
    if error is None or isinstance(error, DiskFull):
        return error
    if isinstance(error, psycopg.errors.DiskFull):
        return DiskFull(DATABASE_FULL)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return DiskFull(FILES_FULL)
    # A server that has stopped for lack of room just refuses connections.
    is_away = isinstance(error, db.OperationalError | db.InterfaceError) and not getattr(
        error.__cause__, "sqlstate", ""
    )
    if is_away and (_database.is_full or is_within_reserve(settings.EMBEDDED_DATABASE_DIR)):
        return DiskFull(DATABASE_FULL)
    return blame_disk(error.__cause__)


@contextmanager
def skipped_if_full() -> Iterator[None]:
    """For bookkeeping, outside any transaction, that a read can do without."""
    try:
        yield
    except db.OperationalError as error:
        if not isinstance(error.__cause__, psycopg.errors.DiskFull):
            raise
