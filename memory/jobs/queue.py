"""Durable work rows: adding, claiming and finishing them.

Invariants:
- A job row commits with the data that it refers to, so an acknowledged write is never lost.
- A worker holds a job under a lease. Effects commit in the transaction that moves the job on, and only while the lease
  is still that worker's, so a replay or a worker that was thought dead changes nothing.
- A try is counted when the job is claimed. A job that kills its worker therefore also dies after MAX_TRIES.
- Within a stage, a subject's jobs run in order. A dead job blocks none.
- The wake-up is sent when the transaction commits: see memory.jobs.notifications.
"""

import uuid
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now

from memory.jobs.backlog import check_backlog
from memory.jobs.claiming import CLAIM
from memory.jobs.fairness import describe_search
from memory.jobs.notifications import notify_on_commit
from memory.jobs.stages import Batch, Prepared, Stage, first_stages
from memory.jobs.tallies import add_to_tally
from memory.lib.disk import is_database_full
from memory.lib.prepared_sql import insert_rows
from memory.models import Job, Subject

MAX_TRIES = 3
WORKER_LOST = "The worker stopped, or hung, while it held this job."


def enqueue(
    subject: Subject,
    source_ids: Sequence[UUID],
    *,
    graph: bool = True,
    stages: Sequence[str] = (),
    priority: int = Job.Priority.LIVE,
    ticket: UUID | None = None,
) -> UUID:
    """Queue work on a locked subject, by default for every chain of stages. Returns the job id that clients see.

    Work for every chain is new content, and raises `TooMany` past the tenant's quota, which rolls the write back. Work
    for named `stages` follows from a deletion or a change of what is stored, and is never refused.
    """
    if not stages:
        check_backlog(subject.tenant_id, priority)
    ticket = ticket or uuid.uuid4()
    stages = stages or [stage.name for stage in first_stages() if graph or not stage.graph]
    work = {"ticket": ticket, "subject": subject, "source_ids": list(source_ids), "priority": priority}
    insert_rows([Job(stage=stage, **work) for stage in stages])
    notify_on_commit(stages)
    return ticket


def enqueue_sequel(batch: Batch, subject: Subject, stage: str, made: Iterable[tuple[UUID, UUID]]) -> None:
    """Queue what a worker made, each as (the source, what was made from it), under the ticket of that source's job.

    Whoever waits for the ticket then waits for this too.
    """
    shares = _share_out(batch.jobs, made)
    insert_rows(
        [
            Job(stage=stage, ticket=job.ticket, subject=subject, source_ids=ids, priority=job.priority)
            for job, ids in shares.items()
        ]
    )
    notify_on_commit([stage])


@dataclass(frozen=True)
class Claim:
    stage: Stage
    lease: UUID
    jobs: list[Job]

    @property
    def tenant_id(self) -> UUID:
        return self.jobs[0].tenant_id

    @property
    def held(self) -> QuerySet[Job]:
        return Job.across_tenants.filter(id__in=[job.id for job in self.jobs], lease=self.lease)


class LeaseLost(Exception):
    pass


def claim_jobs(
    stage: Stage, *, skip_tenants: Collection[UUID] = (), skip_subjects: Collection[UUID] = (), least_age: float = 0
) -> Claim | None:
    """A job that is younger than `least_age` seconds is claimed only along with an older one."""
    if is_database_full():
        return None  # It would use up an attempt, and the room that is kept for deleting.
    search = describe_search(stage, skip_tenants, skip_subjects, least_age)
    limits = {"sources": stage.batch_sources, "max_tries": MAX_TRIES, "lease_seconds": settings.SHIRUBE_LEASE_SECONDS}
    lease = uuid.uuid4()
    while jobs := list(Job.across_tenants.raw(CLAIM, search | limits | {"lease": lease})):
        claim = Claim(stage, lease, jobs)
        if jobs[0].tries < MAX_TRIES:
            return claim
        _bury(claim.held, WORKER_LOST)
    return None


def renew_lease(claim: Claim) -> None:
    with transaction.atomic():
        # Rows that are locked are being finished or erased, and need no more time.
        free = list(claim.held.select_for_update(skip_locked=True).values_list("id", flat=True))
        claim.held.filter(id__in=free).update(available_at=Now() + timedelta(seconds=settings.SHIRUBE_LEASE_SECONDS))


def advance_jobs(claim: Claim, prepared: Prepared) -> int:
    """Call this first in the transaction that stores the stage's effects. Returns how many jobs left the stage."""
    for job, ids in _share_fallbacks(claim, prepared).items():
        fallen = [*job.fallback_ids, *ids]
        claim.held.filter(id=job.id).update(fallback=prepared.fallback, fallback_ids=fallen, redone=False)
    released = {"lease": None, "error": ""}
    queued = released | {"status": Job.Status.QUEUED, "tries": 0, "available_at": Now()}
    done = released | {"status": Job.Status.DONE, "finished_at": Now()}
    staying = sum(
        claim.held.filter(id=job.id).update(left_ids=left, **queued)
        for job, left in _share_out(claim.jobs, ((each, each) for each in prepared.left)).items()
    )
    moved = claim.held.update(left_ids=[], **(queued | {"stage": claim.stage.then} if claim.stage.then else done))
    if staying + moved != len(claim.jobs):
        raise LeaseLost
    if claim.stage.then and moved:
        notify_on_commit([claim.stage.then])
    return moved


def _share_out(jobs: Sequence[Job], items: Iterable[tuple[UUID, UUID]]) -> dict[Job, list[UUID]]:
    """Each item goes to the job of the source before it. The last job has any source that the stage added itself."""
    owners = {source_id: job for job in jobs for source_id in job.waiting_ids}
    shares = defaultdict(list)
    for source_id, item in items:
        shares[owners.get(source_id, jobs[-1])].append(item)
    return shares


def _share_fallbacks(claim: Claim, prepared: Prepared) -> dict[Job, list[UUID]]:
    return _share_out(claim.jobs, ((each, each) for each in prepared.fallback_ids))


def count_processed(claim: Claim, prepared: Prepared, moved: int) -> None:
    """Call this last in that transaction: every worker of the stage needs the tally's row."""
    add_to_tally(
        claim.tenant_id,
        claim.stage.name,
        processed=moved,
        failed=len(claim.jobs) if prepared.failed else 0,
        fallbacks=sum(not job.fallback for job in _share_fallbacks(claim, prepared)),
        dropped=prepared.dropped,
    )


def postpone_jobs(claim: Claim, seconds: float) -> None:
    later = Now() + timedelta(seconds=seconds)
    claim.held.update(status=Job.Status.QUEUED, lease=None, tries=F("tries") - 1, available_at=later)


def fail_jobs(claim: Claim, error: str, *, retry_after: float = 0, final: bool = False) -> None:
    tries = claim.jobs[0].tries + 1
    with transaction.atomic():
        if final or tries >= MAX_TRIES:
            failed = _bury(claim.held, error)
        else:
            pause = timedelta(seconds=max(retry_after, settings.SHIRUBE_BACKOFF_MS / 1000 * 4 ** (tries - 1)))
            failed = claim.held.update(status=Job.Status.QUEUED, lease=None, error=error, available_at=Now() + pause)
        if failed:
            add_to_tally(claim.tenant_id, claim.stage.name, failed=failed)


def _bury(jobs: QuerySet[Job], error: str) -> int:
    return jobs.update(status=Job.Status.DEAD, lease=None, error=error, finished_at=Now())
