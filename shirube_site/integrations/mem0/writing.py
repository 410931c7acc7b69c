"""mem0's writes, made of Shirube's own. Each message becomes a memory, in the transaction of the request."""

import copy
import uuid
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import TextField
from django.db.models.functions import Cast

from memory.content.deletion import lock_source
from memory.content.destinations import lock_or_create_subject
from memory.content.editing import edit_memory
from memory.content.memories import SavedMemory, fingerprint_memory, save_memory
from memory.jobs.queue import enqueue
from memory.lib.errors import Invalid, found
from memory.models import Job, Memory, Message, Subject, unexpired
from memory.privacy.intake import scrub_for, take_in
from memory.tenancy.actors import Actor
from memory.tenancy.scope import current_tenant_id, tenant_scope
from memory.tenancy.subjects import lock_subject
from shirube_site.context.layout import SAID_BY
from shirube_site.integrations.mem0.entities import EXTRAS, RESERVED, USERLESS, name_stand_in, store_id


@dataclass(frozen=True)
class Added:
    memories: list[Memory]
    event_id: UUID
    skipped: int
    subject: Subject


def find_own_memory(memory_id: UUID) -> Memory:
    """mem0 has no shared scope, so what is there does not exist for it."""
    memories = Memory.objects.filter(unexpired(), id=memory_id).exclude(subject=current_tenant_id())
    return found(memories.select_related("subject").first(), "memory")


def lock_owners(memory_ids: Iterable[UUID]) -> None:
    """In a fixed order, so that two batches cannot wait for each other."""
    for subject_id in sorted({find_own_memory(memory_id).subject_id for memory_id in memory_ids}):
        lock_subject(subject_id)


def add_messages(
    *,
    actor: Actor,
    messages: Sequence[Mapping[str, str]],
    ids: Mapping[str, str],
    metadata: dict[str, Any],
    created_at: datetime | None,
    expires_at: datetime | None,
) -> Added:
    """All or none. A system message is skipped: it is sent again with every turn, often with memories inside it."""
    kept = [each for each in messages if each["role"] != Message.Role.SYSTEM and each["content"].strip("\0 \t\r\n")]
    if not kept:
        raise Invalid.field("messages", "There is nothing to remember: every message is blank or a system message.")
    stored_ids = {field: store_id(actor.tenant, field, given) for field, given in ids.items() if field != "user_id"}
    user_id = ids.get("user_id") or name_stand_in(stored_ids)
    agent_id = stored_ids.pop("agent_id", "")
    common = stored_ids | ({} if "user_id" in ids else {USERLESS: True})
    dates: dict[str, Any] = {name: at for name, at in (("created_at", created_at), ("expires_at", expires_at)) if at}
    with tenant_scope(actor.tenant.id):
        subject, saves = lock_or_create_subject(user_id), []
        for message in kept:
            is_own = message["role"] == Message.Role.USER
            extras = common | ({"name": message["name"]} if message.get("name") else {})
            speaker = {} if is_own else {SAID_BY: message["role"]}
            fields: dict[str, Any] = {
                "content": message["content"],
                "type": Memory.Type.LONG_TERM if is_own else Memory.Type.SEMANTIC,
                "agent_id": agent_id,
                "metadata": metadata | speaker | ({EXTRAS: extras} if extras else {}),
            }
            _choose_repeat(actor, subject, fields, dates)
            saves.append(saved := save_memory(actor=actor, user_id=user_id, **fields, **dates))
            if saved.created and not is_own:
                # Only a person's own words create facts. No worker sees the row before this commits.
                Memory.objects.filter(id=saved.memory.id).update(feeds_graph=False)
        memories = list({saved.memory.id: saved.memory for saved in saves}.values())
        for memory in memories:
            memory.subject = subject
        return Added(memories, _gather_jobs(subject, saves), len(messages) - len(kept), subject)


def _release_fingerprint(memory: Memory) -> bool:
    """Shirube keeps one memory for the same words, and mem0 one in each run and app, and with each set of metadata.

    So the memory that has these words gives up its fingerprint, as an expired one does, and stays beside the new one.
    """
    holder = Memory.objects.filter(subject=memory.subject_id, fingerprint=fingerprint_memory(memory))
    return bool(holder.exclude(id=memory.id).update(fingerprint=Cast("id", TextField())))


def _choose_repeat(actor: Actor, subject: Subject, fields: dict[str, Any], dates: dict[str, datetime]) -> None:
    """Leave the fingerprint with a memory that is the same in every way, if there is one, for `save_memory` to find."""
    intake = take_in(actor.tenant, fields["content"], agent_id=fields["agent_id"], metadata=fields["metadata"])
    words = {"subject": subject, "type": fields["type"], "content": intake.content, "agent_id": intake.agent_id}
    draft = Memory(**words)
    fingerprint = fingerprint_memory(draft)
    alike = Memory.objects.filter(unexpired(), subject=subject, metadata=intake.metadata, **dates)
    if "expires_at" not in dates and getattr(actor.tenant, f"{draft.type}_days") is None:
        alike = alike.filter(expires_at=None)
    if not alike.filter(fingerprint=fingerprint).exists() and _release_fingerprint(draft):
        Memory.objects.filter(id__in=alike.filter(**words).values("id")[:1]).update(fingerprint=fingerprint)


def _gather_jobs(subject: Subject, saves: Sequence[SavedMemory]) -> UUID:
    """One ticket for the whole add, which is its event id. A repeat gets a job too, so that the event lists it."""
    event_id = uuid.uuid4()
    Job.objects.filter(ticket__in=[saved.job_id for saved in saves if saved.job_id]).update(ticket=event_id)
    if repeats := [saved.memory.id for saved in saves if not saved.job_id]:
        enqueue(subject, repeats, graph=False, ticket=event_id)
    return event_id


def update_memory(*, actor: Actor, memory_id: UUID, changes: dict[str, Any]) -> Memory:
    """New metadata replaces the old, but the memory keeps its run, app and speaker."""
    with tenant_scope(actor.tenant.id):
        lock_owners([memory_id])
        _, memory = lock_source(actor, Memory, memory_id)
        if "metadata" in changes:
            kept = {key: memory.metadata[key] for key in RESERVED if key in memory.metadata}
            changes = changes | {"metadata": changes["metadata"] | kept}
        edited = copy.copy(memory)
        edited.created_at = changes.get("created_at", memory.created_at)
        if "content" in changes:
            edited.content = scrub_for(actor.tenant, changes["content"])
        _release_fingerprint(edited)
        edit_memory(actor=actor, memory_id=memory_id, changes=changes)
        return find_own_memory(memory_id)
