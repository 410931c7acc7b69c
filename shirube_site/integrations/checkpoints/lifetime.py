"""Checkpoints in the register of personal data, and their expiry."""

from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Now

from memory.content.expiry import ROWS, SUBJECTS_PER_SWEEP
from memory.lib.due import Times, earliest
from memory.models import Subject, Tenant
from memory.privacy.audit import Action, record
from memory.privacy.registry import Origin, Store
from memory.tenancy.actors import system_actor
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import lock_subject
from shirube_site.integrations.checkpoints.checkpoint_json import describe_checkpoint, describe_place, describe_write
from shirube_site.integrations.checkpoints.models import CHECKPOINT_KEY, WRITE_KEY, Checkpoint, PendingWrite


def _drop_twins(subject: Subject, into: Subject) -> None:
    """Two threads with one id become one, which resumes from the later checkpoint. A row in both is kept once."""
    for store, key in zip(STORES, (CHECKPOINT_KEY, WRITE_KEY), strict=True):
        same = {column: OuterRef(column) for column in key if column != "subject"}
        twins = store.model.objects.filter(store.owned_by(into.id), **same)
        store.rows(subject.id).filter(Exists(twins)).delete()


STORES = (
    Store(
        "checkpoints",
        Checkpoint,
        describe=describe_checkpoint,
        origin=Origin.PROVIDED,
        text="channel_values",
        may_quote=Q(),
        sent_at="created_at",
        before_merge=_drop_twins,
    ),
    Store(
        "checkpoint_writes",
        PendingWrite,
        describe=lambda write: describe_place(write) | describe_write(write),
        order=("created_at", "index"),
        origin=Origin.PROVIDED,
        text="entry",
        may_quote=Q(),
        sent_at="created_at",
    ),
)


def _unheld(model: type[Any]) -> QuerySet[Any]:
    return model.objects.filter(subject__held_since=None)


def _expired(model: type[Any]) -> QuerySet[Any]:
    return _unheld(model).filter(expires_at__lte=Now())


def when_checkpoints_expire(tenant: Tenant) -> Times:
    return [time for store in STORES for time in earliest(_unheld(store.model), "expires_at")]


def delete_expired_checkpoints(tenant: Tenant) -> None:
    for store in STORES:
        with tenant_scope(tenant.id):
            subject_ids = list(_expired(store.model).values_list("subject", flat=True).distinct()[:SUBJECTS_PER_SWEEP])
        for subject_id in subject_ids:
            while _delete_batch(tenant, store, subject_id) == ROWS:
                pass


def _delete_batch(tenant: Tenant, store: Store, subject_id: UUID) -> int:
    with tenant_scope(tenant.id):
        lock_subject(subject_id)
        batch = _expired(store.model).filter(subject=subject_id).values("id")[:ROWS]
        deleted, _ = store.model.objects.filter(id__in=batch).delete()
        if deleted:
            record(system_actor(tenant), Action.DATA_EXPIRED, subject_id, **{store.name: deleted})
        return deleted
