"""The queue of privacy requests, its register, and opening one."""

from collections.abc import Iterable, Sequence
from uuid import UUID

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils import timezone

from memory.api.downloads import respond_with_file
from memory.api.privacy_requests import RequestIn
from memory.compliance.requests import CORRECTED, EXTENDED, default_law, open_request, with_reference
from memory.compliance.streaming import read_pages
from memory.content.content_json import iso
from memory.lib.chunks import spool
from memory.lib.errors import Invalid
from memory.models import PrivacyRequest, PrivacyStep, Subject
from shirube_site.console.access import Right
from shirube_site.console.forms import read_form
from shirube_site.console.listing import CSV, encode_csv, name_actors, paginate
from shirube_site.console.routing import ConsoleRequest, action, done, page, show, url_for

Status = PrivacyRequest.Status

REGISTER_STEPS = (Status.VERIFIED, Status.APPROVED, Status.DENIED)
REGISTER_HEADER = (
    *("id", "kind", "law", "status", "subject", "received_on", "due_on", "closed_at", "on_time"),
    *(f"{step}_by" for step in REGISTER_STEPS),
    *("rows_erased", "reference", "subjects", "missed_on", "denial_reason", "extension_reason"),
)


def _find_subjects(cases: Iterable[PrivacyRequest]) -> dict[UUID, list[Subject]]:
    known = Subject.objects.in_bulk({subject_id for case in cases for subject_id in case.subject_ids})
    return {case.id: [known[each] for each in dict.fromkeys(case.subject_ids) if each in known] for case in cases}


@page("requests/", "requests", Right.PRIVACY)
def show_queue(request: ConsoleRequest) -> HttpResponse:
    closed, reference = request.GET.get("show") == "closed", request.asked.get("reference", "").strip()
    cases = PrivacyRequest.objects.filter(closed_at__isnull=not closed)
    if reference:
        cases = with_reference(PrivacyRequest.objects.all(), reference)
        if cases.count() == 1:
            return redirect(url_for(request, "request", cases.get().id))
    rows = paginate(request, cases.order_by(*(["-closed_at"] if closed else ["due_on", "created_at"])))
    context = {"rows": rows, "closed": closed, "reference": reference, "subjects": _find_subjects(rows)}
    return show(request, "requests/queue", "Privacy requests", **context)


@page("requests/new/", "new_request", Right.PRIVACY)
def show_new_request(request: ConsoleRequest) -> HttpResponse:
    law = default_law(request.actor.tenant)
    return show(request, "requests/new", "New privacy request", law=law, today=timezone.now().date())


@action("requests/open/", "open_request", Right.PRIVACY)
def open_new_request(request: ConsoleRequest) -> HttpResponse:
    form = read_form(request.POST, RequestIn)
    if ("user_id" in form) == ("identifier" in form):
        raise Invalid("Give their e-mail address, phone number or CPF, or else their user id, but not both.")
    case = open_request(actor=request.actor, **form)
    return done(request, then=url_for(request, "request", case.id))


@page("requests/register/", "register_csv", Right.PRIVACY)
def export_register(request: ConsoleRequest) -> HttpResponseBase:
    """It holds no user id and no note, so it can be kept after the people in it are erased."""
    pages = read_pages(PrivacyRequest.objects.order_by("received_on", "created_at"))
    chunks = spool(encode_csv(REGISTER_HEADER, map(_list_register_rows, pages)))
    return respond_with_file(request, chunks, "privacy-requests.csv", CSV)


def _list_register_rows(cases: list[PrivacyRequest]) -> Iterable[Sequence[object]]:
    steps = PrivacyStep.objects.filter(request__in=cases, step__in=[*REGISTER_STEPS, CORRECTED, EXTENDED])
    taken: dict[tuple[UUID, str], str] = {}
    reasons: dict[tuple[UUID, str], str] = {}
    for case_id, step, actor, reason in steps.values_list("request", "step", "actor", "reason_code"):
        if step == CORRECTED:
            step = Status.VERIFIED
            taken.pop((case_id, Status.APPROVED), None)
        taken[case_id, step], reasons[case_id, step] = actor, reason
    actors = name_actors(taken.values())
    return (
        (
            *(
                case.id,
                case.kind,
                case.law,
                case.status,
                case.subject,
                case.received_on,
                case.due_on,
                iso(case.closed_at),
            ),
            "no" if case.is_late else "yes",
            *(actors.get(taken.get((case.id, step), "")) for step in REGISTER_STEPS),
            sum(case.counts.values()) if case.counts and case.kind == PrivacyRequest.Kind.ERASURE else None,
            *(case.reference, len(case.subject_ids), case.missed_on),
            *(reasons.get((case.id, step)) for step in (Status.DENIED, EXTENDED)),
        )
        for case in cases
    )
