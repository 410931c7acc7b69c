"""mem0's search, which can span subjects, made of Shirube's, which reads one."""

from dataclasses import dataclass, field
from datetime import date, datetime
from functools import partial

from django.db.models import Q

from memory.jobs.stages import STAGES
from memory.jobs.waits import Wait
from memory.lib.errors import Invalid
from memory.models import Memory, Subject, Tenant, unexpired
from memory.privacy.intake import scrub_for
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
) -> tuple[Recall, Wait | None]:
    """What it finds, and the wait after which it could find more. Imports are not waited for."""
    tenant = actor.tenant
    with tenant_scope(tenant.id):
        owners = Memory.objects.filter(unexpired(), condition).values("subject")
        subjects = list(Subject.objects.filter(id__in=owners)[: MAX_SUBJECTS + 1])
    if len(subjects) > MAX_SUBJECTS:
        raise Invalid.field("filters", f"This spans more than {MAX_SUBJECTS} users. Narrow it with user_id.")
    scrubbed, filters = scrub_for(tenant, query), Passing(kinds=["memory"], condition=condition)
    now = _read_local_time(asked_on, tenant) if asked_on else None
    search_in = partial(search, actor=actor, query=scrubbed, limit=limit, filters=filters, min_score=min_score, now=now)

    hits, warnings, behind = [], set(), []
    for subject in subjects:
        recall = search_in(user_id=subject.user_id)
        if EMBEDDING_PENDING in recall.warnings:
            behind.append(subject.id)
        for hit in recall.hits:
            hit.source.subject = subject
        hits += recall.hits
        warnings.update(recall.warnings)
    best = sorted(hits, key=lambda hit: -hit.score)[:limit]
    stages = [name for name, stage in STAGES.items() if not stage.graph]
    wait = Wait(tenant.id, stages, EMBEDDING_WAIT_SECONDS, subject_ids=behind) if behind else None
    return Recall(best, sorted(warnings)), wait


def _read_local_time(given: date, tenant: Tenant) -> datetime:
    """A date alone is the end of that day where the tenant is."""
    if isinstance(given, datetime):
        return given.astimezone(tenant.zone)
    return datetime.combine(given, datetime.max.time(), tenant.zone)
