"""Idempotency keys. The record commits with the write that it guards, so a retry can neither repeat nor lose it."""

import json
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.db.models.functions import Now

from memory.lib.due import Times, earliest
from memory.lib.errors import Conflict
from memory.models import IdempotencyRecord, Subject, Tenant
from memory.tenancy.datakey import keyed_hash, seal, unseal
from memory.tenancy.scope import tenant_scope

KEEP_RECORDS = timedelta(hours=24)
NO_RESPONSE: dict[str, Any] = {"sealed_response": "", "quotes_text": False, "quoted": []}


class ErasedSince(Conflict):
    code = "subject_erased"


@dataclass(frozen=True)
class Outcome:
    """A response, as JSON types."""

    status: int
    body: dict[str, Any]
    # Whose erasure takes the record along.
    subject: Subject | None = None
    # The messages, memories and edges whose text it holds: see `memory.content.copies`.
    quoted: Collection[UUID] = ()
    # What a retry is told, if that must be less than the first answer. A function is called only if there is a key.
    replay_body: dict[str, Any] | Callable[[], dict[str, Any]] | None = None
    replayed: bool = False

    def describe_for_retry(self) -> dict[str, Any]:
        return self.replay_body() if callable(self.replay_body) else self.replay_body or self.body


@dataclass(frozen=True)
class IdempotencyKey:
    tenant: Tenant
    key_hash: str
    request_hash: str

    @classmethod
    def of(cls, tenant: Tenant, key: str, request: Any) -> "IdempotencyKey":
        return cls(
            tenant,
            keyed_hash(tenant.id, "idempotency_key", key),
            keyed_hash(tenant.id, "idempotent_request", json.dumps(request, sort_keys=True)),
        )

    def replay(self) -> Outcome | None:
        with tenant_scope(self.tenant.id):
            record = IdempotencyRecord.objects.filter(key_hash=self.key_hash).first()
        if record is None:
            return None
        if not record.request_hash:
            raise ErasedSince("This request was carried out, and its subject was erased since.")
        if record.request_hash != self.request_hash:
            raise Conflict("This Idempotency-Key was used for another request.", code="idempotency_key_reused")
        if not record.sealed_response:
            raise Conflict(
                "This request was carried out, but its response was dropped when data that it may quote was deleted.",
                code="response_deleted",
            )
        body = json.loads(unseal(self.tenant.id, "response", record.sealed_response))
        return Outcome(record.status, body, replayed=True)

    def run_once(self, write: Callable[[], Outcome]) -> Outcome:
        with tenant_scope(self.tenant.id):
            # If a twin is under way, this insert waits for its transaction and then does nothing.
            record = IdempotencyRecord(key_hash=self.key_hash, request_hash=self.request_hash)
            IdempotencyRecord.objects.bulk_create([record], ignore_conflicts=True)
            ours = IdempotencyRecord.objects.filter(id=record.id)
            if not ours.exists() and (earlier := self.replay()):
                return earlier
            outcome = write()
            ours.update(
                status=outcome.status,
                sealed_response=seal(self.tenant.id, "response", json.dumps(outcome.describe_for_retry())),
                subject=outcome.subject,
                quotes_text=bool(outcome.quoted),
                quoted=list(outcome.quoted),
            )
            return outcome


def drop_responses(subject: Subject, ids: list[UUID]) -> None:
    """Anyone's response may have quoted the shared scope."""
    records = IdempotencyRecord.objects.filter(Q(quoted__overlap=ids) | Q(quoted=None), quotes_text=True)
    (records if subject.is_shared else records.filter(subject=subject)).update(**NO_RESPONSE)


def retire_keys(subject: Subject) -> None:
    """Before an erasure. Only the hash of each key stays, until it would have expired."""
    IdempotencyRecord.objects.filter(subject=subject).update(subject=None, request_hash="", **NO_RESPONSE)


def when_records_expire(tenant: Tenant) -> Times:
    return earliest(IdempotencyRecord.objects.all(), "created_at", plus=KEEP_RECORDS)


def delete_old_records(tenant: Tenant) -> None:
    with tenant_scope(tenant.id):
        IdempotencyRecord.objects.filter(created_at__lt=Now() - KEEP_RECORDS).delete()
