import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from uuid import UUID

from django.utils import timezone

from memory.content.destinations import lock_destination
from memory.content.guards import find_erasure_time, was_erased
from memory.content.retention import default_expiry
from memory.content.sessions import open_session
from memory.jobs.queue import enqueue
from memory.lib.courtesy import giving_way
from memory.lib.prepared_sql import insert_rows
from memory.models import Job, Memory, Message, Subject
from memory.privacy.intake import record_scrubbing, take_in
from memory.privacy.scrubbing import Scrubbed
from memory.recall.indexing import index_sources
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import advance_revision


@dataclass(frozen=True, repr=False)
class NewMessage:
    """A turn as the client sent it, not yet scrubbed."""

    role: str
    content: str
    name: str = ""
    created_at: datetime | None = None
    metadata: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class StoredMessages:
    """One entry for each message that was sent: None where it was skipped, because its author has since been erased."""

    messages: list[Message | None]
    session_id: str
    job_id: UUID | None = None
    author: Subject | None = None


def store_messages(
    *,
    actor: Actor,
    user_id: str | None,
    messages: Sequence[NewMessage],
    session_id: str | None = None,
    agent_id: str = "",
    shared: bool = False,
    feed_graph: bool = True,
    imported: bool = False,
) -> StoredMessages:
    """Scrub, store and queue some turns of one session. With no `session_id` they start a new one."""
    tenant = actor.tenant
    seen: dict[str, Scrubbed] = {}
    intakes = [
        take_in(tenant, new.content, name=new.name, agent_id=agent_id, metadata=new.metadata, seen=seen)
        for new in giving_way(messages)
    ]
    session_id = session_id or str(uuid.uuid4())
    with tenant_scope(tenant.id):
        erased_at = find_erasure_time(user_id) if imported or any(new.created_at for new in messages) else None
        kept = [at for at, new in enumerate(messages) if not was_erased(new.created_at, erased_at, imported=imported)]
        if not kept:
            return StoredMessages([None] * len(messages), session_id)
        destination = lock_destination(actor, user_id, shared=shared)
        subject, now = destination.subject, timezone.now()
        session = open_session(tenant, destination, session_id, now)
        rows = {
            at: Message(
                subject=subject,
                contributor=destination.contributor,
                session=session,
                role=messages[at].role,
                name=intakes[at].name,
                content=intakes[at].content,
                agent_id=intakes[at].agent_id,
                metadata=intakes[at].metadata,
                created_at=messages[at].created_at or now,
                sequence=sequence,
                stored_at=now,
                expires_at=default_expiry(tenant, Memory.Type.EPISODIC, now),
                feeds_graph=feed_graph,
            )
            for sequence, at in enumerate(giving_way(kept), subject.revision + 1)
        }
        stored = list(rows.values())
        insert_rows(stored)
        advance_revision(subject, by=len(stored), active=True)
        index_sources(subject, stored)
        record_scrubbing(actor, destination.author, "message", ((row.id, intakes[at]) for at, row in rows.items()))
        priority = Job.Priority.BULK if imported else Job.Priority.LIVE
        job_id = enqueue(subject, [row.id for row in stored], graph=feed_graph, priority=priority)
    return StoredMessages([rows.get(at) for at in range(len(messages))], session_id, job_id, destination.author)
