"""One privacy request, as a guided page from finding the person to the receipt."""

from collections.abc import Callable
from uuid import UUID

from django.http import HttpResponse

from memory.api.fields import Input
from memory.api.privacy_requests import ExtendIn, NoteIn, ReasonIn, RequestEditIn, VerifyIn
from memory.api.privacy_serializers import ExportIn, respond_with_export
from memory.compliance import requests as steps
from memory.compliance.fulfilment import export_request, run_request_soon
from memory.compliance.lookup import find_matches
from memory.compliance.preview import preview_subject
from memory.lib.errors import Invalid
from memory.models import PrivacyRequest
from memory.tenancy.scope import tenant_scope
from shirube_site.console.access import Right
from shirube_site.console.forms import read_form
from shirube_site.console.listing import name_actors
from shirube_site.console.routing import ConsoleRequest, action, done, page, show

Status = PrivacyRequest.Status

BASE = "requests/<uuid:request_id>/"
CONFIRMATION = "ERASE"


@page(BASE, "request", Right.PRIVACY)
def show_request(request: ConsoleRequest, request_id: UUID) -> HttpResponse:
    case, actor = steps.find_request(request_id), request.actor
    subject, history = steps.subject_of(case), list(case.steps.all())
    deciding = case.status in (Status.VERIFIED, Status.APPROVED, Status.FAILED)
    return show(
        request,
        "requests/receipt" if case.status == Status.COMPLETED else "requests/guide",
        "Privacy request",
        case=case,
        erasure=case.kind == PrivacyRequest.Kind.ERASURE,
        subject=subject,
        matches=find_matches(case.identifier_hashes) if case.closed_at is None else [],
        preview=preview_subject(actor, subject) if deciding else None,
        history=history,
        taken={step.step: step for step in history},
        actors=name_actors(step.actor for step in history),
        undecided=case.status in steps.UNDECIDED,
        needs_another=steps.needs_second_approver(actor, case),
        months_left=steps.months_left_to_extend(case),
        confirmation=CONFIRMATION,
    )


def _declare_step(name: str, take_step: Callable[..., PrivacyRequest], fields: type[Input]) -> None:
    @action(f"{BASE}{name}/", f"{name}_request", Right.PRIVACY)
    def view(request: ConsoleRequest, request_id: UUID) -> HttpResponse:
        take_step(actor=request.actor, request_id=request_id, **read_form(request.POST, fields))
        return done(request)


_declare_step("edit", steps.edit_request, RequestEditIn)
_declare_step("verify", steps.verify_request, VerifyIn)
_declare_step("approve", steps.approve_request, NoteIn)
_declare_step("deny", steps.deny_request, ReasonIn)
_declare_step("cancel", steps.cancel_request, NoteIn)
_declare_step("extend", steps.extend_request, ExtendIn)


@action(f"{BASE}export/", "export_request", Right.PRIVACY)
def export(request: ConsoleRequest, request_id: UUID) -> HttpResponse:
    chosen = read_form(request.POST, ExportIn)
    return respond_with_export(export_request(actor=request.actor, request_id=request_id), **chosen)


@action(f"{BASE}run/", "run_request", Right.PRIVACY)
def run(request: ConsoleRequest, request_id: UUID) -> HttpResponse:
    with tenant_scope(request.actor.tenant.id):
        case = steps.find_request(request_id)
    if case.kind == PrivacyRequest.Kind.ERASURE and request.POST.get("confirm", "").strip() != CONFIRMATION:
        raise Invalid(f"Type {CONFIRMATION} to confirm.")
    run_request_soon(actor=request.actor, request_id=request_id)
    return done(request)
