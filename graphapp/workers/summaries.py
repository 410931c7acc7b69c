"""The summary that an LLM writes when a session ends. It is a job of the extract stage, whose source is the session.

A summary covers the messages that no earlier one did, and marks them in the transaction that stores it. So a session
can be queued any number of times, and one that starts again gets another summary of only its new part.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from graphapp.extraction.llm.summary import SUMMARY_SCHEMA, build_summary_messages, ground_summary
from graphapp.models import LLM, GraphSettings
from graphapp.workers.asking import Unanswered, asking, start_again_if_changed, write_brief
from graphapp.workers.excerpts import Excerpt
from memory.content.inference import Inferred, save_inferred
from memory.jobs.queue import enqueue
from memory.jobs.stages import Batch, Postponed, Prepared
from memory.lib.categories import Category
from memory.lib.due import Times, earliest
from memory.models import Job, Memory, Message, Session, Subject, Tenant, unexpired
from memory.privacy.intake import scrub_for
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import lock_subject

# Of a longer session, the model reads this many turns from each end.
END_TURNS = 30
SESSIONS_PER_SWEEP = 1000


def _wants_summaries(tenant: Tenant) -> bool:
    return tenant.infer_memories and Category.EVENT not in tenant.skip_categories


def _select_turns(session_id: UUID) -> QuerySet[Message]:
    roles = [Message.Role.USER, Message.Role.ASSISTANT]
    turns = Message.objects.filter(unexpired(), session=session_id, role__in=roles, feeds_graph=True, summarised=False)
    return turns.order_by("created_at", "sequence")


def queue_summary(session: Session, priority: int = Job.Priority.LIVE) -> None:
    """Call it under the subject's lock."""
    if _wants_summaries(session.tenant) and GraphSettings.load().llm_extraction and _select_turns(session.id).exists():
        enqueue(session.subject, [session.id], stages=["extract"], priority=priority)


def watch_sessions(batch: Batch, excerpts: Iterable[Excerpt]) -> None:
    """Only sessions with live turns are summarised when they idle, or turning the LLM on would pay for all history."""
    if _wants_summaries(batch.tenant) and not batch.bulk:
        ids = {source.session_id for excerpt in excerpts for source in excerpt.sources if isinstance(source, Message)}
        Session.objects.filter(id__in=ids, subject=batch.subject_id, summary_due=False).update(summary_due=True)


def when_sessions_idle(tenant: Tenant) -> Times:
    watched = Session.objects.filter(summary_due=True)
    return earliest(watched, "last_active_at", plus=timedelta(hours=tenant.session_idle_hours))


def queue_idle_sessions(tenant: Tenant) -> None:
    with tenant_scope(tenant.id):
        idle_since = timezone.now() - timedelta(hours=tenant.session_idle_hours)
        idle = Session.objects.filter(summary_due=True, last_active_at__lte=idle_since)
        due = list(idle.values_list("id", "subject")[:SESSIONS_PER_SWEEP])
    for session_id, subject_id in due:
        with tenant_scope(tenant.id):
            if lock_subject(subject_id) and idle.filter(id=session_id, subject=subject_id).update(summary_due=False):
                queue_summary(Session.objects.get(id=session_id), Job.Priority.BULK)


def find_ended_sessions(batch: Batch) -> list[UUID]:
    return list(Session.objects.filter(id__in=batch.source_ids).values_list("id", flat=True))


def prepare_summary(batch: Batch, session_id: UUID, graph_settings: GraphSettings) -> Prepared:
    with tenant_scope(batch.tenant.id):
        covered = list(_select_turns(session_id).values_list("id", flat=True))
        shown = list(_select_turns(session_id).filter(id__in={*covered[:END_TURNS], *covered[-END_TURNS:]}))
    if not _wants_summaries(batch.tenant) or not any(message.role == Message.Role.USER for message in shown):
        return Prepared(_store_nothing)
    excerpt, brief = Excerpt(shown, frozenset(), []), write_brief(batch, graph_settings)
    days = excerpt.list_days(batch.tenant.zone)
    try:
        with asking(batch, graph_settings) as ask:
            answer = ask(build_summary_messages(excerpt.turns, days, brief), SUMMARY_SCHEMA)
    except Unanswered as error:
        return Prepared(_store_nothing, fallback=error.cause, fallback_ids=[session_id], failed=error.failed)
    scrub = partial(scrub_for, batch.tenant)
    sentences = ground_summary(excerpt.turns, answer, brief, scrub)
    summary = Inferred(
        Memory.Type.EPISODIC,
        scrub(" ".join(sentences)),
        Category.EVENT,
        event_date=days[-1],
        also_from=[message.id for message in shown],
    )
    # So that its embedding is queued under the ticket of the job that asked for it.
    own = replace(batch, jobs=[job for job in batch.jobs if session_id in job.waiting_ids])
    dropped = answer.malformed + len(answer.memories) - len(sentences)
    return Prepared(partial(_store_summary, own, summary, shown, covered), dropped=dropped)


def _store_nothing(subject: Subject) -> None:
    pass


def _store_summary(
    batch: Batch, summary: Inferred, shown: Sequence[Message], covered: Sequence[UUID], subject: Subject
) -> None:
    start_again_if_changed(shown)
    messages = Message.objects.filter(id__in=covered)
    if messages.filter(summarised=True).exists():
        # Another worker was first: a session can end while the job for its idling runs.
        raise Postponed(0)
    messages.update(summarised=True)
    if summary.content:
        save_inferred(batch, subject, {shown[-1].id: [summary]}, extractor=LLM, once=False)
