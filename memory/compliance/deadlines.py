"""Moving a request's due date. A date that was missed stays missed, wherever the next one falls."""

from datetime import date
from typing import Any
from uuid import UUID

from dateutil.relativedelta import relativedelta
from django.utils import timezone

from memory.compliance.requests import EDITED, EXTENDED, check_received, choose_reason_code, deciding, record_step
from memory.lib.errors import Conflict
from memory.models import PrivacyRequest
from memory.tenancy.actors import Actor

MAX_EXTENSION_MONTHS = 2


def months_left_to_extend(request: PrivacyRequest) -> int:
    return MAX_EXTENSION_MONTHS - request.extension_months if request.law == PrivacyRequest.Law.GDPR else 0


def _reschedule(request: PrivacyRequest, **values: Any) -> dict[str, tuple[str, str]]:
    """Returns the old and new values."""
    before = {name: getattr(request, name) for name in ("received_on", "law", "due_on")}
    for name, value in values.items():
        setattr(request, name, value)
    request.due_on = request.compute_due_date()
    if before["due_on"] < min(timezone.now().date(), request.due_on):
        request.missed_on = request.missed_on or before["due_on"]
    return {name: (str(old), str(getattr(request, name))) for name, old in before.items()}


def edit_request(
    *, actor: Actor, request_id: UUID, received_on: date | None = None, law: str | None = None
) -> PrivacyRequest:
    with deciding(actor, request_id) as request:
        received_on = check_received(request, received_on) if received_on else request.received_on
        changes = _reschedule(request, received_on=received_on, law=law or request.law)
        # An earlier day of arrival can show that an extension came too late.
        first_due = received_on + relativedelta(months=1)
        extension = request.steps.filter(step=EXTENDED).first()
        if extension and extension.at.date() > first_due and request.law == PrivacyRequest.Law.GDPR:
            request.missed_on = request.missed_on or first_due
        record_step(actor, request, EDITED, changes=changes)
    return request


def extend_request(
    *, actor: Actor, request_id: UUID, reason: str = "", reason_code: str = "", months: int = MAX_EXTENSION_MONTHS
) -> PrivacyRequest:
    reason_code = choose_reason_code(reason_code, reason)
    with deciding(actor, request_id) as request:
        if months > months_left_to_extend(request):
            raise Conflict("Only a GDPR request can be extended, and by two months in all.", code="not_extendable")
        changes = _reschedule(request, extension_months=request.extension_months + months)
        record_step(actor, request, EXTENDED, reason, reason_code=reason_code, changes=changes)
    return request
