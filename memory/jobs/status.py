"""What clients and operators can ask of the queue: how a job stands, waiting for work, and counts."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db.models import Count, Exists, Max, Min, OuterRef, Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from memory.jobs.stages import STAGES
from memory.lib.due import Times, earliest
from memory.lib.errors import NotFound
from memory.models import PENDING, Job, StageStats, Tenant
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope

WAIT_SECONDS = 30
KEEP_DONE_JOBS = timedelta(days=7)
# Longer, because these rows are the list of what can be done again.
KEEP_FALLBACKS = timedelta(days=90)


@dataclass(frozen=True)
class JobState:
    id: UUID
    status: str
    stage: str
    tries: int
    error: str | None
    fallback: bool
    fallback_cause: str | None


def _ticket_rows(tenant: Tenant, ticket: UUID) -> list[Job]:
    # Jobs have no row-level security, and a wait should not hold a transaction open.
    return list(
        Job.across_tenants.filter(tenant=tenant, ticket=ticket).defer("source_ids", "left_ids").order_by("stage")
    )


def _is_awaited(job: Job) -> bool:
    return job.status in PENDING and STAGES[job.stage].awaited


def read_job(*, actor: Actor, ticket: UUID) -> JobState:
    """The state of the ticket's least fortunate row."""
    rows = _ticket_rows(actor.tenant, ticket)
    if not rows:
        raise NotFound("job")
    cause = next((job.fallback for job in rows if job.fallback), None)
    for status in (Job.Status.DEAD, Job.Status.RUNNING, Job.Status.QUEUED):
        for job in rows:
            if job.status == status and (status == Job.Status.DEAD or _is_awaited(job)):
                return JobState(ticket, status, job.stage, job.tries, job.error or None, bool(cause), cause)
    return JobState(ticket, Job.Status.DONE, "", max(1, *(job.tries for job in rows)), None, bool(cause), cause)


def _wait_until(tenant: Tenant, waiting_in: Callable[[], Iterable[str]], timeout: float) -> None:
    """Return once nothing is waiting in a stage that can move, or on time-out."""
    deadline = time.monotonic() + timeout
    pause = 0.005
    while stages := set(waiting_in()):
        if all(STAGES[stage].graph for stage in stages) and Tenant.objects.filter(id=tenant.id, graph_paused=True):
            return
        if time.monotonic() + pause > deadline:
            return
        time.sleep(pause)
        pause = min(pause * 1.3, 0.1)


def wait_for_job(*, actor: Actor, ticket: UUID) -> JobState:
    tenant = actor.tenant
    _wait_until(tenant, lambda: (job.stage for job in _ticket_rows(tenant, ticket) if _is_awaited(job)), WAIT_SECONDS)
    return read_job(actor=actor, ticket=ticket)


def flush_jobs(*, actor: Actor, timeout: float) -> tuple[dict[str, int], int]:
    """Wait for the tenant's earlier jobs. Returns how many are left in each stage, and how many are dead."""
    jobs = Job.across_tenants.filter(tenant=actor.tenant)
    newest = jobs.filter(status__in=PENDING).aggregate(at=Max("created_at"))["at"]
    earlier = jobs.none()
    if newest:
        # What a worker queues meanwhile has the ticket of the job that it follows from.
        is_sequel = Exists(jobs.filter(ticket=OuterRef("ticket"), created_at__lte=newest))
        earlier = jobs.filter(Q(created_at__lte=newest) | is_sequel, status__in=PENDING)

    def count_left() -> dict[str, int]:
        return dict(earlier.values_list("stage").annotate(Count("id")))

    _wait_until(actor.tenant, count_left, timeout)
    return count_left(), jobs.filter(status=Job.Status.DEAD).count()


def read_stage_stats(*, actor: Actor) -> dict[str, dict[str, Any]]:
    pending = Q(status__in=PENDING)
    with tenant_scope(actor.tenant.id):
        tallies = {tally.stage: tally for tally in StageStats.objects.all()}
        unfinished = Job.objects.filter(status__in=[*PENDING, Job.Status.DEAD]).values("stage")
        backlogs = {
            row["stage"]: row
            for row in unfinished.annotate(
                queued=Count("id", filter=pending),
                dead=Count("id", filter=~pending),
                oldest=Min("created_at", filter=pending),
            )
        }
    stats = {}
    for stage in STAGES:
        tally = tallies.get(stage) or StageStats()
        backlog: Any = backlogs.get(stage, {"queued": 0, "dead": 0, "oldest": None})
        stats[stage] = {
            "processed": tally.processed,
            "failed": tally.failed,
            "retried": tally.retried,
            "fallbacks": tally.fallbacks,
            "dropped": tally.dropped,
            "dead": backlog["dead"],
            "queued": backlog["queued"],
            "oldest_queued_seconds": _age_seconds(backlog["oldest"]),
            "last_run_at": tally.last_run_at,
        }
    return stats


def _age_seconds(since: datetime | None) -> float | None:
    return round(max(0.0, (timezone.now() - since).total_seconds()), 3) if since else None


def count_last_hour(*, actor: Actor) -> dict[str, int]:
    """By stage, how many of its `processed` jobs it finished in the last hour."""
    with tenant_scope(actor.tenant.id):
        return {tally.stage: sum(tally.last_hour.values()) for tally in StageStats.objects.all()}


def revive_jobs(jobs: QuerySet[Job]) -> None:
    jobs.filter(status=Job.Status.DEAD).update(status=Job.Status.QUEUED, tries=0, available_at=Now(), finished_at=None)


def when_jobs_expire(tenant: Tenant) -> Times:
    done = Job.objects.filter(status=Job.Status.DONE)
    settled = done.filter(Q(fallback="") | Q(redone=True))
    return earliest(settled, "finished_at", plus=KEEP_DONE_JOBS) + earliest(done, "finished_at", plus=KEEP_FALLBACKS)


def delete_done_jobs(tenant: Tenant) -> None:
    with tenant_scope(tenant.id):
        old = Job.objects.filter(status=Job.Status.DONE, finished_at__lt=Now() - KEEP_DONE_JOBS)
        old.filter(Q(fallback="") | Q(redone=True) | Q(finished_at__lt=Now() - KEEP_FALLBACKS)).delete()
