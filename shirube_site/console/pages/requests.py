"""The queue of privacy requests, its register, and opening one."""

from collections.abc import Iterable
from typing import Any

from django.http import HttpResponse
from django.utils import timezone

from memory.api.privacy_requests import RequestIn
from memory.compliance.requests import default_law, open_request
from memory.content.content_json import iso
from memory.models import PrivacyRequest, PrivacyStep, Subject
from shirube_site.console.access import Right
from shirube_site.console.forms import read_form
from shirube_site.console.listing import name_actors, paginate, respond_with_csv
from shirube_site.console.routing import ConsoleRequest, action, done, page, show, url_for

Status = PrivacyRequest.Status

REGISTER_STEPS = (Status.VERIFIED, Status.APPROVED, Status.DENIED)
REGISTER_HEADER = (
    *("id", "kind", "law", "status", "subject", "received_on", "due_on", "closed_at", "on_time"),
    *(f"{step}_by" for step in REGISTER_STEPS),
    "rows_erased",
)


def _find_subjects(cases: Iterable[PrivacyRequest]) -> dict[Any, Subject]:
    return Subject.objects.in_bulk({case.subject for case in cases if case.subject})


@page("requests/", "requests", Right.PRIVACY)
def show_queue(request: ConsoleRequest) -> HttpResponse:
    closed = request.GET.get("show") == "closed"
    cases = PrivacyRequest.objects.filter(closed_at__isnull=not closed)
    rows = paginate(request, cases.order_by(*(["-closed_at"] if closed else ["due_on", "created_at"])))
    return show(request, "requests/queue", "Privacy requests", rows=rows, closed=closed, subjects=_find_subjects(rows))


@page("requests/new/", "new_request", Right.PRIVACY)
def show_new_request(request: ConsoleRequest) -> HttpResponse:
    law = default_law(request.actor.tenant)
    return show(request, "requests/new", "New privacy request", law=law, today=timezone.now().date())


@action("requests/open/", "open_request", Right.PRIVACY)
def open_new_request(request: ConsoleRequest) -> HttpResponse:
    case = open_request(actor=request.actor, **read_form(request.POST, RequestIn))
    return done(request, then=url_for(request, "request", case.id))


@page("requests/register/", "register_csv", Right.PRIVACY)
def export_register(request: ConsoleRequest) -> HttpResponse:
    """It holds no user id and no note, so it can be kept after the people in it are erased."""
    steps = PrivacyStep.objects.filter(step__in=REGISTER_STEPS).values_list("request", "step", "actor")
    taken = {(case_id, step): actor for case_id, step, actor in steps}
    actors = name_actors(taken.values())
    rows = (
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
            "yes" if (case.closed_at or timezone.now()).date() <= case.due_on else "no",
            *(actors.get(taken.get((case.id, step), "")) for step in REGISTER_STEPS),
            sum(case.counts.values()) if case.counts and case.kind == PrivacyRequest.Kind.ERASURE else None,
        )
        for case in PrivacyRequest.objects.order_by("received_on", "created_at")
    )
    return respond_with_csv("privacy-requests", REGISTER_HEADER, rows)
