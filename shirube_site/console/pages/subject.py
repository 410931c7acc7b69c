"""Everything about one person, or about the shared scope, in tabs."""

from collections.abc import Iterable
from itertools import chain
from typing import Any
from uuid import UUID

from django.db.models import OuterRef, Subquery
from django.db.models.functions import Left
from django.http import HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from memory.api.memories import MemoryIn
from memory.api.privacy_serializers import ExportIn, respond_with_export
from memory.api.users import HoldFields
from memory.compliance.disclosure import export_directly
from memory.compliance.holds import set_hold
from memory.compliance.requests import open_request
from memory.content.deletion import delete_session, delete_source
from memory.content.editing import edit_memory
from memory.lib.categories import CATEGORIES
from memory.lib.errors import Invalid, NotFound, found
from memory.models import Memory, MemoryVersion, Message, PrivacyRequest, Session, Subject, unexpired, with_links
from memory.privacy.audit import select_events
from memory.privacy.intake import scrub_for
from memory.privacy.registry import count_rows
from memory.recall.search import search
from memory.recall.sources import Filters
from memory.tenancy.scope import tenant_scope
from shirube_site.console.access import Right
from shirube_site.console.forms import read_form
from shirube_site.console.listing import ROWS, count_of, paginate
from shirube_site.console.pages.audit import describe_events
from shirube_site.console.routing import ConsoleRequest, action, done, page, show, url_for
from shirube_site.console.viewing import Shown, record_views

BASE = "subjects/<uuid:subject_id>/"
TURNS = 500


def _get_subject(request: ConsoleRequest, subject_id: UUID) -> Subject:
    with tenant_scope(request.actor.tenant.id):
        return found(Subject.objects.filter(id=subject_id).first(), "subject")


def _get_user_id(request: ConsoleRequest, subject_id: UUID) -> str:
    return found(_get_subject(request, subject_id).user_id, "subject")


def _show_tab(
    request: ConsoleRequest, subject: Subject, template: str, tab: str, shown: Iterable[Shown] = (), **context: Any
) -> TemplateResponse:
    record_views(request, tab, [subject, *shown])
    title = "Shared scope" if subject.is_shared else "Subject"
    if subject.is_shared:
        context["current_link"] = url_for(request, "shared")
    return show(request, f"subject/{template}", title, subject=subject, tab=tab, **context)


@page("shared/", "shared")
def show_shared_scope(request: ConsoleRequest) -> HttpResponse:
    return redirect(url_for(request, "subject_memories", request.actor.tenant.id))


@page(BASE, "subject")
def show_sessions(request: ConsoleRequest, subject_id: UUID) -> HttpResponse:
    subject, messages = _get_subject(request, subject_id), Message.objects.filter(unexpired())
    first = messages.filter(session=OuterRef("id")).order_by("created_at", "sequence")
    sessions = Session.objects.filter(subject=subject).order_by("-last_active_at", "id")
    sessions = sessions.select_related("contributor").annotate(
        turns=count_of(messages, "session"),
        opening=Subquery(first.values(start=Left("content", 200))[:1]),
        began_at=Subquery(first.values("created_at")[:1]),
    )
    rows = paginate(request, sessions)
    return _show_tab(request, subject, "sessions", "sessions", rows, rows=rows)


def _get_session(subject_id: UUID, session_id: UUID) -> Session:
    sessions = Session.objects.select_related("subject", "contributor")
    return found(sessions.filter(id=session_id, subject=subject_id).first(), "session")


@page(f"{BASE}sessions/<uuid:session_id>/", "session")
def show_transcript(request: ConsoleRequest, subject_id: UUID, session_id: UUID) -> HttpResponse:
    session = _get_session(subject_id, session_id)
    turns = Message.objects.filter(unexpired(), session=session).order_by("created_at", "sequence")
    rows = paginate(request, turns, TURNS)
    return _show_tab(request, session.subject, "transcript", "sessions", [session, *rows], session=session, rows=rows)


@action(f"{BASE}sessions/<uuid:session_id>/delete/", "delete_session", Right.DATA)
def remove_session(request: ConsoleRequest, subject_id: UUID, session_id: UUID) -> HttpResponse:
    with tenant_scope(request.actor.tenant.id):
        session = _get_session(subject_id, session_id)
    user_id = (session.contributor or session.subject).user_id
    delete_session(actor=request.actor, user_id=user_id, session_id=session.client_id, shared=session.subject.is_shared)
    return done(
        request,
        "The session is deleted, with the facts that rested on it.",
        then=url_for(request, "subject", subject_id),
    )


@action("messages/<uuid:message_id>/delete/", "delete_message", Right.DATA)
def remove_message(request: ConsoleRequest, message_id: UUID) -> HttpResponse:
    delete_source(actor=request.actor, model=Message, source_id=message_id)
    return done(request, "The message is deleted, with the facts that rested on it.")


