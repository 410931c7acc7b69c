"""A privacy request, from its receipt to a decision. `memory.compliance.fulfilment` carries it out.

received → verified → approved → running → completed
                          ↑          ↓
                          └─ (run) failed          Until it runs, it can be denied or cancelled.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from uuid import UUID

from dateutil.relativedelta import relativedelta
from django.utils import timezone

from memory.compliance.lookup import find_matches, hash_or_refuse
from memory.lib.errors import Conflict, Invalid, found
from memory.models import PrivacyRequest, PrivacyStep, Subject, Tenant
from memory.privacy.audit import Action, record
from memory.privacy.intake import scrub_for
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import find_subject, hash_user_id

Status, Law = PrivacyRequest.Status, PrivacyRequest.Law

LGPD_DAYS = 15
MAX_EXTENSION_MONTHS = 2
UNDECIDED = (Status.RECEIVED, Status.VERIFIED, Status.APPROVED, Status.FAILED)


def compute_due_date(request: PrivacyRequest) -> date:
    if request.law == Law.LGPD:
        return request.received_on + timedelta(days=LGPD_DAYS)
    return request.received_on + relativedelta(months=1 + request.extension_months)


def default_law(tenant: Tenant) -> str:
    return Law.LGPD if tenant.language == Tenant.Language.PORTUGUESE else Law.GDPR


def months_left_to_extend(request: PrivacyRequest) -> int:
    return MAX_EXTENSION_MONTHS - request.extension_months if request.law == Law.GDPR else 0


def needs_second_approver(actor: Actor, request: PrivacyRequest) -> bool:
    took_part = request.steps.filter(step__in=[Status.RECEIVED, Status.VERIFIED], actor=actor.label)
    return actor.tenant.require_second_approver and took_part.exists()


def find_request(request_id: UUID) -> PrivacyRequest:
    return found(PrivacyRequest.objects.filter(id=request_id).first(), "privacy request")


def subject_of(request: PrivacyRequest) -> Subject | None:
    return Subject.objects.filter(id=request.subject).first() if request.subject else None


def record_step(actor: Actor, request: PrivacyRequest, step: str, note: str = "") -> None:
    """Save the request, with who did what and when."""
    request.due_on = compute_due_date(request)
    request.save()
    PrivacyStep.objects.create(request=request, step=step, actor=actor.label, note=scrub_for(actor.tenant, note))
    record(actor, Action.PRIVACY_REQUEST, request.subject, request_id=request.id, kind=request.kind, step=step)


@contextmanager
def changing(actor: Actor, request_id: UUID, *allowed: str) -> Iterator[PrivacyRequest]:
    with tenant_scope(actor.tenant.id):
        request = found(PrivacyRequest.objects.select_for_update().filter(id=request_id).first(), "privacy request")
        if request.status not in allowed:
            raise Conflict(
                f"The request is {request.status}; this needs it {' or '.join(allowed)}.", code="wrong_state"
            )
        yield request


def open_request(
    *,
    actor: Actor,
    kind: str,
    user_id: str | None = None,
    identifier: str | None = None,
    law: str | None = None,
    received_on: date | None = None,
    note: str = "",
) -> PrivacyRequest:
    """An identifier settles who is meant only if it is registered for exactly one subject."""
    tenant = actor.tenant
    if (user_id is None) == (identifier is None):
        raise Invalid.field("user_id", "Give either user_id or identifier.")
    request = PrivacyRequest(
        kind=kind,
        law=law or default_law(tenant),
        received_on=_check_received(received_on or timezone.now().date()),
    )
    with tenant_scope(tenant.id):
        if user_id is not None:
            request.id_hash = hash_user_id(tenant.id, user_id)
            _bind(request, find_subject(user_id))
        elif identifier is not None:
            request.identifier_hashes = hash_or_refuse(actor, identifier)
            owners = [match.subject for match in find_matches(request.identifier_hashes) if match.registered]
            _bind(request, owners[0] if len(owners) == 1 else None)
        record_step(actor, request, Status.RECEIVED, note)
    return request


def _bind(request: PrivacyRequest, subject: Subject | None) -> None:
    if subject:
        request.subject, request.id_hash = subject.id, subject.id_hash or ""


def _check_received(received_on: date) -> date:
    # Somewhere it is already tomorrow.
    if not date(2000, 1, 1) <= received_on <= timezone.now().date() + timedelta(days=1):
        raise Invalid.field("received_on", "Give the day on which the request arrived; it cannot be in the future.")
    return received_on


def edit_request(
    *, actor: Actor, request_id: UUID, received_on: date | None = None, law: str | None = None
) -> PrivacyRequest:
    with changing(actor, request_id, *UNDECIDED) as request:
        request.received_on = _check_received(received_on or request.received_on)
        request.law = law or request.law
        record_step(actor, request, "edited")
    return request


def verify_request(*, actor: Actor, request_id: UUID, user_id: str | None = None, note: str = "") -> PrivacyRequest:
    """Record that the requester is who they say. `user_id` says which subject that is, if it was not yet known."""
    with changing(actor, request_id, Status.RECEIVED) as request:
        owners = [match.subject for match in find_matches(request.identifier_hashes) if match.registered]
        if user_id is not None:
            subject = found(find_subject(user_id), "subject")
            if subject.id != request.subject and subject not in owners and not note.strip():
                raise Invalid.field(
                    "note", "The identifier is not registered for this subject. Say how you know that it is them."
                )
            _bind(request, subject)
        elif request.subject is None and owners:
            raise Invalid.field("user_id", "Say which of the subjects with this identifier is the requester.")
        request.status = Status.VERIFIED
        record_step(actor, request, Status.VERIFIED, note)
    return request


def approve_request(*, actor: Actor, request_id: UUID, note: str = "") -> PrivacyRequest:
    with changing(actor, request_id, Status.VERIFIED) as request:
        if needs_second_approver(actor, request):
            raise Conflict(
                "This tenant needs a second person to approve: not who opened or verified the request.",
                code="second_approver_needed",
            )
        request.status = Status.APPROVED
        record_step(actor, request, Status.APPROVED, note)
    return request


def _require_reason(reason: str) -> str:
    if not reason.strip():
        raise Invalid.field("reason", "Give a reason.")
    return reason


def deny_request(*, actor: Actor, request_id: UUID, reason: str) -> PrivacyRequest:
    with changing(actor, request_id, *UNDECIDED) as request:
        request.status, request.closed_at = Status.DENIED, timezone.now()
        record_step(actor, request, Status.DENIED, _require_reason(reason))
    return request


def cancel_request(*, actor: Actor, request_id: UUID, note: str = "") -> PrivacyRequest:
    with changing(actor, request_id, *UNDECIDED) as request:
        request.status, request.closed_at = Status.CANCELLED, timezone.now()
        record_step(actor, request, Status.CANCELLED, note)
    return request


def extend_request(
    *, actor: Actor, request_id: UUID, reason: str, months: int = MAX_EXTENSION_MONTHS
) -> PrivacyRequest:
    with changing(actor, request_id, *UNDECIDED) as request:
        if months > months_left_to_extend(request):
            raise Conflict("Only a GDPR request can be extended, and by two months in all.", code="not_extendable")
        request.extension_months += months
        record_step(actor, request, "extended", _require_reason(reason))
    return request
