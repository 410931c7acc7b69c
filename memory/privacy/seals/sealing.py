"""The scheduled task that seals new audit rows."""

from datetime import UTC, datetime
from typing import Any

from django.db import connection
from django.db.models import DateTimeField, Func, QuerySet, Subquery, UUIDField, Value
from django.db.models.expressions import RawSQL
from django.db.models.functions import Coalesce, Least

from memory.lib.due import AT_ONCE, Times
from memory.privacy.models import AuditEvent, AuditSeal
from memory.privacy.seals import chain
from memory.tenancy.models import Tenant
from memory.tenancy.scope import tenant_scope

SEALS_PER_SWEEP = 50
BEGINNING, END = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)

# No row that is still to commit is dated before this. Rows take the database's time, which is after the start of their
# transaction. The margin is for a clock that is set back between two rounds of housekeeping.
SETTLED = """
    SELECT coalesce(min(xact_start) - interval '5 minutes', 'epoch')
    FROM pg_catalog.pg_stat_activity WHERE datname = current_database() AND usename = current_user
"""


def select_row_ids(seals: QuerySet[AuditSeal]) -> QuerySet[AuditSeal, Any]:
    return seals.values(row_id=Func("row_ids", function="unnest", output_field=UUIDField()))


def select_waiting() -> QuerySet[AuditEvent]:
    """Rows for the next seals. One that turns up in a period that is complete is not among them: it is back-dated."""
    complete_before = Subquery(AuditSeal.objects.order_by("-number").values("complete_before")[:1])
    # The second is the earlier one only after the database's clock was set back.
    earlier = Least(Coalesce(complete_before, Value(BEGINNING)), RawSQL(SETTLED, [], DateTimeField()))
    # Under row-level security, a bare LEAST is not used with an index. Nor is a bound with no other end.
    since = Func(earlier, template="(SELECT %(expressions)s)")
    sealed = select_row_ids(AuditSeal.objects.filter(until__gte=since, until__lte=END))
    return AuditEvent.objects.filter(timestamp__gte=since).exclude(id__in=sealed)


def when_rows_await_seal(tenant: Tenant) -> Times:
    return [AT_ONCE] if _has_waiting() else []


def _has_waiting() -> bool:
    return bool(select_waiting().order_by("timestamp").values("id")[:1])


def seal_audit_log(tenant: Tenant) -> None:
    for _ in range(SEALS_PER_SWEEP):
        with tenant_scope(tenant.id):
            if not _has_waiting():
                return
            seal = seal_waiting(chain.lock_head())
        if seal is None or len(seal.row_ids) < chain.ROWS_PER_SEAL:
            return


def seal_waiting(head: AuditSeal | None) -> AuditSeal | None:
    """Make one seal after the locked `head`, if any row is waiting."""
    # Read before the rows, or a transaction that commits in between would be missed by both.
    with connection.cursor() as cursor:
        cursor.execute(SETTLED)
        [settled] = cursor.fetchone()
    waiting = list(select_waiting().order_by("timestamp").values_list("id", flat=True)[: chain.ROWS_PER_SEAL])
    # Again, from the head whose signature was checked: the query could have been shown another.
    since = min(head.complete_before, settled) if head else BEGINNING
    rows = {row_id: row for row_id, row in chain.read_rows(waiting).items() if row.timestamp >= since}
    if not rows:
        return None
    if len(waiting) == chain.ROWS_PER_SEAL:
        settled = min(settled, max(row.timestamp for row in rows.values()))
    return chain.append_seal(head, rows, settled)
