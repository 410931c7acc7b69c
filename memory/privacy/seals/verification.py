"""Checking a tenant's audit log against its seals."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.db import connection, transaction
from django.db.models import Max

from memory.lib.errors import ShirubeError
from memory.privacy.models import AuditEvent, AuditGap, AuditSeal
from memory.privacy.seals import chain
from memory.privacy.seals.chain import Head
from memory.privacy.seals.sealing import select_row_ids, select_waiting
from memory.tenancy.models import Tenant
from memory.tenancy.scope import current_tenant_id, tenant_scope


class Mismatch(ShirubeError):
    pass


@dataclass(frozen=True)
class Verified:
    seals: int
    sealed_rows: int
    waiting_rows: int
    head: Head | None
    expired_before: datetime | None


def verify_audit_log(tenant: Tenant, *, noted: Head | None = None) -> Verified:
    """Raises `Mismatch` at the first range that fails. `noted` is a head that must still be in the chain."""
    with transaction.atomic():
        # One snapshot, so that sealing and expiry can go on meanwhile.
        with connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        with tenant_scope(tenant.id):
            head, seals, rows = _check_chain()
            _check_gaps()
            _check_for_added_rows()
            if noted:
                _check_noted(noted)
            return Verified(
                seals=seals,
                sealed_rows=rows,
                waiting_rows=select_waiting().count(),
                head=head,
                expired_before=AuditGap.objects.aggregate(day=Max("expired_before"))["day"],
            )


def _span(link: AuditSeal | AuditGap) -> tuple[int, int]:
    return (link.number, link.number) if isinstance(link, AuditSeal) else (link.first, link.last)


def _name_numbers(first: int, last: int) -> str:
    return f"seal {first}" if first == last else f"seals {first} to {last}"


def _name(link: AuditSeal | AuditGap) -> str:
    if isinstance(link, AuditGap):
        return f"expired {_name_numbers(*_span(link))}"
    return f"seal {link.number} ({link.timestamp:%F %T} to {link.until:%F %T} UTC)"


def _fail(where: str, why: str) -> Mismatch:
    return Mismatch(f"The audit log does not match at {where}: {why}.")


def _read_seals() -> Iterator[tuple[AuditSeal | AuditGap, chain.Rows]]:
    for batch in chain.in_batches(chain.read_seals(current_tenant_id())):
        found = chain.read_rows([row_id for seal in batch for row_id in seal.row_ids])
        yield from ((seal, found) for seal in batch)


def _check_chain() -> tuple[Head | None, int, int]:
    """Returns the head, and how many seals and sealed rows there are."""
    reached, seals, rows, after = Head(0, ""), 0, 0, "the start of the log"
    gaps: list[tuple[AuditSeal | AuditGap, chain.Rows]] = [(gap, {}) for gap in AuditGap.objects.order_by("first")]
    for link, found in heapq.merge(gaps, _read_seals(), key=lambda entry: _span(entry[0])):
        first, last = _span(link)
        if first > reached.number + 1:
            raise _fail(_name_numbers(reached.number + 1, first - 1), f"missing between {after} and {_name(link)}")
        if not chain.is_genuine(link):
            raise _fail(_name(link), "the signature is wrong, so the seal was changed or forged")
        if (first, link.previous) != (reached.number + 1, reached.hash):
            raise _fail(_name(link), f"it does not follow {after}")
        if isinstance(link, AuditSeal):
            _check_rows(link, found)
            seals, rows = seals + 1, rows + len(link.row_ids)
        reached = Head(last, chain.hash_seal(link) if isinstance(link, AuditSeal) else link.last_hash)
        after = _name(link)
    if others := AuditSeal.objects.count() - seals:
        raise _fail("the start of the log", f"{others} seal(s) are not part of the chain")
    return reached if reached.number else None, seals, rows


def _check_rows(seal: AuditSeal, found: chain.Rows) -> None:
    if missing := [row_id for row_id in seal.row_ids if row_id not in found]:
        raise _fail(_name(seal), f"{len(missing)} of its {len(seal.row_ids)} rows are missing, such as {missing[0]}")
    if chain.hash_rows(seal.row_ids, found) != seal.rows_hash:
        raise _fail(_name(seal), "a row was changed")


def _find_hash(number: int) -> str | None:
    seal = AuditSeal.objects.filter(number=number).first()
    if seal:
        return chain.hash_seal(seal)
    return AuditGap.objects.filter(last=number).values_list("last_hash", flat=True).first()


def _has_expired(number: int) -> bool:
    return AuditGap.objects.filter(first__lte=number, last__gt=number).exists()


def _check_gaps() -> None:
    """Or the rows that expiry kept could be deleted unseen, with their new seal, though an earlier head covers them."""
    for gap in AuditGap.objects.order_by("first"):
        if _find_hash(gap.head_number) != gap.head_hash and not _has_expired(gap.head_number):
            raise _fail(_name(gap), f"seal {gap.head_number}, which recorded the expiry, was deleted or replaced")


def _check_for_added_rows() -> None:
    # EXCEPT, because NOT IN would compare every pair once the log outgrows the server's working memory.
    known = (select_row_ids(AuditSeal.objects.all()), select_waiting().values("id"))
    added = AuditEvent.objects.filter(id__in=AuditEvent.objects.values("id").difference(*known))
    if row_id := added.order_by("timestamp").values_list("id", flat=True).first():
        dated = AuditEvent.objects.filter(id=row_id).values("timestamp")[:1]
        seal = AuditSeal.objects.filter(complete_before__gt=dated).order_by("number").first()
        where = _name(seal) if seal else "the start of the log"
        raise _fail(where, f"row {row_id} was added after the time that it is dated had been sealed")


def _check_noted(noted: Head) -> None:
    if _has_expired(noted.number):
        raise Mismatch(f"Seal {noted.number} has expired with its rows, so it cannot be checked. Give a later head.")
    if _find_hash(noted.number) != noted.hash:
        why = "the noted head is not in the chain, so seals were deleted or replaced, or an older backup was restored"
        raise _fail(f"seal {noted.number}", why)
