"""The signed receipt of a completed request. It holds ids of Shirube's own, dates and counts, and never changes."""

from typing import Any
from uuid import UUID

from memory.compliance.groups import group_counts
from memory.compliance.receipt_files import RECEIPT_FORMAT
from memory.compliance.requests import Status, find_request
from memory.content.content_json import iso
from memory.lib.errors import Conflict
from memory.models import PrivacyRequest
from memory.privacy.signing import sign
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope

VERSION = 1
# What a request's `findings` can hold. Each is null where it was not counted.
FINDINGS = (
    "matches_left_out",
    "merges_left",
    "unreviewed",
    "touched",
    "names_searched",
    "mentions_remaining",
    "quotes_remaining",
)


def with_signature(document: dict[str, Any]) -> dict[str, Any]:
    return document | {"signature": sign(document)}


def describe_outcome(request: PrivacyRequest) -> dict[str, Any]:
    """What the receipt would say now."""
    return {
        "id": str(request.id),
        "reference": request.reference,
        "tenant": str(request.tenant_id),
        "kind": request.kind,
        "law": request.law,
        "status": request.status,
        "received_on": request.received_on.isoformat(),
        "due_on": request.due_on.isoformat(),
        "late": request.is_late,
        "completed_at": iso(request.closed_at) if request.status == Status.COMPLETED else None,
        "subject_found": request.subject is not None,
        "subjects": len(request.subject_ids),
        "erased": (request.counts or {}) if request.kind == PrivacyRequest.Kind.ERASURE else {},
        "groups": group_counts(request.counts) if request.counts else {},
        "remaining": request.remaining,
    } | {name: request.findings.get(name) for name in FINDINGS}


def issue_receipt(request: PrivacyRequest) -> dict[str, Any]:
    return with_signature({"format": RECEIPT_FORMAT, "version": VERSION} | describe_outcome(request))


def receipt_of(request: PrivacyRequest) -> dict[str, Any]:
    """One that a release completed without a receipt gets the same one each time."""
    if request.status != Status.COMPLETED:
        raise Conflict(f"The request is {request.status}. Only a completed one has a receipt.", code="wrong_state")
    return request.receipt or issue_receipt(request)


def find_receipt(*, actor: Actor, request_id: UUID) -> dict[str, Any]:
    with tenant_scope(actor.tenant.id):
        return receipt_of(find_request(request_id))
