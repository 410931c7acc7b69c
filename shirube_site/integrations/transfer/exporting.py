"""Writing one subject, or a whole tenant, to a file that can be imported again."""

import json
from collections.abc import Callable
from typing import IO, Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from memory.compliance.export import VERSION, describe_row, export_user
from memory.content.content_json import iso
from memory.lib.errors import found
from memory.models import Endorsement, Subject
from memory.privacy.audit import Action, record
from memory.privacy.registry import STORES, Store
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import find_subject, lock_subject

TENANT_FORMAT = "shirube-tenant"
# The stores that an import reads.
CARRIED = (
    "sessions",
    "messages",
    "documents",
    "memories",
    "memory_history",
    "endorsements",
    "nodes",
    "edges",
    "evidence",
)


def _encode(value: Any, indent: int | None = None) -> bytes:
    return json.dumps(value, ensure_ascii=False, indent=indent).encode()


def write_subject(*, actor: Actor, user_id: str, file: IO[bytes]) -> None:
    """The same document as POST /users/export gives."""
    with tenant_scope(actor.tenant.id):
        found(find_subject(user_id, lock=True), "subject")
        document = export_user(actor=actor, user_id=user_id)
    file.write(_encode(document, indent=1) + b"\n")


def write_tenant(*, actor: Actor, file: IO[bytes], watch: Callable[[float], object] = lambda done: None) -> int:
    """Returns how many people it holds. Each is read under their own lock, so the tenant can stay in use."""
    with tenant_scope(actor.tenant.id):
        subject_ids = list(Subject.objects.order_by("created_at", "id").values_list("id", flat=True))
    head = {"format": TENANT_FORMAT, "version": VERSION, "exported_at": iso(timezone.now())}
    file.write(_encode(head).removesuffix(b"}") + b', "scopes": [')
    written = 0
    for done, subject_id in enumerate(subject_ids, 1):
        if scope := _export_scope(actor, subject_id):
            file.write((b",\n" if written else b"\n") + _encode(scope))
            written += 1
        watch(done / len(subject_ids))
    file.write(b"\n]}\n")
    return written - 1


def _export_scope(actor: Actor, subject_id: UUID) -> dict[str, Any] | None:
    with tenant_scope(actor.tenant.id):
        subject = lock_subject(subject_id)
        if subject is None:
            return None
        stores = {store.name: _describe_store(store, subject) for store in STORES.values() if store.name in CARRIED}
        record(actor, Action.DATA_EXPORTED, subject, counts={name: len(rows) for name, rows in stores.items()})
    return {"user_id": subject.user_id, "legal_hold_since": iso(subject.held_since)} | stores


def _describe_store(store: Store, subject: Subject) -> list[dict[str, Any]]:
    """Shared rows name their contributors, who can then still be erased from wherever the file is imported."""
    assert store.describe
    owner = "memory__subject" if store.model is Endorsement else "subject"
    selected: QuerySet[Any] = store.model.objects.filter(**{owner: subject})
    rows = list((selected.select_related(*store.related) if store.related else selected).order_by(*store.order))
    described = [describe_row(store.describe, row) for row in rows]
    if subject.is_shared:
        people = [getattr(row, "contributor_id", None) or getattr(row, "person_id", None) for row in rows]
        user_ids: dict[Any, str | None] = {row.id: row.user_id for row in Subject.objects.filter(id__in=set(people))}
        for row, person in zip(described, people, strict=True):
            row["contributor"] = user_ids.get(person)
    return described
