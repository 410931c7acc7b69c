"""The one writer of memories. `writing` lists its steps."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.utils import timezone

from memory.content.lineage import draft_inferences
from memory.content.new_sources import NewMemory
from memory.content.repeats import Repeats, fingerprint_memory, hash_gist, read_words
from memory.content.replacement import Replacements
from memory.content.versions import keep_version
from memory.content.writing import Write, add_sources, scrub_all
from memory.lib.errors import Conflict, Invalid, found
from memory.models import Endorsement, Inference, Memory, Message, Passage, Subject, Tenant, unexpired
from memory.privacy.intake import record_scrubbing
from memory.reading.categories import categorise
from memory.recall.event_dates import find_event_date
from memory.recall.indexing import index_sources
from memory.recall.removals import remove_passages
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope


@dataclass(frozen=True)
class SavedMemory:
    # The new row if it was `created`, or else the one that it repeats.
    memory: Memory
    created: bool
    # One for the whole batch. None for a repeat that changed nothing.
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


def check_expiry(expires_at: datetime | None) -> None:
    if expires_at and expires_at <= timezone.now():
        raise Invalid.field("expires_at", "This is in the past.")


def find_memory(memory_id: UUID) -> Memory:
    return found(Memory.objects.filter(unexpired(), id=memory_id).first(), "memory")


def prepare_memories(tenant: Tenant, memories: Sequence[NewMemory]) -> None:
    """The slow part of a write. Only the first call does anything."""
    scrub_all(tenant, memories)
    if waiting := [new for new in memories if not new.category]:
        for new, category in zip(waiting, categorise([new.scrub(tenant).content for new in waiting]), strict=True):
            new.category = category


def store_memories(
    *, actor: Actor, user_id: str | None, memories: Sequence[NewMemory], shared: bool = False, imported: bool = False
) -> list[SavedMemory | None]:
    """One for each that was sent: None if its author has since been erased."""
    tenant = actor.tenant
    prepare_memories(tenant, memories)
    with tenant_scope(tenant.id):
        write = Write.begin(actor, user_id, memories, shared=shared, imported=imported)
        if write is None:
            return [None] * len(memories)
        subject, author = write.destination.subject, write.destination.author
        drafts = {new: _draft_memory(write, new) for new in write.batch}
        repeats, saved = Repeats(subject, drafts, imported=imported), {}
        replacements = Replacements(subject)
        for new, draft in drafts.items():
            if existing := repeats.find(new, draft):
                changed = _settle_repeat(existing, draft, replacements, imported=imported)
                saved[new] = SavedMemory(existing, False, write.job_id if changed else None, author)
            else:
                repeats.add(draft)
                saved[new] = SavedMemory(draft, True, write.job_id, author)
        created = {new: each.memory for new, each in saved.items() if each.created}
        add_sources(subject, list(created.values()))
        _link_inferred(subject, created)
        for new, each in saved.items():
            replacements.replace_for_caller(each.memory, new.replaces)
        # Importing a file again leaves no trace.
        audited = ((each.memory.id, new.scrub(tenant)) for new, each in saved.items() if each.job_id or not imported)
        record_scrubbing(actor, author, "memory", audited)
        write.queue([(new, each.memory) for new, each in saved.items() if each.job_id])
    return [saved.get(new) for new in memories]


def save_memories(
    *, actor: Actor, user_id: str | None, memories: Sequence[NewMemory], shared: bool = False, imported: bool = False
) -> list[SavedMemory]:
    """`store_memories` for a caller who waits for an answer: it stores all, or raises and stores none."""
    for new in memories:
        check_expiry(new.expires_at)
    prepare_memories(actor.tenant, memories)
    with tenant_scope(actor.tenant.id):
        saved = store_memories(actor=actor, user_id=user_id, memories=memories, shared=shared, imported=imported)
        if None in saved:
            raise Conflict("This subject was erased, and this memory is not from after that.", code="subject_erased")
    return list(filter(None, saved))


def save_memory(
    *, actor: Actor, user_id: str | None, shared: bool = False, imported: bool = False, **fields: Any
) -> SavedMemory:
    """A batch of one. `fields` are those of `NewMemory`."""
    batch = [NewMemory(**fields)]
    return save_memories(actor=actor, user_id=user_id, memories=batch, shared=shared, imported=imported)[0]


def _draft_memory(write: Write[NewMemory], new: NewMemory) -> Memory:
    memory = Memory(
        type=new.type,
        category=new.category,
        pinned=new.pinned,
        extractor=new.extractor,
        updated_at=new.updated_at,
        restated_at=new.restated_at and min(new.restated_at, write.now),
        access_count=new.access_count,
        document_id=new.document_id,
        position=new.position,
        **write.fill_columns(new, new.type, inferred=bool(new.extractor)),
    )
    memory.expires_at = new.expires_at or memory.expires_at
    memory.feeds_graph &= not memory.extractor
    said_at = memory.created_at.astimezone(write.actor.tenant.zone)
    memory.event_date = find_event_date(memory.content, said_at) if new.event_date is ... else new.event_date
    memory.fingerprint, memory.gist = fingerprint_memory(memory), hash_gist(memory)
    return memory


def _link_inferred(subject: Subject, created: Mapping[NewMemory, Memory]) -> None:
    """An inferred memory goes when the messages that it rests on are deleted."""
    wanted = [(memory, bundle) for new, memory in created.items() if memory.extractor for bundle in new.bundles]
    messages = Message.objects.filter(subject=subject).in_bulk([each for _, bundle in wanted for each in bundle])
    Inference.objects.bulk_create(
        row
        for memory, bundle in wanted
        for row in draft_inferences(memory, [messages[each] for each in bundle if each in messages], memory.gist)
    )


def _settle_repeat(existing: Memory, repeat: Memory, replacements: Replacements, *, imported: bool) -> bool:
    """What saving a memory again does to the one that is there. Returns whether it must be read again."""
    if existing._state.adding or repeat.extractor or read_words(existing) != read_words(repeat):
        return False
    if repeat.pinned and not imported:
        existing.pinned = True
        existing.save(update_fields=["pinned"])
    revived = not imported and bool(existing.replaced_by_id) and replacements.revive(existing.id, repeat.said_at)
    if revived:
        existing.replaced_by = None
    if existing.extractor:
        _adopt(existing, repeat)
        return True
    endorsed = _endorse(existing, repeat)
    restated = revived or (not imported and not endorsed and _was_overtaken(existing, repeat))
    if restated:
        restate_memory(repeat.subject, existing, repeat.said_at)
    return endorsed or restated


def _adopt(inferred: Memory, stated: Memory) -> None:
    """A client has stated what was only inferred. It is theirs now, and no longer rests on a message."""
    if inferred.contributor_id != stated.contributor_id:
        keep_version(inferred)
    fields = ["extractor", "feeds_graph", "contributor", "metadata", "category", "event_date", "gist"]
    fields += ["created_at", "restated_at", "stored_at", "expires_at"]
    for name in fields:
        setattr(inferred, name, getattr(stated, name))
    renumber_memory(stated.subject, inferred, fields)


def _endorse(existing: Memory, repeat: Memory) -> bool:
    """If someone else repeats a shared memory, its facts now rest on their word too."""
    if repeat.contributor_id == existing.contributor_id:
        return False
    _, created = Endorsement.objects.get_or_create(
        memory=existing,
        contributor=repeat.contributor,
        defaults={"metadata": repeat.metadata, "created_at": repeat.stored_at},
    )
    return created


def _was_overtaken(existing: Memory, repeat: Memory) -> bool:
    """Whether something contradicted it before it was said again, though no link says so."""
    if existing.type == Memory.Type.EPISODIC or repeat.said_at <= existing.said_at:
        return False
    return any(is_replaced(existing) for is_replaced in _replacement_tests)


def restate_memory(subject: Subject, memory: Memory, said_at: datetime) -> None:
    """Make it the latest word. The caller queues it for embedding."""
    memory.restated_at = said_at
    renumber_memory(subject, memory, ["restated_at"])


def renumber_memory(subject: Subject, memory: Memory, changed: list[str]) -> None:
    """Save it as the subject's latest source."""
    remove_passages(subject, [memory.id], active=True)
    memory.sequence = subject.revision
    memory.save(update_fields=[*changed, "sequence"])
    index_sources(subject, [memory])
