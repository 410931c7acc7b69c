"""mem0's writes, made of Shirube's own. Each message becomes a memory, in the transaction of the request."""

import uuid
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from memory.content.bulk_deletion import delete_memories
from memory.content.editing import edit_memory
from memory.content.memories import restate_memory, save_memories
from memory.content.new_sources import NewMemory
from memory.content.questions import MAX_REPLIES, Said, list_asked, read_last_question
from memory.jobs.queue import enqueue
from memory.lib.errors import Invalid, found
from memory.models import Memory, Message, Subject, Tenant, unexpired
from memory.privacy.intake import scrub_for
from memory.reading.categories import categorise
from memory.tenancy.actors import Actor
from memory.tenancy.scope import current_tenant_id, tenant_scope
from memory.tenancy.subjects import find_subject, lock_subjects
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
    lock_subjects({find_own_memory(memory_id).subject_id for memory_id in memory_ids})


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
    batch = []
    turns = [(message["role"], message["content"]) for message in kept]
    questions = list_asked(turns, partial(_read_earlier, actor.tenant, user_id, agent_id, common))
    for message, asked in zip(kept, questions, strict=True):
        is_own = message["role"] == Message.Role.USER
        extras = common | ({"name": message["name"]} if message.get("name") else {})
        batch.append(
            NewMemory(
                content=message["content"],
                type=Memory.Type.LONG_TERM if is_own else Memory.Type.SEMANTIC,
                agent_id=agent_id,
                metadata=metadata
                | ({} if is_own else {SAID_BY: message["role"]})
                | ({EXTRAS: extras} if extras else {}),
                created_at=created_at,
                expires_at=expires_at,
                feeds_graph=is_own,
                distinct=True,
                asked=asked,
            )
        )
    with tenant_scope(actor.tenant.id):
        saves = save_memories(actor=actor, user_id=user_id, memories=batch)
        subject = saves[0].author
        event_id = next((saved.job_id for saved in saves if saved.job_id), None) or uuid.uuid4()
        if not saves[-1].created and read_last_question(turns[-1:]):
            # It is asked again, and the next request must find it to be the last thing said.
            restate_memory(subject, saves[-1].memory, timezone.now())
        # The job's id is the event's. A repeat gets a job too, so that the event lists it.
        if repeats := [saved.memory.id for saved in saves if not saved.job_id]:
            enqueue(subject, repeats, graph=False, ticket=event_id)
    memories = list({saved.memory.id: saved.memory for saved in saves}.values())
    for memory in memories:
        memory.subject = subject
    return Added(memories, event_id, len(messages) - len(kept), subject)


def _read_earlier(tenant: Tenant, user_id: str, agent_id: str, ids: Mapping[str, Any]) -> list[Said]:
    """mem0 has no sessions, so the conversation is what was last added under the same ids."""
    with tenant_scope(tenant.id):
        memories = Memory.objects.filter(subject=find_subject(user_id), agent_id=agent_id, extractor="", document=None)
        memories = memories.filter(metadata__contains={EXTRAS: ids}) if ids else memories
        latest = memories.order_by("-sequence").values_list("metadata", "content")[:MAX_REPLIES]
        return [(metadata.get(SAID_BY, Message.Role.USER), content) for metadata, content in latest][::-1]


def assign_categories(tenant: Tenant, edits: Sequence[dict[str, Any]]) -> None:
    """For a batch of edits, before its owners are locked."""
    reworded = [edit for edit in edits if "content" in edit]
    categories = categorise([scrub_for(tenant, edit["content"]) for edit in reworded])
    for edit, category in zip(reworded, categories, strict=True):
        edit["category"] = category


def update_memory(*, actor: Actor, memory_id: UUID, changes: dict[str, Any]) -> Memory:
    """New metadata replaces the old, but the memory keeps its run, app and speaker."""
    with tenant_scope(actor.tenant.id):
        memory = find_own_memory(memory_id)
        if "metadata" in changes:
            kept = {key: memory.metadata[key] for key in RESERVED if key in memory.metadata}
            changes = changes | {"metadata": changes["metadata"] | kept}
        edit_memory(actor=actor, memory_id=memory_id, changes=changes, distinct=True)
        return find_own_memory(memory_id)


def delete_with_replaced(*, actor: Actor, memory_id: UUID) -> int:
    """Also the memories that it replaced, and theirs, which would otherwise be current again."""
    with tenant_scope(actor.tenant.id):
        lock_owners([memory_id])
        ids, older = [], [memory_id]
        while older:
            ids += older
            older = list(Memory.objects.filter(replaced_by__in=older).values_list("id", flat=True))
        return delete_memories(actor=actor, condition=Q(id__in=ids))
