"""Finding and locking subjects. Everything here runs inside a tenant scope.

Invariants:
- Whatever changes a subject's data first takes the lock on the subject's row: writes, workers and erasure alike.
- Whatever needs several locks takes them in one order, so that no two transactions can wait for each other: people by
  the hash of their user_id, and then the shared scope. Unlike the id, the hash is known before the subject exists.
- The lock is never held across a call to a model.
"""

import secrets
from collections.abc import Iterable
from functools import partial
from typing import Any
from uuid import UUID

from django.contrib.postgres.aggregates import StringAgg
from django.db.models import QuerySet
from django.db.models.functions import Collate
from django.utils import timezone

from memory.lib.prepared_sql import Columns, fetch, update_row
from memory.tenancy.datakey import keyed_hash, seal, unseal, unseal_all
from memory.tenancy.models import Subject
from memory.tenancy.scope import current_tenant_id

_SUBJECT = Columns(Subject, "subject")


def hash_user_id(tenant_id: UUID, user_id: str) -> str:
    return keyed_hash(tenant_id, "user_id", user_id)


def new_audit_secret(tenant_id: UUID) -> str:
    return seal(tenant_id, "audit_secret", secrets.token_hex(32))


def read_audit_secret(subject: Subject) -> str:
    return unseal(subject.tenant_id, "audit_secret", subject.sealed_audit_secret)


def _find(condition: str, *, lock: bool = False, **parameters: Any) -> list[Subject]:
    # NO KEY: other transactions may go on inserting rows that only refer to the subject.
    sql = f"SELECT {_SUBJECT} FROM memory_subject subject WHERE {condition}{' FOR NO KEY UPDATE' * lock}"
    return [_SUBJECT.build(row) for row in fetch(sql, tenant=current_tenant_id(), **parameters)]


def find_subject(user_id: str, *, lock: bool = False) -> Subject | None:
    return find_subject_by_hash(hash_user_id(current_tenant_id(), user_id), lock=lock)


def find_subject_by_hash(id_hash: str, *, lock: bool = False) -> Subject | None:
    return next(iter(_find("tenant_id = %(tenant)s AND id_hash = %(hash)s", lock=lock, hash=id_hash)), None)


def list_people() -> QuerySet[Subject]:
    """The subjects that have a user_id."""
    return Subject.objects.exclude(sealed_id="")


def read_user_ids() -> list[str]:
    """Everyone's. As one string, they arrive several times faster than as rows."""
    sealed = list_people().aggregate(all=StringAgg("sealed_id", " ", default=""))["all"]
    return unseal_all(current_tenant_id(), "user_id", sealed.split())


def shared_scope() -> Subject:
    return _find("id = %(tenant)s")[0]


def find_scope(user_id: str | None, *, shared: bool) -> Subject | None:
    if shared:
        return shared_scope()
    return None if user_id is None else find_subject(user_id)


def readable_subjects(user_id: str | None) -> list[Subject]:
    """The subject, if they are known, and then the shared scope. A read never creates a subject."""
    id_hash = None if user_id is None else hash_user_id(current_tenant_id(), user_id)
    subjects = _find("tenant_id = %(tenant)s AND (id = %(tenant)s OR id_hash = %(hash)s)", hash=id_hash)
    return sorted(subjects, key=lambda subject: subject.is_shared)


def lock_subject(subject_id: UUID) -> Subject | None:
    """None if the subject has been erased in the meantime."""
    return Subject.objects.select_for_update(no_key=True).filter(id=subject_id).first()


def in_lock_order(user_ids: Iterable[str]) -> list[str]:
    return sorted(set(user_ids), key=partial(hash_user_id, current_tenant_id()))


def lock_subjects(subject_ids: Iterable[UUID]) -> list[Subject]:
    """Those of them that are still there."""
    subjects = Subject.objects.filter(id__in=subject_ids).select_for_update(no_key=True)
    # "C" sorts as Python does. The shared scope has no hash.
    return list(subjects.order_by(Collate("id_hash", "C").asc(nulls_last=True)))


def lock_shared_scope() -> Subject:
    return _find("id = %(tenant)s", lock=True)[0]


def advance_revision(subject: Subject, *, by: int = 1, purge: bool = False, active: bool = False) -> None:
    """Tell every process that this locked subject has changed. `purge`: something was removed or rewritten."""
    subject.revision += by
    if purge:
        subject.purged_revision = subject.revision
    if active:
        subject.last_active_at = timezone.now()
    update_row(subject, ["revision", "purged_revision", "last_active_at"])
