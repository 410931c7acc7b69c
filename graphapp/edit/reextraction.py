"""Queueing stored text to be read again: after a fallback, a change of extractor or types, or a reset."""

import uuid
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Exists, F, Func, OuterRef, Q, QuerySet

from memory.jobs.queue import enqueue
from memory.lib.causes import TOO_LONG
from memory.lib.errors import Invalid, NotFound, found
from memory.models import Job, Memory, Message, Session, Subject, unexpired
from memory.privacy.audit import Action, record
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import find_scope, lock_subject

SOURCES_PER_JOB = 200
TO_REDO = Q(redone=False) & ~Q(fallback="") & ~Q(fallback__startswith=TOO_LONG)


class Amount(NamedTuple):
    messages: int = 0
    memories: int = 0
    summaries: int = 0

    @property
    def total(self) -> int:
        return sum(self)


def reextract(
    *,
    actor: Actor,
    job_id: UUID | None = None,
    user_id: str | None = None,
    scope: str = "user",
    fallbacks_only: bool = False,
) -> tuple[UUID | None, Amount]:
    """The filters narrow each other. Returns one job id for all of the work, and how many sources it covers."""
    if scope == "user" and not (job_id or user_id or fallbacks_only):
        raise Invalid('Give a job_id, a user_id, fallbacks_only, or the scope "shared" or "all".')
    if scope != "user" and user_id:
        raise Invalid.field("user_id", f'Leave this out with the scope "{scope}".')
    ticket = uuid.uuid4()
    with tenant_scope(actor.tenant.id):
        subjects, jobs, only = Subject.objects.all(), None, None
        if user_id or scope == "shared":
            only = found(find_scope(user_id, shared=scope == "shared"), "subject")
            subjects = subjects.filter(id=only.id)
        if job_id:
            jobs = Job.objects.filter(ticket=job_id)
            if not jobs.exists():
                raise NotFound("job")
        if fallbacks_only:
            jobs = (Job.objects.all() if jobs is None else jobs).filter(TO_REDO)
        if jobs is not None:
            subjects = subjects.filter(id__in=jobs.values("subject"))
        subject_ids = list(subjects.values_list("id", flat=True))
        details = {"job_id": ticket, "of_job": job_id, "fallbacks_only": fallbacks_only, "subjects": len(subject_ids)}
        record(actor, Action.GRAPH_REEXTRACTED, only, **details)
    amounts = [Amount()]
    # A transaction for each subject, so that nobody's writes wait for the whole tenant.
    for subject_id in subject_ids:
        with tenant_scope(actor.tenant.id):
            if subject := lock_subject(subject_id):
                amounts.append(_queue_sources(subject, jobs, ticket, fallbacks_only))
    amount = Amount(*map(sum, zip(*amounts, strict=True)))
    return ticket if amount.total else None, amount


def select_fallen(jobs: QuerySet[Job]) -> list[QuerySet[Any]]:
    """What these jobs fell back on, as far as it is still there to be read, in the order of `Amount`."""
    ids = _unnest(jobs, "fallback_ids")
    messages, memories = _select_readable()
    unsummarised = Session.objects.filter(Exists(messages.filter(session=OuterRef("id"), summarised=False)))
    return [rows.filter(id__in=ids) for rows in (messages, memories, unsummarised)]


def _select_readable() -> list[QuerySet[Any]]:
    messages = Message.objects.filter(unexpired(), feeds_graph=True, role=Message.Role.USER)
    memories = Memory.objects.filter(unexpired(), feeds_graph=True)
    return [rows.order_by("created_at", "sequence") for rows in (messages, memories)]


def _unnest(jobs: QuerySet[Job], column: str) -> QuerySet[Any, Any]:
    return jobs.annotate(source=Func(F(column), function="unnest")).values("source")


def _queue_sources(subject: Subject, jobs: QuerySet[Job] | None, ticket: UUID, fallbacks_only: bool) -> Amount:
    theirs = (Job.objects.all() if jobs is None else jobs).filter(subject=subject)
    fallen = theirs.filter(redone=False).exclude(fallback="")
    *texts, sessions = select_fallen(fallen)
    if not fallbacks_only:
        wanted = Q() if jobs is None else Q(id__in=_unnest(theirs, "source_ids"))
        texts = [rows.filter(wanted) for rows in _select_readable()]
    kinds = [list(rows.filter(subject=subject).values_list("id", flat=True)) for rows in (*texts, sessions)]
    fallen.update(redone=True, redone_by=ticket)
    ids = [source_id for kind in kinds for source_id in kind]
    for start in range(0, len(ids), SOURCES_PER_JOB):
        part = ids[start : start + SOURCES_PER_JOB]
        enqueue(subject, part, stages=["extract"], priority=Job.Priority.BULK, ticket=ticket)
    return Amount(*map(len, kinds))
