"""Giving dead jobs three more attempts, at an operator's request."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import Exists, Func, OuterRef, Q

from memory.jobs.stages import first_stages
from memory.jobs.status import revive_jobs
from memory.lib.errors import NotFound
from memory.models import Job, Memory, Message, Session, unexpired
from memory.privacy.audit import Action, record
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope


@dataclass(frozen=True)
class Retried:
    jobs: int
    # Those of them whose sources have all been deleted, or have expired. They end without reading anything.
    emptied: int
    stages: set[str]


def retry_jobs(*, actor: Actor, ticket: UUID | None = None) -> Retried:
    """The ticket's dead jobs, or with none, all of the tenant's."""
    with tenant_scope(actor.tenant.id):
        jobs = Job.objects.filter(ticket=ticket) if ticket else Job.objects.all()
        if ticket and not jobs.exists():
            raise NotFound("job")
        dead = jobs.filter(status=Job.Status.DEAD)
        # Locked, so that of two people who retry at once, only one is told that they did.
        stages = list(dead.select_for_update().order_by("id").values_list("stage", flat=True))
        emptied = dead.filter(_has_lost_its_sources()).count()
        if stages:
            revive_jobs(dead)
            record(actor, Action.JOBS_RETRIED, jobs=len(stages), **({"job_id": ticket} if ticket else {}))
    return Retried(len(stages), emptied, set(stages))


def _has_lost_its_sources() -> Q:
    """The later stages of a chain work on the subject as a whole, and so does a job that never had a source."""
    lost = Q(stage__in=[stage.name for stage in first_stages()]) & ~Q(source_ids=[])
    ids = Func(OuterRef("source_ids"), template="SELECT unnest(%(expressions)s)")
    for rows in (Message.objects.filter(unexpired()), Memory.objects.filter(unexpired()), Session.objects.all()):
        lost &= ~Q(Exists(rows.filter(id__in=ids)))
    return lost
