"""Saving, finding and deleting the checkpoints of a subject's threads."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from memory.content.destinations import lock_or_create_subject
from memory.content.guards import find_erasure_time, was_erased
from memory.ledger.entries import note_change
from memory.ledger.lines import Entry, Kind
from memory.lib.disk import check_room
from memory.lib.errors import Conflict
from memory.models import Memory, Subject, Tenant, unexpired
from memory.privacy.audit import Action, record
from memory.privacy.intake import record_scrubbing
from memory.tenancy.actors import Actor
from memory.tenancy.datakey import keyed_hash, seal
from memory.tenancy.scope import current_tenant_id, tenant_scope
from memory.tenancy.subjects import advance_revision, find_subject
from shirube_site.integrations.checkpoints.models import CHECKPOINT_KEY, WRITE_KEY, Checkpoint, PendingWrite
from shirube_site.integrations.checkpoints.scrubbing import StateScrubber


@dataclass(frozen=True, repr=False)
class Place:
    """Where in whose thread a write goes."""

    user_id: str
    thread_id: str
    namespace: str
    checkpoint_id: str
    # When the run that is writing read the thread.
    read_at: datetime | None = None


@dataclass(frozen=True, repr=False)
class NewWrite:
    index: int
    channel: str
    value: Any


def _hash_thread_id(thread_id: str) -> str:
    return keyed_hash(current_tenant_id(), "thread_id", thread_id)


def _lock_owner(place: Place) -> Subject:
    """A run that outlasts its subject's erasure would otherwise save their whole state again."""
    check_room()
    if was_erased(place.read_at, find_erasure_time(place.user_id), imported=False):
        raise Conflict("This subject was erased after the thread was read. Start a new run.", code="subject_erased")
    subject = lock_or_create_subject(place.user_id)
    advance_revision(subject, by=0, active=True)
    return subject


def _fill_columns(tenant: Tenant, subject: Subject, place: Place) -> dict[str, Any]:
    now = timezone.now()
    return {
        "subject": subject,
        "thread_hash": _hash_thread_id(place.thread_id),
        "sealed_thread_id": seal(tenant.id, "thread_id", place.thread_id),
        "namespace": place.namespace,
        "checkpoint_id": place.checkpoint_id,
        "created_at": now,
        "expires_at": tenant.default_expiry(Memory.Type.EPISODIC, now),
    }


def _read_parent_state(place: Place, parent_id: str | None, policy_hash: str) -> dict[str, Any] | None:
    if parent_id is None:
        return None
    parents = select_checkpoints(place.user_id, thread_id=place.thread_id, namespace=place.namespace)
    parents = parents.filter(checkpoint_id=parent_id, policy_hash=policy_hash)
    return parents.values_list("channel_values", flat=True).first()


def _read_latest_state(tenant: Tenant, place: Place) -> dict[str, Any] | None:
    """Writes can arrive before their checkpoint, so an earlier one will do."""
    with tenant_scope(tenant.id):
        rows = select_checkpoints(place.user_id, thread_id=place.thread_id, namespace=place.namespace)
        rows = rows.filter(checkpoint_id__lte=place.checkpoint_id).order_by("-checkpoint_id")
        return rows.values_list("channel_values", flat=True).first()


def save_checkpoint(
    *,
    actor: Actor,
    place: Place,
    parent_id: str | None,
    header: dict[str, Any],
    channel_values: dict[str, Any],
    metadata: dict[str, Any],
) -> Checkpoint:
    """Saving under the same id again replaces the checkpoint."""
    tenant = actor.tenant
    policy_hash = keyed_hash(tenant.id, "scrub_policy", tenant.sealed_scrub_policy)
    with tenant_scope(tenant.id):
        known = _read_parent_state(place, parent_id, policy_hash)
    scrubber = StateScrubber(tenant, place.thread_id, partial(_read_latest_state, tenant, place))
    values = scrubber.scrub_channels("checkpoint.channel_values", channel_values, known)
    labels = scrubber.scrub_metadata(metadata)
    content = {"parent_id": parent_id, "header": header, "channel_values": values, "metadata": labels}
    with tenant_scope(tenant.id):
        subject = _lock_owner(place)
        row = Checkpoint(**_fill_columns(tenant, subject, place), **content, policy_hash=policy_hash)
        Checkpoint.objects.bulk_create(
            [row],
            update_conflicts=True,
            unique_fields=CHECKPOINT_KEY,
            update_fields=[*content, "policy_hash", "expires_at"],
        )
        intake = scrubber.describe_intake([channel_values, metadata], values, labels)
        record_scrubbing(actor, subject, "checkpoint", [(row.id, intake)])
    return row