@page(f"{BASE}memories/", "subject_memories", scoped=False)
def show_memories(request: ConsoleRequest, subject_id: UUID) -> HttpResponse:
    """A search here does not count as an access: staff are not the agent."""
    subject, actor = _get_subject(request, subject_id), request.actor
    wanted, ranked = request.asked.get("q", "").strip()[:1000], None
    if wanted:
        query = scrub_for(actor.tenant, wanted)
        recall = search(
            actor=actor, user_id=subject.user_id, query=query, limit=4 * ROWS, filters=Filters(kinds=["memory"])
        )
        best = [hit.source for hit in recall.hits if hit.relevant and hit.source.subject_id == subject.id]
        ranked = [source for source in best if isinstance(source, Memory)][:ROWS]
    with tenant_scope(actor.tenant.id):
        memories = Memory.objects.filter(unexpired(), subject=subject).order_by("-created_at", "-sequence")
        rows = paginate(request, with_links(memories)) if ranked is None else ranked
        history: dict[UUID, list[MemoryVersion]] = {}
        for version in MemoryVersion.objects.filter(memory__in=[row.id for row in rows]).order_by("-written_at"):
            history.setdefault(version.memory_id, []).append(version)
        linked: dict[str, Any] = {
            "successors": memories.in_bulk([row.replaced_by_id for row in rows if row.replaced_by_id]),
            "messages_by_id": Message.objects.filter(unexpired()).in_bulk(
                [each for row in rows for each in row.source_ids]
            ),
        }
    shown = chain(rows, *history.values(), *(each.values() for each in linked.values()))
    choices = {"types": Memory.Type.values, "categories": CATEGORIES}
    return _show_tab(
        request, subject, "memories", "memories", shown, rows=rows, wanted=wanted, history=history, **linked, **choices
    )


@action("memories/<uuid:memory_id>/edit/", "edit_memory", Right.DATA)
def change_memory(request: ConsoleRequest, memory_id: UUID) -> HttpResponse:
    edit_memory(actor=request.actor, memory_id=memory_id, changes=read_form(request.POST, MemoryIn, partial=True))
    return done(request, "The memory is saved.")


@action("memories/<uuid:memory_id>/delete/", "delete_memory", Right.DATA)
def remove_memory(request: ConsoleRequest, memory_id: UUID) -> HttpResponse:
    delete_source(actor=request.actor, model=Memory, source_id=memory_id)
    return done(request, "The memory is deleted, with its history.")


@page(f"{BASE}audit/", "subject_audit", Right.AUDIT)
def show_audit_trail(request: ConsoleRequest, subject_id: UUID) -> HttpResponse:
    subject = _get_subject(request, subject_id)
    response = _show_tab(request, subject, "audit", "audit")
    # Read after this look was logged, so that the tab has the same rows as its export.
    response.context_data = {
        **(response.context_data or {}),
        **describe_events(request, select_events(subject=subject)),
    }
    return response


@page(f"{BASE}privacy/", "subject_privacy", Right.PRIVACY)
def show_privacy(request: ConsoleRequest, subject_id: UUID) -> HttpResponse:
    subject = _get_subject(request, subject_id)
    if subject.is_shared:
        raise NotFound("subject")
    cases = PrivacyRequest.objects.filter(PrivacyRequest.covering(subject.id)).order_by("-created_at")
    return _show_tab(request, subject, "privacy", "privacy", counts=count_rows(subject.id), cases=cases)


@action(f"{BASE}export/", "export_subject", Right.PRIVACY)
def export(request: ConsoleRequest, subject_id: UUID) -> HttpResponse:
    chosen = read_form(request.POST, ExportIn)
    export = export_directly(actor=request.actor, user_id=_get_user_id(request, subject_id))
    return respond_with_export(export, **chosen)


@action(f"{BASE}hold/", "hold_subject", Right.PRIVACY)
def hold(request: ConsoleRequest, subject_id: UUID) -> HttpResponse:
    form = read_form(request.POST, HoldFields)
    if form["held"] and not form.get("reason", "").strip():
        raise Invalid("Give the reason for the hold, such as a case number.")
    set_hold(actor=request.actor, user_id=_get_user_id(request, subject_id), **form)
    return done(request)


@action(f"{BASE}erase/", "erase_subject", Right.PRIVACY)
def begin_erasure(request: ConsoleRequest, subject_id: UUID) -> HttpResponse:
    case = open_request(
        actor=request.actor, kind=PrivacyRequest.Kind.ERASURE, user_id=_get_user_id(request, subject_id)
    )
    return done(request, then=url_for(request, "request", case.id))
