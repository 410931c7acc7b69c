"""mem0's search, which can span subjects, made of Shirube's, which reads one."""

import time
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import partial
from uuid import UUID

from django.db.models import Q

from memory.jobs.stages import STAGES
from memory.lib.errors import Invalid
from memory.models import PENDING, Job, Memory, Subject, Tenant, unexpired
from memory.privacy.intake import scrub_for
from memory.recall.access_counts import count_accesses
from memory.recall.search import EMBEDDING_PENDING, Filters, Recall, search
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope

MAX_SUBJECTS = 50
# mem0's users search straight after an add. Past this wait the answer goes by keywords, and says so.
EMBEDDING_WAIT_SECONDS = 3.0


@dataclass(frozen=True)
class Passing(Filters):
    condition: Q = field(default_factory=Q)

    def as_condition(self) -> Q:
        # By id, because search applies it to messages too, which lack some of the columns that it may name.
        return Q(id__in=Memory.objects.filter(self.condition).values("id"))


def search_memories(
    *, actor: Actor, query: str, condition: Q, limit: int, min_score: float | None, asked_on: date | None
) -> Recall:
    tenant, deadline = actor.tenant, time.monotonic() + EMBEDDING_WAIT_SECONDS
    with tenant_scope(tenant.id):
        owners = Memory.objects.filter(unexpired(), condition).values("subject")
        subjects = list(Subject.objects.filter(id__in=owners)[: MAX_SUBJECTS + 1])
    if len(subjects) > MAX_SUBJECTS:
        raise Invalid.field("filters", f"This spans more than {MAX_SUBJECTS} users. Narrow it with user_id.")
    scrubbed, filters = scrub_for(tenant, query), Passing(kinds=["memory"], condition=condition)
    now = _read_local_time(asked_on, tenant) if asked_on else None
    search_in = partial(search, actor=actor, query=scrubbed, limit=limit, filters=filters, min_score=min_score, now=now)

    hits, warnings = [], set()
    for subject in subjects:
        recall = search_in(user_id=subject.user_id)
        if EMBEDDING_PENDING in recall.warnings and _await_embedding(tenant.id, subject, deadline):
            recall = search_in(user_id=subject.user_id)
        for hit in recall.hits:
            hit.source.subject = subject
        hits += recall.hits
        warnings.update(recall.warnings)
    best = sorted(hits, key=lambda hit: -hit.score)[:limit]
    count_accesses(hit.source for hit in best)
    return Recall(best, sorted(warnings))


def _read_local_time(given: date, tenant: Tenant) -> datetime:
    """A date alone is the end of that day where the tenant is."""
    if isinstance(given, datetime):
        return given.astimezone(tenant.zone)
    return datetime.combine(given, datetime.max.time(), tenant.zone)


def _await_embedding(tenant_id: UUID, subject: Subject, deadline: float) -> bool:
    """Whether the subject's live writes were embedded in time. Imports are not waited for."""
    stages = [name for name, stage in STAGES.items() if not stage.graph]
    jobs = Job.across_tenants.filter(tenant=tenant_id, subject=subject, stage__in=stages, status__in=PENDING)
    while jobs.filter(priority=Job.Priority.LIVE).exists():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True
