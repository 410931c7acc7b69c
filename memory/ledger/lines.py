"""The ledger's file: JSON lines that hold ids, keyed hashes and times.

Invariants:
- A line is appended after its change has committed, so one that was refused or rolled back is never replayed.
- An erasure is acknowledged only after its line is on disk, so none that a caller was told of is missing.
- Writers take turns under a lock on the file. Only the last line can be torn, and that one was never acknowledged.
"""

import fcntl
import json
import mmap
import os
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Any, BinaryIO
from uuid import UUID

from django.conf import settings

from memory.lib.errors import ShirubeError


class LedgerError(ShirubeError):
    status = 503
    code = "ledger_unavailable"


class Kind(StrEnum):
    SUBJECT = "subject_erased"
    # A deleted tenant leaves nothing in the database from which a lost line could be written later. So a first line
    # goes in before the commit. It is never replayed: alone, it makes a restore ask the operator.
    TENANT_BEGUN = "tenant_deletion_begun"
    TENANT = "tenant_deleted"
    HOLD = "hold_changed"
    SOURCES = "sources_deleted"
    SESSION = "session_deleted"
    DOCUMENT = "document_deleted"
    THREAD = "thread_deleted"
    FACT = "fact_deleted"
    NODE = "node_deleted"
    GRAPH = "graph_reset"
    KEY = "key_revoked"
    MEMBER = "member_changed"
    INVITATION = "invitation_closed"
    RESET_LINK = "reset_link_closed"


# What a line of each kind must have, to be replayed.
DETAILS = {
    Kind.SUBJECT: ("id_hash",),
    Kind.HOLD: ("id_hash", "merged", "held", "reason"),
    Kind.SOURCES: ("ids",),
    Kind.SESSION: ("session",),
    Kind.DOCUMENT: ("document",),
    Kind.THREAD: ("subjects", "thread_hash"),
    Kind.FACT: ("edge",),
    Kind.NODE: ("node",),
    Kind.KEY: ("key",),
    Kind.MEMBER: ("member", "role"),
    Kind.INVITATION: ("invitation",),
    Kind.RESET_LINK: ("link",),
}


@dataclass(frozen=True)
class Entry:
    kind: Kind
    tenant: UUID
    at: datetime
    details: dict[str, Any] = field(default_factory=dict)
    # A tenant's deletion has neither, since nothing can follow it. Nor has an erasure by the first release.
    id: UUID | None = None
    number: int = 0

    @property
    def identity(self) -> Hashable:
        return self.id or (self.kind, self.tenant, self.at, self.details.get("id_hash"))


def check_writable() -> None:
    with _open_for_appending():
        pass


def append_entries(entries: Iterable[Entry]) -> None:
    lines = b"".join(_encode(entry) for entry in entries)
    if lines:
        with _open_for_appending() as file:
            file.write(lines)


def read_ledger() -> list[Entry]:
    """Each entry once, and each tenant's in the order in which they were made. Empty if there is no file."""
    entries = {}
    try:
        with settings.SHIRUBE_LEDGER_PATH.open("rb") as file:
            for number, line in enumerate(file, 1):
                if entry := _decode(line):
                    entries[entry.identity] = entry
                elif line.strip() and line.endswith(b"\n"):
                    raise LedgerError(
                        f"Line {number} of the erasure ledger (SHIRUBE_LEDGER_PATH) is damaged. Fix it from a copy, "
                        "or delete that one line, never the file. Shirube writes a line again if the database "
                        "knows of its change."
                    )
    except FileNotFoundError:
        pass
    except OSError as error:
        raise _unusable("read", error) from error
    return sorted(entries.values(), key=lambda entry: (entry.number, entry.at))


def find_missing(entries: list[Entry]) -> list[Entry]:
    known = {entry.identity for entry in read_ledger()} if entries else set()
    return [entry for entry in entries if entry.identity not in known]


def _encode(entry: Entry) -> bytes:
    head = {"kind": entry.kind, "tenant": str(entry.tenant), "at": entry.at.isoformat()}
    place = {"id": str(entry.id), "number": entry.number} if entry.id else {}
    return json.dumps(head | place | entry.details).encode() + b"\n"


def _decode(line: bytes) -> Entry | None:
    try:
        fields = json.loads(line)
        kind, tenant = Kind(fields.pop("kind")), UUID(fields.pop("tenant"))
        at = datetime.fromisoformat(fields.pop("at"))
        entry_id, number = (UUID(fields.pop("id")), int(fields.pop("number"))) if "id" in fields else (None, 0)
    except (ValueError, KeyError, TypeError, AttributeError):
        return None
    is_whole = at.tzinfo and fields.keys() >= {*DETAILS.get(kind, ())}
    return Entry(kind, tenant, at, fields, entry_id, number) if is_whole else None


@contextmanager
def _open_for_appending() -> Iterator[BinaryIO]:
    # A missing directory is not made: it is more likely to be shared storage that is not mounted.
    path: Path = settings.SHIRUBE_LEDGER_PATH
    try:
        with open(path, "a+b", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            # O_APPEND alone is not atomic on NFS. Taking the lock also refreshes the file's cached size there.
            fcntl.flock(file, fcntl.LOCK_EX)
            if file.seek(0, os.SEEK_END):
                _fix_last_line(file)
            else:
                sync_directory(path.parent)
            yield file
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise _unusable("written", error) from error


def _fix_last_line(file: BinaryIO) -> None:
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        start = content.rfind(b"\n") + 1
        tail = content[start:]
    if tail and tail.strip(b"\0")[:1] in (b"{", b"") and not _decode(tail):
        file.truncate(start)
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
