"""What clients and operators can ask of the queue: how a job stands, what to wait for, and counts."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db.models import Count, Exists, Max, Min, OuterRef, Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from memory.jobs.stages import STAGES
from memory.jobs.waits import WAIT_SECONDS, Wait
from memory.lib.due import Times, earliest
from memory.lib.errors import NotFound
from memory.models import PENDING, Job, StageStats, Tenant
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope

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
    # Jobs have no row-level security, so this needs no transaction.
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


def plan_job_wait(*, actor: Actor, ticket: UUID) -> Wait:
    return Wait(actor.tenant.id, [name for name, stage in STAGES.items() if stage.awaited], WAIT_SECONDS, ticket=ticket)


def plan_flush(*, actor: Actor, timeout: float) -> Wait:
    """A wait for all of the tenant's earlier jobs."""
    newest = Job.across_tenants.filter(tenant=actor.tenant, status__in=PENDING).aggregate(at=Max("created_at"))["at"]
    return Wait(actor.tenant.id, list(STAGES), timeout if newest else 0, until=newest)


def count_unflushed(flush: Wait) -> tuple[dict[str, int], int]:
    """How many of its jobs are left in each stage, and how many of the tenant's are dead."""
    jobs = Job.across_tenants.filter(tenant=flush.tenant_id)
    earlier = jobs.none()
    if flush.until:
        # What a worker queues meanwhile has the ticket of the job that it follows from.
        is_sequel = Exists(jobs.filter(ticket=OuterRef("ticket"), created_at__lte=flush.until))
        earlier = jobs.filter(Q(created_at__lte=flush.until) | is_sequel, status__in=PENDING)
    return dict(earlier.values_list("stage").annotate(Count("id"))), jobs.filter(status=Job.Status.DEAD).count()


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