def _key_of(row: Checkpoint) -> dict[str, Any]:
    return {column: row.serializable_value(column) for column in CHECKPOINT_KEY}


def save_writes(*, actor: Actor, place: Place, task_id: str, task_path: str, writes: Sequence[NewWrite]) -> Subject:
    """As in LangGraph's own savers, the first write at an index stands, but the last at a negative one does.

    Negative indexes are a task's error, interrupt and answer, which change each time that it is resumed.
    """
    tenant = actor.tenant
    scrubber = StateScrubber(tenant, place.thread_id, partial(_read_latest_state, tenant, place))
    chosen: dict[int, NewWrite] = {}
    for write in writes:
        if write.index < 0 or write.index not in chosen:
            chosen[write.index] = write
    entries = {at: scrubber.scrub_channels("writes", {write.channel: write.value}) for at, write in chosen.items()}
    with tenant_scope(tenant.id):
        subject = _lock_owner(place)
        columns = _fill_columns(tenant, subject, place) | {"task_id": task_id, "task_path": task_path}
        rows = [PendingWrite(**columns, index=index, entry=entry) for index, entry in entries.items()]
        PendingWrite.objects.bulk_create([row for row in rows if row.index >= 0], ignore_conflicts=True)
        PendingWrite.objects.bulk_create(
            [row for row in rows if row.index < 0],
            update_conflicts=True,
            unique_fields=WRITE_KEY,
            update_fields=["entry", "expires_at"],
        )
        intakes = [(row.id, scrubber.describe_intake(chosen[row.index].value, row.entry)) for row in rows]
        record_scrubbing(actor, subject, "pending_write", intakes)
    return subject


def select_checkpoints(
    user_id: str,
    *,
    thread_id: str | None = None,
    namespace: str | None = None,
    checkpoint_id: str | None = None,
    before: str | None = None,
    metadata: dict[str, Any] | None = None,
) -> QuerySet[Checkpoint]:
    """Call it inside the tenant's scope."""
    conditions = {
        "thread_hash": None if thread_id is None else _hash_thread_id(thread_id),
        "namespace": namespace,
        "checkpoint_id": checkpoint_id,
        "checkpoint_id__lt": before,
        "metadata__contains": metadata,
    }
    given = {lookup: value for lookup, value in conditions.items() if value is not None}
    return Checkpoint.objects.filter(unexpired(), subject=find_subject(user_id), **given)


def read_writes(checkpoint: Checkpoint) -> list[PendingWrite]:
    """In the order in which LangGraph applies them."""
    writes = PendingWrite.objects.filter(unexpired(), **_key_of(checkpoint))
    return list(writes.order_by("task_path", "task_id", "index"))


def delete_thread(*, actor: Actor, user_id: str, thread_id: str) -> None:
    """With its subgraphs and pending writes. A thread that does not exist is no error."""
    with tenant_scope(actor.tenant.id):
        if subject := find_subject(user_id, lock=True):
            _remove_thread(actor, subject, _hash_thread_id(thread_id))


def replay_thread_deletion(actor: Actor, entry: Entry) -> bool:
    subjects = Subject.objects.filter(id__in=entry.details["subjects"])
    return bool([subject for subject in subjects if _remove_thread(actor, subject, entry.details["thread_hash"])])


def _remove_thread(actor: Actor, subject: Subject, thread_hash: str) -> bool:
    checkpoints, _ = Checkpoint.objects.filter(subject=subject, thread_hash=thread_hash).delete()
    writes, _ = PendingWrite.objects.filter(subject=subject, thread_hash=thread_hash).delete()
    if checkpoints or writes:
        record(actor, Action.CHECKPOINTS_DELETED, subject, checkpoints=checkpoints, checkpoint_writes=writes)
        note_change(actor, Kind.THREAD, subjects=[subject.id, *subject.former_ids], thread_hash=thread_hash)
    return bool(checkpoints or writes)
