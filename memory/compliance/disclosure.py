"""Letting a person's data out. Where the tenant requires a second approver, that takes an approved request."""

from typing import Any
from uuid import UUID

from memory.compliance.export import export_subjects, export_user
from memory.compliance.fulfilment import lock_subjects_of, request_directly, run_directly
from memory.compliance.lookup import find_merged, find_unmerged
from memory.compliance.requests import EXPORTED, Status, changing, record_step, subjects_of
from memory.compliance.staleness import take_stock
from memory.lib.errors import Conflict, NotFound
from memory.models import PrivacyRequest
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import hash_user_id

IDENTITY_KNOWN = (Status.VERIFIED, Status.APPROVED, Status.FAILED, Status.COMPLETED)


def awaits_approval(actor: Actor, request: PrivacyRequest) -> bool:
    return actor.tenant.require_second_approver and request.status == Status.VERIFIED


def export_request(*, actor: Actor, request_id: UUID) -> dict[str, Any]:
    with tenant_scope(actor.tenant.id):
        subjects = lock_subjects_of(request_id)
        with changing(actor, request_id, *IDENTITY_KNOWN) as request:
            if awaits_approval(actor, request):
                raise Conflict(
                    f"Someone else must approve privacy request {request.id} before the data can be exported.",
                    code="second_approver_needed",
                )
            if set(subjects) != set(subjects_of(request)):
                raise Conflict("The request has just been changed. Try again.", code="wrong_state")
            if not subjects:
                raise NotFound("subject")
            if request.closed_at is None:
                request.cover(subjects)
                request.reviewed = take_stock(subjects)
            record_step(actor, request, EXPORTED)
            return export_subjects(actor, subjects, reference=request.reference, law=request.law)


def export_directly(*, actor: Actor, user_id: str) -> dict[str, Any]:
    """For whoever has verified the person themselves. An unknown user_id has no data, and its export says so.

    With a second approver, the first call opens a request and is refused: a caller would take any success for the
    export. A call after the approval gets the export, and completes the request.
    """
    tenant = actor.tenant
    with tenant_scope(tenant.id):
        subjects, merged = find_unmerged(user_id, lock=True), find_merged(hash_user_id(tenant.id, user_id))
        about = {"merges_left": len(merged)} if merged else {}
        if not (subjects and tenant.require_second_approver):
            return export_user(actor=actor, user_id=user_id) | about
        request = request_directly(actor, PrivacyRequest.Kind.ACCESS, user_id)
    export = export_request(actor=actor, request_id=request.id)
    run_directly(actor, request.id)
    return export | about
