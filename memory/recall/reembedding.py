"""Changing a tenant's embedding model while it goes on searching, and catching up after an outage.

A change has two phases, and `next_embedding_model` is set in both:
1. It differs from `embedding_model`. Passages get its vector beside their old one, and when none lacks it, it becomes
   `embedding_model` too.
2. They are equal. Other vectors are cleared and gaps are filled. Going back to the model in use starts here.

What is left to do is read from the passages and never remembered, so a crash, a merge or an erasure loses nothing.
"""

from collections import defaultdict
from typing import Any
from uuid import UUID

from django.db.models import Count, F, Func, Q, QuerySet
from django.db.models.functions import Coalesce

from memory.jobs.queue import enqueue
from memory.jobs.status import revive_jobs
from memory.lib.due import AT_ONCE, Times, at_once_if
from memory.models import PENDING, Job, Passage, Tenant
from memory.recall.embedders import EmbedderError, display_name, load_embedder
from memory.recall.vectors import holding
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import lock_subject, shared_scope

EMBED = "embed"
# Starts the error of a job that failed through no fault of its own.
OUTAGE = "The embedding model is unavailable."
# Small, because live writes wait for the job in hand and for the queueing of a page.
JOB_SOURCES = 100
PAGE_PASSAGES = 2000
PAGE_SUBJECTS = 50
DEAD_JOBS_SHOWN = 20


def _jobs(tenant_id: UUID, *statuses: str) -> QuerySet[Job]:
    return Job.across_tenants.filter(tenant=tenant_id, stage=EMBED, status__in=statuses)


def start_change(tenant: Tenant, model: str) -> None:
    """Call it in the tenant's scope, with its row locked."""
    if model == tenant.embedding_model and not tenant.next_embedding_model:
        return
    tenant.next_embedding_model = model
    tenant.save(update_fields=["next_embedding_model"])
    revive_jobs(_jobs(tenant.id, Job.Status.DEAD))
    # An empty job, after which a worker queues the real ones.
    enqueue(shared_scope(), [], stages=[EMBED], priority=Job.Priority.BULK)


def continue_change(tenant_id: UUID, subject_id: UUID | None = None) -> None:
    """Once the last page of jobs is done, queue the next, looking from `subject_id` on, or else end the phase."""
    while tenant := Tenant.objects.exclude(next_embedding_model="").filter(id=tenant_id).first():
        if _jobs(tenant_id, *PENDING, Job.Status.DEAD).filter(priority=Job.Priority.BULK).exists():
            return
        if not _queue_page(tenant, subject_id):
            if subject_id is None:
                _end_phase(tenant_id)
            subject_id = None


def _select_unfinished(tenant: Tenant) -> QuerySet[Passage]:
    model = tenant.next_embedding_model
    finished = Q(model=model, next_model="") if model == tenant.embedding_model else holding(model)
    # A source that is waiting in a job is that job's business. Otherwise steady writes would keep a phase from ending.
    waiting = _jobs(tenant.id, *PENDING).annotate(source=Func(F("source_ids"), function="unnest")).values("source")
    passages = Passage.objects.annotate(source=Coalesce("message_id", "memory_id"))
    return passages.exclude(finished).exclude(source__in=waiting, next_model="")


def _queue_page(tenant: Tenant, first_subject: UUID | None) -> bool:
    sources: dict[UUID, list[UUID]] = defaultdict(list)
    with tenant_scope(tenant.id):
        passages = _select_unfinished(tenant).filter(subject__gte=first_subject or UUID(int=0)).order_by("subject_id")
        rows: Any = passages.values_list("subject_id", "source")  # type: ignore[misc]
        for subject_id, source_id in dict.fromkeys(rows[:PAGE_PASSAGES]):
            sources[subject_id].append(source_id)
    for subject_id, ids in list(sources.items())[:PAGE_SUBJECTS]:
        with tenant_scope(tenant.id):
            if subject := lock_subject(subject_id):
                for start in range(0, len(ids), JOB_SOURCES):
                    enqueue(subject, ids[start : start + JOB_SOURCES], stages=[EMBED], priority=Job.Priority.BULK)
    return bool(sources)


def _end_phase(tenant_id: UUID) -> None:
    with tenant_scope(tenant_id):
        tenant = Tenant.objects.select_for_update(no_key=True).filter(id=tenant_id).first()
        if not tenant or not tenant.next_embedding_model or _select_unfinished(tenant).exists():
            return
        if tenant.embedding_model == tenant.next_embedding_model:
            tenant.next_embedding_model = ""
        else:
            tenant.embedding_model = tenant.next_embedding_model
        tenant.save(update_fields=["embedding_model", "next_embedding_model"])


def _select_victims(tenant: Tenant) -> QuerySet[Job]:
    return _jobs(tenant.id, Job.Status.DEAD).filter(error__startswith=OUTAGE)


def when_embedding_stalls(tenant: Tenant) -> Times:
    return [AT_ONCE] if tenant.next_embedding_model else at_once_if(_select_victims(tenant))


def resume_embedding(tenant: Tenant) -> None:
    """The chore: retry the jobs that an outage killed if the model answers again, and pick up a stalled change."""
    victims = _select_victims(tenant)
    if victims.exists():
        try:
            load_embedder(tenant.wanted_embedding_model, patient=False).embed(["ready"])
        except EmbedderError:
            return
        revive_jobs(victims)
    if tenant.next_embedding_model:
        continue_change(tenant.id)


def describe_change(tenant: Tenant) -> dict[str, Any] | None:
    if not tenant.next_embedding_model:
        return None
    with tenant_scope(tenant.id):
        counts = Passage.objects.aggregate(
            done=Count("id", filter=holding(tenant.next_embedding_model)), total=Count("id")
        )
    dead = _jobs(tenant.id, Job.Status.DEAD).order_by("finished_at").values_list("ticket", "error")
    return counts | {
        "searching_with": display_name(tenant.embedding_model),
        "dead_jobs": [{"id": ticket, "error": error} for ticket, error in dead[:DEAD_JOBS_SHOWN]],
    }
