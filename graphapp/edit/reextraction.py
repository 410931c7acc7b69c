"""Queueing stored text to be read again: after a fallback, a change of extractor or types, or a reset."""

import uuid
from uuid import UUID

from django.db.models import QuerySet

from memory.jobs.queue import enqueue
from memory.lib.errors import Invalid, NotFound, found
from memory.models import Job, Memory, Message, Subject, unexpired
from memory.privacy.audit import Action, record
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import find_scope, lock_subject

SOURCES_PER_JOB = 200


def reextract(
    *,
    actor: Actor,
    job_id: UUID | None = None,
    user_id: str | None = None,
    scope: str = "user",
    fallbacks_only: bool = False,
) -> tuple[UUID | None, int]:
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
            jobs = (Job.objects.all() if jobs is None else jobs).filter(redone=False).exclude(fallback="")
        if jobs is not None:
            subjects = subjects.filter(id__in=jobs.values("subject"))
        subject_ids = list(subjects.values_list("id", flat=True))
        details = {"job_id": ticket, "of_job": job_id, "fallbacks_only": fallbacks_only, "subjects": len(subject_ids)}
        record(actor, Action.GRAPH_REEXTRACTED, only, **details)
    sources = 0
    # A transaction for each subject, so that nobody's writes wait for the whole tenant.
    for subject_id in subject_ids:
        with tenant_scope(actor.tenant.id):
            if subject := lock_subject(subject_id):
                sources += _queue_sources(subject, jobs, ticket)
    return ticket if sources else None, sources


def _queue_sources(subject: Subject, jobs: QuerySet[Job] | None, ticket: UUID) -> int:
    messages = Message.objects.filter(unexpired(), subject=subject, feeds_graph=True, role=Message.Role.USER)
    memories = Memory.objects.filter(unexpired(), subject=subject, feeds_graph=True)
    theirs = (Job.objects.all() if jobs is None else jobs).filter(subject=subject)
    if jobs is not None:
        wanted = {source_id for ids in theirs.values_list("source_ids", flat=True) for source_id in ids}
        messages, memories = messages.filter(id__in=wanted), memories.filter(id__in=wanted)
    theirs.exclude(fallback="").update(redone=True)
    ids = [
        source_id
        for rows in (messages, memories)
        for source_id in rows.order_by("created_at", "sequence").values_list("id", flat=True)
    ]
    for start in range(0, len(ids), SOURCES_PER_JOB):
        part = ids[start : start + SOURCES_PER_JOB]
        enqueue(subject, part, stages=["extract"], priority=Job.Priority.BULK, ticket=ticket)
    return len(ids)
