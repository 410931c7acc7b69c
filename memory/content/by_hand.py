"""What staff save for a subject whom they have in front of them. Unlike an app's write, it never makes a subject."""

from collections.abc import Collection
from uuid import UUID

from django.db.models import Q

from memory.content.documents import NewDocument, SavedDocument, list_documents, store_document
from memory.content.memories import SavedMemory, prepare_memories, save_memories
from memory.content.new_sources import NewMemory
from memory.lib.errors import Invalid, found
from memory.models import Document, Memory, Subject
from memory.privacy.audit import Action, record, select_events
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import lock_subject

# These keys of the metadata say whose words a memory has, and so are not true of its replacement.
_ABOUT_THE_WORDS = (Memory.SPEAKER, Memory.SUMMARY, Memory.SAID_BY, Memory.DOCUMENT)


def _lock_writable(subject_id: UUID) -> Subject:
    """Held until the write is stored, or it could bring back someone who was erased a moment ago."""
    subject = found(lock_subject(subject_id), "subject")
    return found(subject if subject.is_shared or subject.user_id else None, "subject")


def add_memory(*, actor: Actor, subject_id: UUID, new: NewMemory) -> SavedMemory:
    prepare_memories(actor.tenant, [new])
    with tenant_scope(actor.tenant.id):
        subject = _lock_writable(subject_id)
        [saved] = save_memories(actor=actor, user_id=subject.user_id, shared=subject.is_shared, memories=[new])
        record(actor, Action.MEMORY_ADDED, subject, memory_id=saved.memory.id, replaces=list(new.replaces))
    return saved


def replace_memory(*, actor: Actor, old: Memory, content: str, category: str) -> SavedMemory:
    """The new one takes the old one's pin and passes the same filters, so whoever was told the old is told the new.

    Call it with the subject locked.
    """
    # Or two successors would both stand.
    while old.replaced_by:
        old = old.replaced_by
    if content.split() == old.content.split():
        raise Invalid.field("content", "These are the same words as before. Write what is true now.")
    # In the shared scope the metadata is its contributor's, and must go when they are erased.
    metadata = {} if old.contributor_id else {k: v for k, v in old.metadata.items() if k not in _ABOUT_THE_WORDS}
    new = NewMemory(
        content=content,
        category=category,
        pinned=old.pinned,
        replaces=[old.id],
        # An inferred event is kept as long as a long-term memory, and would be current again if this expired first.
        type=Memory.Type.LONG_TERM if old.extractor else old.type,
        agent_id=old.agent_id,
        metadata=metadata,
    )
    return add_memory(actor=actor, subject_id=old.subject_id, new=new)


def find_writers(subject: Subject, memories: Collection[Memory]) -> dict[UUID, tuple[str, bool]]:
    """The actor who last gave each its words, and whether by an edit, as far as the audit log still says."""
    wrote = Q(action=Action.MEMORY_ADDED) | Q(action=Action.MEMORY_EDITED, details__fields__contains=["content"])
    # An edit in the shared scope is logged under the memory's contributor.
    authors = {subject.id, *subject.former_ids, *(each.contributor_id for each in memories if each.contributor_id)}
    events = select_events().filter(wrote, subject__in=authors, details__memory_id__in=[str(m.id) for m in memories])
    return {
        UUID(event.details["memory_id"]): (event.actor, event.action == Action.MEMORY_EDITED)
        for event in events.order_by("timestamp")
    }


def add_document(*, actor: Actor, subject_id: UUID, new: NewDocument, replacing: str) -> SavedDocument | Document:
    """Gives back the document that has this name, and stores nothing, unless `replacing` is its `name_version`."""
    with tenant_scope(actor.tenant.id):
        subject = _lock_writable(subject_id)
        namesake = list_documents().filter(subject=subject, name_hash=new.name_hash).first()
        if namesake and name_version(namesake) != replacing:
            return namesake
        return found(store_document(actor=actor, user_id=subject.user_id, shared=subject.is_shared, new=new), "subject")


def name_version(document: Document) -> str:
    return document.updated_at.isoformat()
