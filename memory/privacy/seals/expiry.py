"""The scheduled task that deletes old audit rows, and the seals that covered them."""

import logging
from datetime import datetime, timedelta
from operator import attrgetter

from django.db.models import Q, QuerySet
from django.utils import timezone

from memory.lib.due import Times, earliest
from memory.privacy.audit import Action, record
from memory.privacy.models import AuditEvent, AuditGap, AuditSeal
from memory.privacy.seals import chain
from memory.privacy.seals.sealing import SEALS_PER_SWEEP, seal_waiting
from memory.tenancy.actors import system_actor
from memory.tenancy.models import MIN_AUDIT_DAYS, Subject, Tenant
from memory.tenancy.scope import tenant_scope

logger = logging.getLogger("shirube.jobs")


def _start_of_day(time: datetime) -> datetime:
    """Whole days count, so that the log is trimmed, and says so, only once a day."""
    return time.replace(hour=0, minute=0, second=0, microsecond=0)


def _kept_for(audit_days: int) -> timedelta:
    # The database's owner can drop the constraint that keeps the setting above the minimum.
    return timedelta(days=max(audit_days, MIN_AUDIT_DAYS) + 1)


def _select_unheld() -> QuerySet[AuditEvent]:
    return AuditEvent.objects.exclude(subject__in=_list_held())


def when_audit_events_expire(tenant: Tenant) -> Times:
    if tenant.audit_days is None:
        return []
    next_day = _kept_for(tenant.audit_days) + timedelta(days=1)
    return list(map(_start_of_day, earliest(_select_unheld(), "timestamp", plus=next_day)))


def delete_old_audit_events(tenant: Tenant) -> None:
    if tenant.audit_days is None:
        return
    before = _start_of_day(timezone.now()) - _kept_for(tenant.audit_days)
    with tenant_scope(tenant.id):
        if not _select_unheld().filter(timestamp__lt=before).exists():
            return
    trimmed = 0
    for batch in chain.in_batches(chain.read_seals(tenant.id, timestamp__lt=before)):
        trimmed += _trim(tenant, batch, before)
        if trimmed == SEALS_PER_SWEEP:
            return


def _list_held() -> set[str]:
    held = Subject.objects.exclude(held_since=None).values_list("id", "former_ids")
    return {str(each) for subject_id, former_ids in held for each in (subject_id, *former_ids)}


def _trim(tenant: Tenant, seals: list[AuditSeal], before: datetime) -> bool:
    """Whether any row went."""
    with tenant_scope(tenant.id):
        head = chain.lock_head()
        # Another machine may have been first.
        seals = list(AuditSeal.objects.filter(id__in=[seal.id for seal in seals]))
        rows, held = chain.read_rows([row_id for seal in seals for row_id in seal.row_ids]), _list_held()
        seals = [seal for seal in seals if _is_intact(seal, rows)]
        checked = {row_id: rows[row_id] for seal in seals for row_id in seal.row_ids}
        expired = {row_id for row_id, row in checked.items() if row.timestamp < before and row.subject not in held}
        if not (head and expired):
            return False
        seals = [seal for seal in seals if not expired.isdisjoint(seal.row_ids)]
        if kept := {row_id: rows[row_id] for seal in seals for row_id in seal.row_ids if row_id not in expired}:
            head = chain.append_seal(head, kept, head.complete_before)
        removed, _ = AuditEvent.objects.filter(id__in=expired).delete()
        record(system_actor(tenant), Action.AUDIT_TRIMMED, rows=removed)
        # A seal of its own, so that the head, which someone may note, does not expire with the kept rows.
        _replace_with_gaps(seals, before, seal_waiting(head) or head)
        return True


def _is_intact(seal: AuditSeal, rows: chain.Rows) -> bool:
    """A range that was tampered with stays, or expiry would remove the evidence."""
    intact = chain.is_genuine(seal) and chain.hash_rows(seal.row_ids, rows) == seal.rows_hash
    if not intact:
        logger.error("audit seal %s of tenant %s does not match, so its rows are kept", seal.number, seal.tenant_id)
    return intact


def _replace_with_gaps(seals: list[AuditSeal], before: datetime, head: AuditSeal) -> None:
    numbers = [seal.number for seal in seals]
    beside = Q(last__in=[number - 1 for number in numbers]) | Q(first__in=[number + 1 for number in numbers])
    neighbours = [gap for gap in AuditGap.objects.filter(beside) if chain.is_genuine(gap)]
    fresh = [
        AuditGap(
            first=seal.number,
            last=seal.number,
            previous=seal.previous,
            last_hash=chain.hash_seal(seal),
            expired_before=before,
        )
        for seal in seals
    ]
    for run in _find_runs([*neighbours, *fresh]):
        if len(run) == 1 and run[0] in neighbours:
            continue
        joined = AuditGap(
            first=run[0].first,
            last=run[-1].last,
            previous=run[0].previous,
            last_hash=run[-1].last_hash,
            expired_before=max(gap.expired_before for gap in run),
            head_number=head.number,
            head_hash=chain.hash_seal(head),
        )
        chain.save_signed(joined)
        AuditGap.objects.filter(id__in=[gap.id for gap in run if gap in neighbours]).delete()
    AuditSeal.objects.filter(number__in=numbers).delete()


def _find_runs(gaps: list[AuditGap]) -> list[list[AuditGap]]:
    """Gaps that follow one another in the chain. Those whose hashes do not link stay apart, for verifying to find."""
    runs: list[list[AuditGap]] = []
    for gap in sorted(gaps, key=attrgetter("first")):
        if runs and (runs[-1][-1].last + 1, runs[-1][-1].last_hash) == (gap.first, gap.previous):
            runs[-1].append(gap)
        else:
            runs.append([gap])
    return runs
