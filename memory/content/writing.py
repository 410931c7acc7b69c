"""What the two writers, `messages.store_messages` and `memories.store_memories`, have in common.

Every caller stores text through one of them, so that none can differ from another in these steps:

1. Scrub the whole batch, and categorise memories, before any lock is taken.
2. Leave out what would bring an erased person back, lock the destination, and number the placeholders.
3. Leave out what is already stored.
4. Store and index the rest, with its audit rows and jobs, in the same transaction.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, Generic, Self, TypeVar
from uuid import UUID, uuid4

from django.utils import timezone

from memory.content.destinations import Destination, lock_destination
from memory.content.guards import find_erasure_time, was_erased
from memory.content.new_sources import NewSource
from memory.content.renumbering import drop_foreign_numbers
from memory.jobs.queue import enqueue
from memory.lib.courtesy import giving_way
from memory.lib.prepared_sql import insert_rows
from memory.models import Job, Memory, Message, Subject, Tenant
from memory.privacy.placeholders import number_texts
from memory.privacy.scrubbing import Scrubbed
from memory.recall.indexing import index_sources
from memory.tenancy.actors import Actor
from memory.tenancy.subjects import advance_revision

# How far ahead a client's clock may run before its dates count as being in the future.
CLOCK_SLACK = timedelta(minutes=5)

N = TypeVar("N", bound=NewSource)


def scrub_all(tenant: Tenant, batch: Sequence[NewSource]) -> None:
    seen: dict[str, Scrubbed] = {}
    for new in giving_way(batch):
        new.scrub(tenant, seen)


@dataclass(frozen=True)
class Write(Generic[N]):
    """The part of a batch that may be stored, with its destination locked."""

    actor: Actor
    destination: Destination
    batch: list[N]
    imported: bool
    now: datetime = field(default_factory=timezone.now)
    job_id: UUID = field(default_factory=uuid4)

    @classmethod
    def begin(
        cls, actor: Actor, user_id: str | None, batch: Sequence[N], *, shared: bool, imported: bool
    ) -> Self | None:
        """Call it in the tenant's scope. None if all of the batch is from before its author was erased."""
        erased_at = find_erasure_time(user_id) if imported or any(new.created_at for new in batch) else None
        kept = [new for new in batch if not was_erased(_find_first_date(new), erased_at, imported=imported)]
        if not kept:
            return None
        destination = lock_destination(actor, user_id, shared=shared)
        _number_all(actor.tenant, destination.subject, kept, imported=imported)
        return cls(actor, destination, kept, imported)

    def fill_columns(self, new: N, memory_type: str, *, inferred: bool = False) -> dict[str, Any]:
        """Those that a message and a memory have in common."""
        intake, stored_at = new.scrub(self.actor.tenant), min(new.stored_at or self.now, self.now)
        limits = (new.expires_by, self.actor.tenant.default_expiry(memory_type, self.now, inferred=inferred))
        return {
            "subject": self.destination.subject,
            "contributor": self.destination.contributor,
            "content": intake.content,
            "agent_id": intake.agent_id,
            "metadata": intake.metadata,
            "created_at": new.created_at or stored_at,
            "stored_at": stored_at,
            "expires_at": min(filter(None, limits), default=None),
            "feeds_graph": new.feeds_graph,
        }

    def queue(self, changed: Sequence[tuple[N, Message | Memory]]) -> None:
        """Queue the embedding of these, and the extraction of those that need it."""
        priority = Job.Priority.BULK if self.imported else Job.Priority.LIVE
        for graph in (True, False):
            if ids := [row.id for new, row in changed if graph == (row.feeds_graph and not new.has_assertions)]:
                enqueue(self.destination.subject, ids, graph=graph, priority=priority, ticket=self.job_id)


def _number_all(tenant: Tenant, subject: Subject, batch: Sequence[NewSource], *, imported: bool) -> None:
    waiting = [new for new in batch if not new.is_numbered]
    texts = [new.scrub(tenant).content for new in waiting]
    marks = next((new.marks for new in waiting), {})
    if imported:
        texts = drop_foreign_numbers(subject, texts)
    texts = number_texts(tenant, subject, texts, marks)
    for new, text in zip(waiting, texts, strict=True):
        new.rewrite(tenant, text)


def _find_first_date(new: NewSource) -> datetime | None:
    """A date in the future says nothing of whether it was said before an erasure."""
    latest = timezone.now() + CLOCK_SLACK
    return min((date for date in new.list_dates() if date and date <= latest), default=None)


def add_sources(subject: Subject, sources: Sequence[Message] | Sequence[Memory], *, active: bool = True) -> None:
    """Number, store and index new rows of a locked subject."""
    if not sources:
        return
    for sequence, source in enumerate(sources, subject.revision + 1):
        source.sequence = sequence
    insert_rows(sources)
    advance_revision(subject, by=len(sources), active=active)
    index_sources(subject, sources)
