import json
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from django.utils import timezone

from memory.content.destinations import lock_destination
from memory.content.guards import find_erasure_time, was_erased
from memory.content.retention import default_expiry
from memory.jobs.queue import enqueue
from memory.lib.errors import Conflict, Invalid, found
from memory.models import Endorsement, Job, Memory, Passage, Subject, unexpired
from memory.privacy.intake import record_scrubbing, take_in
from memory.recall.indexing import index_sources, reindex_memory
from memory.tenancy.actors import Actor
from memory.tenancy.datakey import keyed_hash
from memory.tenancy.scope import current_tenant_id, tenant_scope
from memory.tenancy.subjects import advance_revision


@dataclass(frozen=True)
class SavedMemory:
    memory: Memory
    created: bool
    job_id: UUID | None
    author: Subject


def _has_later_twin(memory: Memory) -> bool:
    """Whether a later memory has the same keywords, as "is not allowed" has those of "is allowed"."""
    terms = Passage.objects.filter(memory=memory).values("terms")
    others = Passage.objects.filter(subject=memory.subject_id, memory__isnull=False).exclude(memory=memory)
    return others.filter(terms__in=terms, said_at__gt=memory.said_at).exists()


_replacement_tests: list[Callable[[Memory], bool]] = [_has_later_twin]


def register_replacement_test(is_replaced: Callable[[Memory], bool]) -> None:
    _replacement_tests.append(is_replaced)


def fingerprint_memory(memory: Memory) -> str:
    """Only the same words are a repeat: a changed number or a "not" is new, and so is another day's event."""
    words = unicodedata.normalize("NFC", memory.content).split()
    day = memory.created_at.astimezone(UTC).date().isoformat() if memory.type == Memory.Type.EPISODIC else ""
    return keyed_hash(current_tenant_id(), "memory", json.dumps([memory.type, memory.agent_id, day, words]))


def find_repeat(memory: Memory) -> Memory | None:
    same = Memory.objects.filter(subject=memory.subject_id, fingerprint=memory.fingerprint).exclude(id=memory.id)
    repeat = same.first()
    if repeat and repeat.expires_at and repeat.expires_at <= timezone.now():
        # It has expired, but the sweep has not been here yet. It steps aside.
        same.update(fingerprint=str(repeat.id))
        return None
    return repeat


def check_expiry(expires_at: datetime | None) -> None:
    if expires_at and expires_at <= timezone.now():
        raise Invalid.field("expires_at", "This is in the past.")


def find_memory(memory_id: UUID) -> Memory:
    return found(Memory.objects.filter(unexpired(), id=memory_id).first(), "memory")


def save_memory(
    *,
    actor: Actor,
    user_id: str | None,
    content: str,
    type: str = Memory.Type.LONG_TERM,
    agent_id: str = "",
    metadata: dict[str, Any] | None = None,
    created_at: datetime | None = None,
    expires_at: datetime | None = None,
    shared: bool = False,
    imported: bool = False,
) -> SavedMemory:
    """Scrub, store and queue one statement. An exact repeat gives the existing memory."""
    tenant = actor.tenant
    check_expiry(expires_at)
    intake = take_in(tenant, content, agent_id=agent_id, metadata=metadata)
    with tenant_scope(tenant.id):
        if (imported or created_at) and was_erased(created_at, find_erasure_time(user_id), imported=imported):
            raise Conflict("This subject was erased, and this memory is not from after that.", code="subject_erased")
        destination = lock_destination(actor, user_id, shared=shared)
        subject, now = destination.subject, timezone.now()
        memory = Memory(
            subject=subject,
            contributor=destination.contributor,
            type=type,
            content=intake.content,
            agent_id=intake.agent_id,
            metadata=intake.metadata,
            created_at=created_at or now,
            sequence=subject.revision + 1,
            stored_at=now,
            expires_at=expires_at or default_expiry(tenant, type, now),
        )
        memory.fingerprint = fingerprint_memory(memory)
        existing = find_repeat(memory)
        record_scrubbing(actor, destination.author, "memory", [((existing or memory).id, intake)])
        if existing:
            job_id = settle_repeat(existing, memory, imported=imported)
            return SavedMemory(existing, False, job_id, destination.author)
        memory.save(force_insert=True)
        advance_revision(subject, active=True)
        index_sources(subject, [memory])
        priority = Job.Priority.BULK if imported else Job.Priority.LIVE
        return SavedMemory(memory, True, enqueue(subject, [memory.id], priority=priority), destination.author)


def settle_repeat(existing: Memory, repeat: Memory, *, imported: bool) -> UUID | None:
    """What saving a memory again does to the one that is there. Returns a job if it did anything."""
    priority = Job.Priority.BULK if imported else Job.Priority.LIVE
    if existing.extractor:
        return _adopt(existing, repeat, priority)
    return _endorse(existing, repeat, priority) or (None if imported else _reaffirm(existing, repeat))


def _adopt(inferred: Memory, stated: Memory, priority: int) -> UUID:
    """A client has stated what was only inferred. It is theirs now, and no longer rests on a message."""
    fields = [
        "extractor",
        "feeds_graph",
        "contributor",
        "metadata",
        "created_at",
        "sequence",
        "stored_at",
        "expires_at",
    ]
    for name in fields:
        setattr(inferred, name, getattr(stated, name))
    inferred.save(update_fields=fields)
    advance_revision(stated.subject, purge=True, active=True)
    reindex_memory(stated.subject, inferred)
    return enqueue(stated.subject, [inferred.id], priority=priority)


def _endorse(existing: Memory, repeat: Memory, priority: int) -> UUID | None:
    """If someone else repeats a shared memory, its facts now rest on their word too."""
    if repeat.contributor_id == existing.contributor_id:
        return None
    _, created = Endorsement.objects.get_or_create(
        memory=existing,
        contributor=repeat.contributor,
        defaults={"metadata": repeat.metadata, "created_at": repeat.stored_at},
    )
    return enqueue(repeat.subject, [existing.id], priority=priority) if created else None


def _reaffirm(existing: Memory, repeat: Memory) -> UUID | None:
    """Saving again what something else had replaced makes it the latest word. Any other repeat changes nothing."""
    if existing.type == Memory.Type.EPISODIC or repeat.said_at <= existing.said_at:
        return None
    if not any(is_replaced(existing) for is_replaced in _replacement_tests):
        return None
    advance_revision(repeat.subject, purge=True, active=True)
    existing.restated_at, existing.sequence = repeat.said_at, repeat.subject.revision
    existing.save(update_fields=["restated_at", "sequence"])
    reindex_memory(repeat.subject, existing)
    return enqueue(repeat.subject, [existing.id])
