"""Writing one subject, or a whole tenant, to a file that can be imported again."""

import json
import struct
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any
from uuid import UUID

from django.utils import timezone

from memory.compliance.export import VERSION, describe_row, encode_export, export_user
from memory.compliance.streaming import read_pages, snapshot_scope
from memory.content.content_json import iso
from memory.lib.chunks import spool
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


def _encode(value: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode()


def export_subject(*, actor: Actor, user_id: str) -> Iterator[bytes]:
    """The same document as POST /users/export gives."""
    with tenant_scope(actor.tenant.id):
        found(find_subject(user_id, lock=True), "subject")
        document = export_user(actor=actor, user_id=user_id)
    return chain(encode_export(document), [b"\n"])


class TenantExport:
    """Iterating gives the file. It holds no transaction between two chunks, so it can be read at any pace.

    Each scope is as it was at one moment, and the tenant stays in use meanwhile. A scope's audit row commits before any
    of its data is given.
    """

    def __init__(self, *, actor: Actor, watch: Callable[[float], object] = lambda done: None) -> None:
        self._actor, self._watch = actor, watch
        # How many have been given so far, with the shared one.
        self.scopes = 0

    def __iter__(self) -> Iterator[bytes]:
        with snapshot_scope(self._actor.tenant.id):
            total = Subject.objects.count()
            # On disk, like everything else that grows with the tenant.
            pages = read_pages(Subject.objects.order_by("created_at", "id").only("id"))
            packed_ids = spool(subject.id.bytes for page in pages for subject in page)
        head = {"format": TENANT_FORMAT, "version": VERSION, "exported_at": iso(timezone.now())}
        yield _encode(head).removesuffix(b"}") + b', "scopes": ['
        for done, subject_id in enumerate(_unpack_ids(packed_ids), 1):
            if scope := _export_scope(self._actor, subject_id):
                yield b",\n" if self.scopes else b"\n"
                yield from scope
                self.scopes += 1
            self._watch(done / total)
        yield b"\n]}\n"


def _unpack_ids(chunks: Iterator[bytes]) -> Iterator[UUID]:
    return (UUID(bytes=packed) for chunk in chunks for (packed,) in struct.iter_unpack("16s", chunk))


def _export_scope(actor: Actor, subject_id: UUID) -> Iterator[bytes] | None:
    """None for someone who has been erased, even if that happened while they were being read."""
    counts: dict[str, int] = {}
    with snapshot_scope(actor.tenant.id):
        subject = Subject.objects.filter(id=subject_id).first()
        if subject is None:
            return None
        chunks = spool(_encode_scope(subject, counts))
    with tenant_scope(actor.tenant.id):
        if lock_subject(subject_id) is None:
            return None
        record(actor, Action.DATA_EXPORTED, subject, counts=counts)
    return chunks


def _encode_scope(subject: Subject, counts: dict[str, int]) -> Iterator[bytes]:
    """It fills in `counts`, by store."""
    yield _encode({"user_id": subject.user_id, "legal_hold_since": iso(subject.held_since)}).removesuffix(b"}")
    for store in STORES.values():
        if store.name in CARRIED:
            counts[store.name] = 0
            yield b", " + _encode(store.name) + b": ["
            for rows in _describe_store(store, subject):
                yield (b", " if counts[store.name] else b"") + _encode(rows)[1:-1]
                counts[store.name] += len(rows)
            yield b"]"
    yield b"}"


def _describe_store(store: Store, subject: Subject) -> Iterator[list[dict[str, Any]]]:
    """Shared rows name their contributors, who can then still be erased from wherever the file is imported."""
    assert store.describe
    owner = "memory__subject" if store.model is Endorsement else "subject"
    for rows in read_pages(store.model.objects.filter(**{owner: subject}).order_by(*store.order), *store.related):
        described = [describe_row(store.describe, row) for row in rows]
        if subject.is_shared:
            people = [getattr(row, "contributor_id", None) or getattr(row, "person_id", None) for row in rows]
            user_ids: dict[Any, str | None] = {
                row.id: row.user_id for row in Subject.objects.filter(id__in=set(people))
            }
            for row, person in zip(described, people, strict=True):
                row["contributor"] = user_ids.get(person)
        yield described
