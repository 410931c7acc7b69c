"""What seals and gaps sign, and adding to the chain. Everything here runs inside a tenant scope."""

import hashlib
from collections.abc import Collection, Iterable, Iterator
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import Any, NamedTuple
from uuid import UUID

from django.db import connection
from django.db.models import Func, TextField
from django.db.models.functions import Cast

from memory.privacy.models import AuditEvent, AuditGap, AuditSeal
from memory.privacy.signing import encode, is_signed, public_key, sign
from memory.tenancy.scope import current_tenant_id, tenant_scope

ROWS_PER_SEAL = 1000
SEALS_PER_READ = 50
EPOCH = datetime.fromtimestamp(0, UTC)

# Stored signatures depend on these lists. Another column needs another format.
ROW_COLUMNS = ("subject", "tenant_id", "actor", "agent_id", "action", "entities_found", "original_hash", "details")
SIGNED = {
    AuditSeal: (
        "shirube-audit-seal-1",
        ("id", "tenant_id", "number", "previous", "timestamp", "until", "complete_before", "row_ids", "rows_hash"),
    ),
    AuditGap: (
        "shirube-audit-gap-1",
        ("id", "tenant_id", "first", "last", "previous", "last_hash", "expired_before", "head_number", "head_hash"),
    ),
}


class Row(NamedTuple):
    """What is decided about a row is decided from this one reading, which its hash vouches for."""

    hash: bytes
    seconds: str
    subject: str | None

    @property
    def timestamp(self) -> datetime:
        return EPOCH + timedelta(microseconds=int(Decimal(self.seconds).scaleb(6)))


Rows = dict[UUID, Row]


class BrokenChain(RuntimeError):
    pass


class Head(NamedTuple):
    """A seal's number and hash, which stand for the whole chain up to it."""

    number: int
    hash: str

    def __str__(self) -> str:
        return f"{self.number}:{self.hash}"


def _as_json(value: object) -> Any:
    if isinstance(value, list):
        return [_as_json(item) for item in value]
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat()
    return str(value) if isinstance(value, UUID) else value


def _describe(link: AuditSeal | AuditGap) -> dict[str, Any]:
    name, columns = SIGNED[type(link)]
    return {"format": name} | {column: _as_json(getattr(link, column)) for column in columns}


def hash_seal(seal: AuditSeal) -> str:
    return hashlib.sha256(encode(_describe(seal))).hexdigest()


def is_genuine(link: AuditSeal | AuditGap) -> bool:
    return is_signed(_describe(link), link.signature or "", public_key())


def save_signed(link: AuditSeal | AuditGap) -> None:
    link.tenant_id = current_tenant_id()
    link.signature = sign(_describe(link))
    link.save(force_insert=True)


def read_rows(row_ids: Collection[UUID]) -> Rows:
    """Columns are read as text, so that no change is lost in parsing, and no value is too odd to read."""
    seconds = Func("timestamp", template="EXTRACT(EPOCH FROM %(expressions)s)")
    columns = [Cast(column, TextField()) for column in (seconds, *ROW_COLUMNS)]
    rows: Rows = {}
    for row_id, *values in AuditEvent.objects.filter(id__in=row_ids).values_list("id", *columns):
        # The owner can drop the primary key, and add a second row with the same id.
        twin = rows[row_id].hash if row_id in rows else b""
        rows[row_id] = Row(hashlib.sha256(twin + encode({"id": str(row_id), "values": values})).digest(), *values[:2])
    return rows


def hash_rows(row_ids: Iterable[UUID], rows: Rows) -> str:
    return hashlib.sha256(b"".join(rows[row_id].hash for row_id in row_ids if row_id in rows)).hexdigest()


def read_seals(tenant_id: UUID, **conditions: Any) -> Iterator[AuditSeal]:
    """In order, and a few at a time. It opens its own scopes, and holds none while the caller works."""
    after = 0
    while True:
        with tenant_scope(tenant_id):
            seals = list(AuditSeal.objects.filter(number__gt=after, **conditions).order_by("number")[:SEALS_PER_READ])
        if not seals:
            return
        yield from seals
        after = seals[-1].number


def in_batches(seals: Iterable[AuditSeal]) -> Iterator[list[AuditSeal]]:
    """Each has no more rows than one seal may, so that their rows can be read together."""
    batch: list[AuditSeal] = []
    rows = 0
    for seal in seals:
        if batch and rows + len(seal.row_ids) > ROWS_PER_SEAL:
            yield batch
            batch, rows = [], 0
        batch.append(seal)
        rows += len(seal.row_ids)
    if batch:
        yield batch


def lock_head() -> AuditSeal | None:
    """The newest seal. Until the transaction ends, nothing else changes the chain. No write waits for this lock."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [f"seals/{current_tenant_id()}"])
    head = AuditSeal.objects.order_by("-number").first()
    if head and not is_genuine(head):
        raise BrokenChain(f"Seal {head.number} was changed. Run `shirube audit verify`.")
    return head


def append_seal(head: AuditSeal | None, rows: Rows, complete_before: datetime) -> AuditSeal:
    times = [row.timestamp for row in rows.values()]
    seal = AuditSeal(
        number=head.number + 1 if head else 1,
        previous=hash_seal(head) if head else "",
        timestamp=min(times),
        until=max(times),
        complete_before=complete_before,
        row_ids=list(rows),
        rows_hash=hash_rows(rows, rows),
    )
    save_signed(seal)
    return seal
