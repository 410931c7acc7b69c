"""The record of erasures that is kept outside the database, so that a restored backup can be brought up to date.

It is a file of JSON lines that hold ids, keyed hashes and times. A subject's line is a copy of their tombstone.

Invariants:
- A line is appended after its erasure has committed, so one that was refused or rolled back is never replayed.
- An erasure is acknowledged only after its line is on disk, so none that a caller was told of is missing.
- Writers take turns under a lock on the file. Only the last line can be torn, and that one was never acknowledged.
"""

import fcntl
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import BinaryIO
from uuid import UUID

from django.conf import settings
from django.db.models import OuterRef, QuerySet, Subquery

from memory.lib.errors import ShirubeError
from memory.models import Subject, Tombstone

LONGEST_LINE_BYTES = 1024


class LedgerError(ShirubeError):
    status = 503
    code = "ledger_unavailable"


class Kind(StrEnum):
    SUBJECT = "subject_erased"
    # A deleted tenant leaves nothing in the database from which a lost line could be written later. So a first line
    # goes in before the commit. It is never replayed: alone, it makes a restore ask the operator.
    TENANT_BEGUN = "tenant_deletion_begun"
    TENANT = "tenant_deleted"


@dataclass(frozen=True)
class Entry:
    kind: Kind
    tenant: UUID
    at: datetime
    id_hash: str = ""
    # Someone else who has this user_id, and was not erased: a merge frees an id, but the merged subject remembers it.
    spared: UUID | None = None


# The latest entry of each kind, tenant and id_hash, which makes the earlier ones needless.
Ledger = dict[tuple[Kind, UUID, str], Entry]


def check_writable() -> None:
    with _open_for_appending():
        pass


def append_entries(entries: Iterable[Entry]) -> None:
    lines = b"".join(_encode(entry) for entry in entries)
    if lines:
        with _open_for_appending() as file:
            file.write(lines)


def read_ledger() -> Ledger:
    """Empty if there is no file."""
    ledger: Ledger = {}
    try:
        with settings.SHIRUBE_LEDGER_PATH.open("rb") as file:
            for number, line in enumerate(file, 1):
                if entry := _decode(line):
                    key = (entry.kind, entry.tenant, entry.id_hash)
                    if key not in ledger or ledger[key].at <= entry.at:
                        ledger[key] = entry
                elif line.strip() and line.endswith(b"\n"):
                    raise LedgerError(
                        f"Line {number} of the erasure ledger (SHIRUBE_LEDGER_PATH) is damaged. Mend it from a copy, "
                        "or delete that one line, never the file. Shirube writes a subject's line again while the "
                        "database has their tombstone."
                    )
    except FileNotFoundError:
        pass
    except OSError as error:
        raise _unusable("read", error) from error
    return ledger


def describe_tombstones(tombstones: QuerySet[Tombstone]) -> list[Entry]:
    holders = Subject._base_manager.filter(tenant=OuterRef("tenant"), id_hash=OuterRef("id_hash"))
    rows = tombstones.values_list("tenant", "erased_at", "id_hash", Subquery(holders.values("id")))
    return [Entry(Kind.SUBJECT, *row) for row in rows]


def append_missing(entries: list[Entry]) -> int:
    """Returns how many the ledger lacked: those from before it existed, or from a process that died in between."""
    missing = find_missing(entries)
    append_entries(missing)
    return len(missing)


def find_missing(entries: list[Entry]) -> list[Entry]:
    ledger = read_ledger() if entries else {}
    known = ((entry, ledger.get((entry.kind, entry.tenant, entry.id_hash))) for entry in entries)
    return [entry for entry, latest in known if latest is None or latest.at < entry.at]


def _encode(entry: Entry) -> bytes:
    fields = asdict(entry) | {"at": entry.at.isoformat()}
    return json.dumps({name: str(value) for name, value in fields.items() if value}).encode() + b"\n"


def _decode(line: bytes) -> Entry | None:
    try:
        fields = json.loads(line)
        kind, at = Kind(fields["kind"]), datetime.fromisoformat(fields["at"])
        id_hash = str(fields["id_hash"]) if kind == Kind.SUBJECT else ""
        entry = Entry(kind, UUID(fields["tenant"]), at, id_hash, UUID(fields["spared"]) if "spared" in fields else None)
    except (ValueError, KeyError, TypeError, AttributeError):
        return None
    return entry if at.tzinfo else None


@contextmanager
def _open_for_appending() -> Iterator[BinaryIO]:
    # A missing directory is not made: it is more likely to be shared storage that is not mounted.
    path: Path = settings.SHIRUBE_LEDGER_PATH
    try:
        with open(path, "a+b", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            # O_APPEND alone is not atomic on NFS. Taking the lock also refreshes the file's cached size there.
            fcntl.flock(file, fcntl.LOCK_EX)
            size = file.seek(0, os.SEEK_END)
            if size:
                _mend_last_line(file, size)
            else:
                sync_directory(path.parent)
            yield file
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise _unusable("written", error) from error


def _mend_last_line(file: BinaryIO, size: int) -> None:
    file.seek(max(0, size - LONGEST_LINE_BYTES))
    tail = file.read().rpartition(b"\n")[2]
    torn = tail.strip(b"\0")[:1] in (b"{", b"") and len(tail) < LONGEST_LINE_BYTES and not _decode(tail)
    if tail and torn:
        file.truncate(size - len(tail))
    elif tail:
        file.write(b"\n")


def sync_directory(directory: Path) -> None:
    """Make a new file's name survive a power cut."""
    descriptor = os.open(directory, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _unusable(verb: str, error: OSError) -> LedgerError:
    return LedgerError(f"The erasure ledger cannot be {verb} ({error.strerror}). Check SHIRUBE_LEDGER_PATH.")
