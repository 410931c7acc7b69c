"""The list of subjects, and finding one."""

from uuid import UUID

from django.core.paginator import Page
from django.http import HttpResponse
from django.shortcuts import redirect

from graphapp.models import Edge
from graphapp.query.people import MAX_FOUND, find_people, read_names
from memory.compliance.lookup import look_up
from memory.models import Memory, Message, Subject, unexpired
from memory.privacy.identifiers import hash_for_lookup
from memory.tenancy.subjects import list_people
from shirube_site.console.access import Right
from shirube_site.console.listing import count_of, paginate
from shirube_site.console.routing import ConsoleRequest, page, show, url_for
from shirube_site.console.user_ids import find_typed
from shirube_site.console.viewing import record_views


@page("subjects/", "subjects")
def show_subjects(request: ConsoleRequest) -> HttpResponse:
    typed = request.asked.get("q", "")
    if not (wanted := typed.strip()):
        rows = paginate(request, list_people().order_by("-created_at", "id").values_list("id", flat=True))
        return _show_rows(request, rows)
    if exact := find_typed(typed):
        return redirect(url_for(request, "subject", exact.id))
    matches = {}
    if Right.PRIVACY in request.rights and hash_for_lookup(request.actor.tenant.id, wanted):
        matches = {match.subject.id: match for match in look_up(actor=request.actor, identifier=wanted)}
    found = find_people(wanted)
    people = {person.subject.id: person for person in found.people}
    rows = paginate(request, list(matches | people))
    most = MAX_FOUND if found.has_more else None
    return _show_rows(request, rows, wanted=wanted, matches=matches, people=people, most=most)


def _show_rows(request: ConsoleRequest, rows: Page[UUID], **context: object) -> HttpResponse:
    """The page is chosen first, so that only its rows are counted."""
    ids = list(rows)
    counted = Subject.objects.annotate(
        messages=count_of(Message.objects.filter(unexpired()), "subject"),
        memories=count_of(Memory.objects.filter(unexpired()), "subject"),
        facts=count_of(Edge.objects.filter(valid_to=None), "subject"),
    ).in_bulk(ids)
    subjects, names = [counted[each] for each in ids if each in counted], read_names(ids)
    # Unlike an id, a name is something that they said.
    record_views(request, "subjects", [subject for subject in subjects if subject.id in names], part=True)
    return show(request, "subjects", "Subjects", rows=rows, subjects=subjects, names=names, **context)
