"""A subject's audit trail, export, legal hold and erasure."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse, HttpResponseBase

from memory.api.privacy_serializers import ExportIn, respond_with_export
from memory.api.users import HoldFields
from memory.compliance.disclosure import export_directly
from memory.compliance.holds import set_hold
from memory.compliance.requests import open_request
from memory.lib.errors import Invalid, NotFound, found
from memory.models import PrivacyRequest, Subject
from memory.privacy.audit import select_events
from memory.privacy.registry import count_rows
from shirube_site.console.access import Right
from shirube_site.console.conflicts import unchanged
from shirube_site.console.forms import read_form
from shirube_site.console.pages.audit import describe_events
from shirube_site.console.pages.subject.tabs import BASE, get_subject, show_tab
from shirube_site.console.routing import ConsoleRequest, action, done, page, url_for


def _get_user_id(request: ConsoleRequest, subject_id: UUID) -> str:
    return found(get_subject(request, subject_id).user_id, "subject")


def _read_hold(subject: Subject) -> dict[str, Any]:
    return {"since": subject.held_since, "reason": subject.hold_reason}


@page(f"{BASE}audit/", "subject_audit", Right.AUDIT)
def show_audit_trail(request: ConsoleRequest, subject_id: UUID) -> HttpResponse:
    subject = get_subject(request, subject_id)
    response = show_tab(request, subject, "audit", "audit")
    # Read after this look was logged, so that the tab has the same rows as its export.
    response.context_data = {
        **(response.context_data or {}),
        **describe_events(request, select_events(subject=subject)),
    }
    return response


@page(f"{BASE}privacy/", "subject_privacy", Right.PRIVACY)
def show_privacy(request: ConsoleRequest, subject_id: UUID) -> HttpResponse:
    subject = get_subject(request, subject_id)
    if subject.is_shared:
        raise NotFound("subject")
    cases = PrivacyRequest.objects.filter(PrivacyRequest.covering(subject.id)).order_by("-created_at")
    counts = count_rows(subject.id)
    return show_tab(request, subject, "privacy", "privacy", counts=counts, cases=cases, hold=_read_hold(subject))


@action(f"{BASE}export/", "export_subject", Right.PRIVACY)
def export(request: ConsoleRequest, subject_id: UUID) -> HttpResponseBase:
    chosen = read_form(request.POST, ExportIn)
    export = export_directly(actor=request.actor, user_id=_get_user_id(request, subject_id))
    return respond_with_export(request, export, **chosen)


@action(f"{BASE}hold/", "hold_subject", Right.PRIVACY)
def hold(request: ConsoleRequest, subject_id: UUID) -> HttpResponse:
    form, user_id = read_form(request.POST, HoldFields), _get_user_id(request, subject_id)
    if form["held"] and not form.get("reason", "").strip():
        raise Invalid.field("reason", "Say why the hold is needed, such as with a case number.")
    with unchanged(request, lambda: _read_hold(get_subject(request, subject_id))):
        set_hold(actor=request.actor, user_id=user_id, **form)
    return done(request, "The hold is in place." if form["held"] else "The hold is lifted.")


@action(f"{BASE}erase/", "erase_subject", Right.PRIVACY)
def begin_erasure(request: ConsoleRequest, subject_id: UUID) -> HttpResponse:
    case = open_request(
        actor=request.actor, kind=PrivacyRequest.Kind.ERASURE, user_id=_get_user_id(request, subject_id)
    )
    return done(request, then=url_for(request, "request", case.id))
