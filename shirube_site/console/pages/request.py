"""One privacy request, as a guided page from finding the person to the receipt."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.http import HttpResponse, HttpResponseBase
from rest_framework import serializers as s

from memory.api.fields import Id, Input
from memory.api.privacy_requests import ExtendIn, NoteIn, ReasonIn, RequestEditIn, RunRequestIn, respond_with_receipt
from memory.api.privacy_serializers import ExportIn, PreviewIn, respond_with_export
from memory.compliance import deadlines
from memory.compliance import requests as steps
from memory.compliance.disclosure import awaits_approval, export_request
from memory.compliance.fulfilment import is_exported, run_request_soon
from memory.compliance.groups import title_groups, title_touched
from memory.compliance.lookup import Ground, Match, find_candidates
from memory.compliance.preview import preview_request, preview_subjects, read_added_names
from memory.compliance.receipt_files import list_caveats
from memory.compliance.receipts import find_receipt, receipt_of
from memory.compliance.remnants import load_rows
from memory.compliance.staleness import count_arrivals, find_new_matches
from memory.compliance.verification import MAX_SUBJECTS, verify_request
from memory.lib.errors import Invalid
from memory.models import PrivacyRequest, PrivacyStep
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import list_people
from shirube_site.console.access import Right
from shirube_site.console.conflicts import unchanged
from shirube_site.console.forms import read_form
from shirube_site.console.listing import name_actors
from shirube_site.console.pages.request_wording import ROW_TITLES, describe_changes
from shirube_site.console.routing import ConsoleRequest, action, done, page, show, url_for
from shirube_site.console.user_ids import find_typed

Status = PrivacyRequest.Status

BASE = "requests/<uuid:request_id>/"
CONFIRMATION = "ERASE"
PAGE_OF_STORE = dict.fromkeys(["memories", "memory_history", "documents"], "subject_memories") | {"nodes": "graph"}


@page(BASE, "request", Right.PRIVACY)
def show_request(request: ConsoleRequest, request_id: UUID) -> HttpResponse:
    case = steps.find_request(request_id)
    history, completed = list(case.steps.all()), case.status == Status.COMPLETED
    return show(
        request,
        "requests/receipt" if completed else "requests/guide",
        "Privacy request",
        case=case,
        erasure=case.kind == PrivacyRequest.Kind.ERASURE,
        history=[(step, describe_changes(step)) for step in history],
        actors=name_actors(step.actor for step in history),
        **(_describe_receipt(request, case) if completed else _describe_progress(request, case, history)),
    )


def _describe_progress(request: ConsoleRequest, case: PrivacyRequest, history: list[PrivacyStep]) -> dict[str, Any]:
    actor, subjects, undecided = request.actor, steps.subjects_of(case), steps.is_undecided(case)
    matches = find_candidates(case) if undecided else []
    reviewing = undecided and case.status != Status.RECEIVED
    exported, added_names = is_exported(case), read_added_names(case)
    can_be_stale = reviewing and (exported or case.kind == PrivacyRequest.Kind.ERASURE)
    approvals = [step for step in history if step.step == Status.APPROVED and case.status != Status.VERIFIED]
    matched = {match.subject for match in matches}
    return {
        "subjects": subjects,
        "held": [subject for subject in subjects if subject.held_since],
        "matches": matches,
        "unmatched": [subject for subject in subjects if subject not in matched],
        "must_choose": reviewing or _leaves_a_choice(matches),
        "new_matches": find_new_matches(case, subjects) if reviewing else [],
        "left_out": [match for match in matches if match.subject.id in case.left_out],
        "preview": preview_subjects(actor, subjects, names=added_names) if reviewing else None,
        "added_names": added_names,
        "row_titles": ROW_TITLES,
        "arrivals": count_arrivals(case, subjects) if can_be_stale else {},
        "verification": steps.find_verification(case),
        "approval": approvals[-1] if approvals else None,
        "exported": exported,
        "awaits_approval": awaits_approval(actor, case),
        "undecided": undecided,
        "dates": _describe_dates(case),
        "needs_another": steps.needs_second_approver(actor, case),
        "months_left": deadlines.months_left_to_extend(case),
        "denials": PrivacyStep.Denial.choices,
        "extensions": PrivacyStep.Extension.choices,
        "confirmation": CONFIRMATION,
    }


def _describe_receipt(request: ConsoleRequest, case: PrivacyRequest) -> dict[str, Any]:
    receipt = receipt_of(case)
    rows = load_rows((store, row_id) for _, store, row_id in case.to_review)
    return {
        "receipt": receipt,
        "groups": title_groups(receipt["groups"]),
        "touched": title_touched(receipt["touched"]),
        "caveats": list_caveats(receipt),
        "to_review": [
            {"kind": kind, "title": ROW_TITLES.get(store, "Record"), "row": row, "url": _link(request, store, row)}
            for kind, store, row_id in case.to_review
            if (row := rows.get((store, row_id)))
        ],
        "found": (receipt["quotes_remaining"] or 0) + (receipt["mentions_remaining"] or 0),
    }


def _link(request: ConsoleRequest, store: str, row: Any) -> str:
    """A checkpoint has no page, so it leads to its subject."""
    if store == "messages":
        return f"{url_for(request, 'session', row.subject_id, row.session_id)}#m{row.id}"
    return url_for(request, PAGE_OF_STORE.get(store, "subject"), row.subject_id)


def _declare_step(name: str, take_step: Callable[..., object], fields: type[Input]) -> None:
    @action(f"{BASE}{name}/", f"{name}_request", Right.PRIVACY)
    def view(request: ConsoleRequest, request_id: UUID) -> HttpResponse:
        take_step(actor=request.actor, request_id=request_id, **read_form(request.POST, fields))
        return done(request)


_declare_step("preview", preview_request, PreviewIn)
_declare_step("approve", steps.approve_request, NoteIn)
_declare_step("deny", steps.deny_request, ReasonIn)
_declare_step("cancel", steps.cancel_request, NoteIn)
_declare_step("extend", deadlines.extend_request, ExtendIn)


def _describe_dates(case: PrivacyRequest) -> dict[str, Any]:
    return {"received_on": case.received_on, "law": case.law}


@action(f"{BASE}edit/", "edit_request", Right.PRIVACY)
def correct_dates(request: ConsoleRequest, request_id: UUID) -> HttpResponse:
    with unchanged(request, lambda: _describe_dates(steps.find_request(request_id))):
        deadlines.edit_request(actor=request.actor, request_id=request_id, **read_form(request.POST, RequestEditIn))
    return done(request)


class ChoiceForm(NoteIn):
    # By internal id, since a form would not keep the spaces around a user_id.
    subjects = s.ListField(child=s.UUIDField(), max_length=MAX_SUBJECTS, default=list)
    user_id = Id(required=False)
    nobody = s.BooleanField(default=False)


def _leaves_a_choice(matches: list[Match]) -> bool:
    return any(match.ground != Ground.USER_ID for match in matches)


def _read_choice(case: PrivacyRequest, form: dict[str, Any]) -> list[str] | None:
    """None where there was nothing to choose from."""
    known = list_people().in_bulk(form["subjects"])
    if len(known) < len(set(form["subjects"])):
        raise Invalid("One of them has been erased or merged meanwhile. Reload the page.")
    chosen = [str(known[subject_id].user_id) for subject_id in form["subjects"]]
    if typed := form.get("user_id"):
        subject = find_typed(typed)
        if subject is None:
            raise Invalid("No subject has exactly that user id. Check its capitals and spaces.")
        chosen.append(str(subject.user_id))
    if chosen and form["nobody"]:
        raise Invalid("You chose someone, and also that it is nobody. Undo one of the two.")
    if chosen or form["nobody"]:
        return chosen
    if case.status != Status.RECEIVED or _leaves_a_choice(find_candidates(case)):
        raise Invalid("Tick each subject that is this person, or tick that none of them is.")
    return None


@action(f"{BASE}verify/", "verify_request", Right.PRIVACY)
def verify(request: ConsoleRequest, request_id: UUID) -> HttpResponse:
    form = read_form(request.POST, ChoiceForm)
    with tenant_scope(request.actor.tenant.id):
        user_ids = _read_choice(steps.find_request(request_id), form)
        verify_request(actor=request.actor, request_id=request_id, user_ids=user_ids, note=form.get("note", ""))
    return done(request)


@action(f"{BASE}export/", "export_request", Right.PRIVACY)
def export(request: ConsoleRequest, request_id: UUID) -> HttpResponseBase:
    chosen = read_form(request.POST, ExportIn)
    return respond_with_export(request, export_request(actor=request.actor, request_id=request_id), **chosen)


@action(f"{BASE}run/", "run_request", Right.PRIVACY)
def run(request: ConsoleRequest, request_id: UUID) -> HttpResponse:
    with tenant_scope(request.actor.tenant.id):
        case = steps.find_request(request_id)
    if case.kind == PrivacyRequest.Kind.ERASURE and request.POST.get("confirm", "").strip() != CONFIRMATION:
        raise Invalid(f"Type {CONFIRMATION} to confirm.")
    run_request_soon(actor=request.actor, request_id=request_id, **read_form(request.POST, RunRequestIn))
    return done(request)


@action(f"{BASE}receipt/", "request_receipt", Right.PRIVACY)
def download_receipt(request: ConsoleRequest, request_id: UUID) -> HttpResponse:
    return respond_with_receipt(find_receipt(actor=request.actor, request_id=request_id))
