"""A privacy request, from its receipt to a decision. `memory.compliance.fulfilment` carries it out.

received → verified → approved → running → completed
                          ↑          ↓
                          └─ (run) failed          Until it runs, it can be denied, cancelled or verified again.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime, timedelta
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from memory.compliance.lookup import find_matches, find_similar, hash_or_refuse
from memory.lib.errors import Conflict, Invalid, found
from memory.models import PrivacyRequest, PrivacyStep, Subject, Tenant
from memory.privacy.audit import Action, record
from memory.privacy.identifiers import hash_for_lookup
from memory.privacy.intake import scrub_for
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import find_subject, find_subject_by_hash, hash_user_id

Status, Law = PrivacyRequest.Status, PrivacyRequest.Law

UNDECIDED = (Status.RECEIVED, Status.VERIFIED, Status.APPROVED, Status.FAILED)
# The steps that leave a request in no status of their name.
CORRECTED, EXPORTED, EDITED, EXTENDED = "corrected", "exported", "edited", "extended"


def default_law(tenant: Tenant) -> str:
    return Law.LGPD if tenant.language == Tenant.Language.PORTUGUESE else Law.GDPR


def find_request(request_id: UUID, *, lock: bool = False) -> PrivacyRequest:
    requests = PrivacyRequest.objects.filter(id=request_id)
    return found((requests.select_for_update() if lock else requests).first(), "privacy request")


def with_reference(requests: QuerySet[PrivacyRequest], reference: str) -> QuerySet[PrivacyRequest]:
    """A reference is how the id begins, so a whole id does as well."""
    digits = reference.strip().replace("-", "")
    try:
        bounds = [UUID(digits.ljust(32, filler)) for filler in "0f"]
    except ValueError:
        return requests.none()
    return requests.filter(id__range=bounds)


def is_undecided(request: PrivacyRequest) -> bool:
    """A request can fail after its erasure. Running it again is then all that is left."""
    return request.status in UNDECIDED and request.counts is None


def subjects_of(request: PrivacyRequest) -> list[Subject]:
    """Those whom it covers. If that is nobody, whoever has since written under the user_id that it asks for."""
    known = Subject.objects.in_bulk(request.subject_ids)
    if known or request.closed_at or request.counts is not None:
        return [known[subject_id] for subject_id in request.subject_ids if subject_id in known]
    newcomer = find_subject_by_hash(request.id_hash)
    return [newcomer] if newcomer and newcomer.id not in request.left_out else []


def first_hold(subjects: Sequence[Subject]) -> datetime | None:
    return min((subject.held_since for subject in subjects if subject.held_since), default=None)


def find_verification(request: PrivacyRequest) -> PrivacyStep | None:
    """The one that stands."""
    return request.steps.filter(step__in=[Status.VERIFIED, CORRECTED]).last()


def needs_second_approver(actor: Actor, request: PrivacyRequest) -> bool:
    verification = find_verification(request)
    return actor.tenant.require_second_approver and verification is not None and verification.actor == actor.label


def record_step(
    actor: Actor,
    request: PrivacyRequest,
    step: str,
    note: str = "",
    *,
    reason_code: str = "",
    changes: dict[str, tuple[Any, Any]] | None = None,
) -> None:
    """Save the request, with who did what and when. `changes` has old and new values: dates, codes and internal ids."""
    request.save()
    changed = {name: {"old": old, "new": new} for name, (old, new) in (changes or {}).items() if old != new}
    PrivacyStep.objects.create(
        request=request,
        step=step,
        actor=actor.label,
        note=scrub_for(actor.tenant, note),
        reason_code=reason_code,
        changes=changed,
    )
    details = {f"{age}_{name}": value for name, values in changed.items() for age, value in values.items()}
    details |= {"reason": reason_code} if reason_code else {}
    for subject_id in request.subject_ids or (None,):
        record(
            actor, Action.PRIVACY_REQUEST, subject_id, request_id=request.id, kind=request.kind, step=step, **details
        )


@contextmanager
def changing(actor: Actor, request_id: UUID, *allowed: str) -> Iterator[PrivacyRequest]:
    with tenant_scope(actor.tenant.id):
        request = find_request(request_id, lock=True)
        if request.status not in allowed:
            raise Conflict(
                f"The request is {request.status}; this needs it {' or '.join(allowed)}.", code="wrong_state"
            )
        yield request


@contextmanager
def deciding(actor: Actor, request_id: UUID) -> Iterator[PrivacyRequest]:
    with changing(actor, request_id, *UNDECIDED) as request:
        if not is_undecided(request):
            raise Conflict("The data has been erased already. Run the request again to finish it.", code="wrong_state")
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
    suggest: bool = True,
) -> PrivacyRequest:
    """An identifier settles who is meant only if it is registered for exactly one subject.

    To `suggest` ids that look like the user_id takes a pass over all subjects.
    """
    tenant = actor.tenant
    if (user_id is None) == (identifier is None):
        raise Invalid.field("user_id", "Give either user_id or identifier.")
    request = PrivacyRequest(kind=kind, law=law or default_law(tenant))
    request.received_on = check_received(request, received_on or timezone.now().date())
    request.due_on = request.compute_due_date()
    with tenant_scope(tenant.id):
        if user_id is not None:
            request.id_hash = hash_user_id(tenant.id, user_id)
            request.identifier_hashes = hash_for_lookup(tenant.id, user_id)
            request.similar = find_similar(user_id) if suggest else []
            request.subject = subject.id if (subject := find_subject(user_id)) else None
        elif identifier is not None:
            request.identifier_hashes = hash_or_refuse(actor, identifier)
            owners = [match.subject for match in find_matches(request.identifier_hashes) if match.registered]
            request.subject = owners[0].id if len(owners) == 1 else None
        record_step(actor, request, Status.RECEIVED, note)
    return request


def check_received(request: PrivacyRequest, received_on: date) -> date:
    # Somewhere it is already tomorrow.
    if not date(2000, 1, 1) <= received_on <= request.created_at.date() + timedelta(days=1):
        raise Invalid.field(
            "received_on", "Give the day on which the request arrived. That cannot be after it was recorded here."
        )
    return received_on


def approve_request(*, actor: Actor, request_id: UUID, note: str = "") -> PrivacyRequest:
    with changing(actor, request_id, Status.VERIFIED) as request:
        if needs_second_approver(actor, request):
            raise Conflict(
                "Someone else must approve this request: not whoever verified it.", code="second_approver_needed"
            )
        request.status = Status.APPROVED
        record_step(actor, request, Status.APPROVED, note)
    return request


def choose_reason_code(reason_code: str, reason: str) -> str:
    """The code outlives the words. `other` says nothing without them."""
    if reason_code in ("", PrivacyStep.Denial.OTHER) and not reason.strip():
        raise Invalid.field("reason", "Say what the reason is.")
    return reason_code or PrivacyStep.Denial.OTHER.value


def close(request: PrivacyRequest, status: str) -> None:
    request.status, request.closed_at, request.sealed_names = status, timezone.now(), ""


def deny_request(*, actor: Actor, request_id: UUID, reason: str = "", reason_code: str = "") -> PrivacyRequest:
    reason_code = choose_reason_code(reason_code, reason)
    with deciding(actor, request_id) as request:
        close(request, Status.DENIED)
        record_step(actor, request, Status.DENIED, reason, reason_code=reason_code)
    return request


def cancel_request(*, actor: Actor, request_id: UUID, note: str = "") -> PrivacyRequest:
    with deciding(actor, request_id) as request:
        close(request, Status.CANCELLED)
        record_step(actor, request, Status.CANCELLED, note)
    return request
