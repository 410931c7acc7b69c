"""The console's pages. Each runs inside its tenant's scope, and gives a template and its context."""

from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.db.models import Func, OuterRef, QuerySet, Subquery
from django.http import Http404, HttpRequest

from graphapp.models import Edge
from graphapp.reading import read_graph
from memory.content import unexpired
from memory.models import Memory, Message, Subject
from memory.privacy.audit import Action, record, select_events
from memory.tenancy.actors import Actor

Page = tuple[str, dict[str, Any]]
ROWS = 50
FACTS = 200


def _page(request: HttpRequest, rows: QuerySet[Any], parameter: str = "page") -> dict[str, Any]:
    return {"rows": Paginator(rows, ROWS).get_page(request.GET.get(parameter)), "parameter": parameter}


def _count(rows: QuerySet[Any]) -> Subquery:
    return Subquery(rows.filter(subject=OuterRef("id")).values(count=Func("id", function="COUNT")))


def show_subjects(request: HttpRequest, actor: Actor) -> Page:
    subjects = Subject.objects.exclude(id=actor.tenant.id).annotate(
        messages=_count(Message.objects.filter(unexpired())),
        memories=_count(Memory.objects.filter(unexpired())),
        facts=_count(Edge.objects.filter(valid_to=None)),
    )
    return "console/subjects.html", {"title": "Subjects", "subjects": _page(request, subjects.order_by("-created_at"))}


def show_subject(request: HttpRequest, actor: Actor, subject_id: UUID) -> Page:
    subject = Subject.objects.filter(id=subject_id).first()
    if subject is None:
        raise Http404
    if not subject.is_shared:
        record(actor, Action.SUBJECT_VIEWED, subject)
    newest_first = ("-created_at", "-sequence")
    return "console/subject.html", {
        # Titles end up in the browser's history, so this one does not hold the user_id.
        "title": "Shared scope" if subject.is_shared else "Subject",
        "subject": subject,
        "graph": read_graph(subject, limit=FACTS),
        "memories": _page(
            request, Memory.objects.filter(unexpired(), subject=subject).order_by(*newest_first), "memories"
        ),
        "turns": _page(request, Message.objects.filter(unexpired(), subject=subject).order_by(*newest_first), "turns"),
    }


def show_shared_scope(request: HttpRequest, actor: Actor) -> Page:
    return show_subject(request, actor, actor.tenant.id)


def show_audit_log(request: HttpRequest, actor: Actor) -> Page:
    return "console/audit.html", {
        "title": "Audit log",
        "events": _page(request, select_events().order_by("-timestamp")),
    }
