"""The list of subjects, and finding one."""

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect

from graphapp.models import Edge
from memory.compliance.lookup import look_up
from memory.models import Memory, Message, Subject, unexpired
from memory.privacy.identifiers import hash_for_lookup
from memory.tenancy.subjects import find_subject, list_people
from shirube_site.console.access import Right
from shirube_site.console.listing import count_of, paginate
from shirube_site.console.routing import ConsoleRequest, page, show, url_for


def _with_counts(subjects: QuerySet[Subject]) -> QuerySet[Subject]:
    return subjects.annotate(
        messages=count_of(Message.objects.filter(unexpired()), "subject"),
        memories=count_of(Memory.objects.filter(unexpired()), "subject"),
        facts=count_of(Edge.objects.filter(valid_to=None), "subject"),
    )


@page("subjects/", "subjects")
def show_subjects(request: ConsoleRequest) -> HttpResponse:
    """Ids are stored encrypted, so a search is for one exact id, or for an identifier."""
    subjects = list_people().order_by("-created_at", "id")
    matches = {}
    if wanted := request.asked.get("q", ""):
        if exact := find_subject(wanted) or find_subject(wanted.strip()):
            return redirect(url_for(request, "subject", exact.id))
        if Right.PRIVACY in request.rights and hash_for_lookup(request.actor.tenant.id, wanted):
            matches = {match.subject.id: match for match in look_up(actor=request.actor, identifier=wanted)}
        subjects = subjects.filter(id__in=matches)
    # The page is chosen first, so that only its rows are counted.
    rows = paginate(request, subjects.values_list("id", flat=True))
    rows.object_list = _with_counts(subjects.filter(id__in=list(rows)))
    return show(request, "subjects", "Subjects", rows=rows, wanted=wanted, matches=matches)
