import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from uuid import UUID

from django.utils import timezone

from memory.jobs.queue import enqueue
from memory.models import Memory, Message, Subject
from memory.privacy.intake import record_scrubbing, take_in
from memory.recall.indexing import index_sources
from memory.retention import default_expiry
from memory.sessions import open_session
from memory.subjects import advance_revision, lock_destination
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope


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
    job_id: UUID
    session_id: str
    messages: list[Message]
    author: Subject


def store_messages(
    *,
    actor: Actor,
    user_id: str | None,
    messages: Sequence[NewMessage],
    session_id: str | None = None,
    agent_id: str = "",
    shared: bool = False,
    feed_graph: bool = True,
) -> StoredMessages:
    """Scrub, store and queue some turns of one session. With no `session_id` they start a new one."""
    tenant = actor.tenant
    intakes = [
        take_in(tenant, new.content, name=new.name, agent_id=agent_id, metadata=new.metadata) for new in messages
    ]
    session_id = session_id or str(uuid.uuid4())
    with tenant_scope(tenant.id):
        destination = lock_destination(actor, user_id, shared=shared)
        subject, now = destination.subject, timezone.now()
        session = open_session(tenant, destination, session_id, now)
        rows = Message.objects.bulk_create(
            Message(
                subject=subject,
                contributor=destination.contributor,
                session=session,
                role=new.role,
                name=intake.name,
                content=intake.content,
                agent_id=intake.agent_id,
                metadata=intake.metadata,
                created_at=new.created_at or now,
                sequence=sequence,
                stored_at=now,
                expires_at=default_expiry(tenant, Memory.Type.EPISODIC, now),
                feeds_graph=feed_graph,
            )
            for sequence, (new, intake) in enumerate(zip(messages, intakes, strict=True), subject.revision + 1)
        )
        advance_revision(subject, by=len(rows), active=True)
        index_sources(subject, rows)
        ids = [row.id for row in rows]
        record_scrubbing(actor, destination.author, "message", zip(ids, intakes, strict=True))
        return StoredMessages(enqueue(subject, ids, graph=feed_graph), session_id, rows, destination.author)
