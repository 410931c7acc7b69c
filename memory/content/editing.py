"""Editing a memory. What it said before is kept as its history, until the memory itself goes."""

from typing import Any
from uuid import UUID

from django.utils import timezone

from memory.content.copies import drop_quotes
from memory.content.deletion import retract_sources
from memory.content.destinations import lock_editor, lock_row
from memory.content.lineage import dismiss_memories
from memory.content.memories import SavedMemory, check_expiry, renumber_memory
from memory.content.repeats import find_repeat, fingerprint_memory, hash_gist
from memory.content.replacement import Replacements
from memory.content.versions import bring_back, keep_version, retire_endorsements
from memory.jobs.queue import enqueue
from memory.lib.errors import Conflict, Invalid
from memory.models import Memory, MemoryVersion, Subject, unexpired
from memory.privacy.audit import Action, record
from memory.privacy.intake import number_intake, record_scrubbing, take_in
from memory.reading.categories import categorise
from memory.recall.event_dates import find_event_date
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope

TEXT_FIELDS = ("content", "agent_id", "metadata")
# These describe a memory without changing what it says, so they make no history.
LABELS = ("category", "pinned", "event_date")
PLAIN_FIELDS = ("type", "created_at", "expires_at", *LABELS)
HASHES = ("updated_at", "fingerprint", "gist")


def edit_memory(
    *,
    actor: Actor,
    memory_id: UUID,
    changes: dict[str, Any],
    user_id: str | None = None,
    shared: bool | None = None,
    distinct: bool = False,
) -> SavedMemory:
    """A memory cannot move to another subject or scope. In the shared scope, whoever rewords it is its contributor.

    Only a `distinct` memory may come to have the same words as another.
    """
    check_expiry(changes.get("expires_at"))
    texts = [name for name in TEXT_FIELDS if name in changes]
    intake = take_in(
        actor.tenant, changes.get("content", ""), agent_id=changes.get("agent_id", ""), metadata=changes.get("metadata")
    )
    category = categorise([intake.content])[0] if "content" in changes and "category" not in changes else None
    with tenant_scope(actor.tenant.id):
        editor = lock_editor(actor, Memory.objects.all(), memory_id, user_id)
        subject, memory = lock_row(actor, Memory.objects.filter(unexpired()), memory_id)
        if shared not in (None, subject.is_shared) or not (subject.is_shared or user_id in (None, subject.user_id)):
            raise Invalid("A memory cannot move to another subject or scope. Save a new one, and delete this.")
        intake = number_intake(actor.tenant, subject, intake)
        wanted = {name: getattr(intake, name) for name in texts} | {n: changes[n] for n in PLAIN_FIELDS if n in changes}
        if memory.expires_at == actor.tenant.default_expiry(memory.type, memory.stored_at):
            wanted.setdefault(
                "expires_at", actor.tenant.default_expiry(wanted.get("type", memory.type), memory.stored_at)
            )
        changed = {name: value for name, value in wanted.items() if value != getattr(memory, name)}
        if memory.document_id and changed.keys() - set(LABELS):
            raise Conflict("This is a section of a document. Send the document again to change it.", code="in_document")
        author = editor or memory.contributor or subject
        record_scrubbing(actor, author, "memory", [(memory.id, intake)])
        if "replaces" in changes:
            replacements = Replacements(subject)
            replacements.withdraw_for_caller(memory)
            replacements.replace_for_caller(memory, changes["replaces"])
            record(actor, Action.MEMORY_EDITED, author, memory_id=memory.id, fields=["replaces"])
        if not changed:
            return SavedMemory(memory, False, None, author)
        if editor and editor.id != memory.contributor_id:
            if "content" not in changed:
                raise Invalid.field("user_id", "These are someone else's words. Reword them, or leave user_id out.")
            # It is now the editor's, so nothing of the last contributor's may stay on it. Their version keeps that.
            changed |= {"contributor": editor, "metadata": intake.metadata}
        if changed.keys() & {"content", "created_at"}:
            # New words are said now, unless they are given a date or tell of an event, which keeps its own.
            undated = "created_at" not in changed and changed.get("type", memory.type) != Memory.Type.EPISODIC
            changed["restated_at"] = timezone.now() if undated else None
        record(actor, Action.MEMORY_EDITED, author, memory_id=memory.id, fields=sorted(changed))
        if "content" in changed:
            said_at = changed["restated_at"] or changed.get("created_at", memory.created_at)
            said_at = said_at.astimezone(actor.tenant.zone)
            changed["category"] = changes.get("category", category)
            changed["event_date"] = changes.get("event_date", find_event_date(intake.content, said_at))
        return SavedMemory(memory, False, _apply(subject, memory, changed, distinct=distinct), author)


def _apply(subject: Subject, memory: Memory, changed: dict[str, Any], *, distinct: bool) -> UUID | None:
    if changed.keys() <= set(LABELS):
        vars(memory).update(changed)
        memory.save(update_fields=changed)
        return None
    reworded = bool(changed.keys() & {"content", "contributor"})
    # Inferred words have no history, unless someone else takes their place.
    if not memory.extractor or "contributor" in changed:
        keep_version(memory)
    if reworded:
        retire_endorsements(memory)
    if reworded and memory.extractor:
        dismiss_memories([memory.id])
        changed = changed | {"extractor": "", "feeds_graph": True}
    for name, value in changed.items():
        setattr(memory, name, value)
    # One that stood beside its twin goes on doing so, for as long as they have the same words.
    _refresh_hashes(memory, distinct=distinct or (memory.fingerprint == str(memory.id) and "content" not in changed))
    memory.save(update_fields=[*changed, *HASHES])
    drop_quotes(subject, [memory.id])
    return _read_again(subject, memory) if reworded or "created_at" in changed else None


def restore_version(subject: Subject, memory: Memory, versions: list[MemoryVersion]) -> None:
    """Go back to the last of these, under the subject's lock. The caller drops what quotes the present words."""
    bring_back(memory, versions)
    _refresh_hashes(memory, distinct=True)
    memory.save(update_fields=HASHES)
    _read_again(subject, memory)


def _refresh_hashes(memory: Memory, *, distinct: bool) -> None:
    memory.updated_at, memory.fingerprint, memory.gist = timezone.now(), fingerprint_memory(memory), hash_gist(memory)
    if repeat := find_repeat(memory):
        if not distinct:
            raise Conflict(f"Memory {repeat.id} already says this.", code="repeated_memory")
        memory.fingerprint = str(memory.id)


def _read_again(subject: Subject, memory: Memory) -> UUID:
    retract_sources(subject, [memory.id])
    renumber_memory(subject, memory, [])
    return enqueue(subject, [memory.id], graph=memory.feeds_graph)
