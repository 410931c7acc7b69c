"""A subject's conversations, and their transcripts."""

from uuid import UUID

from django.db.models import OuterRef, Subquery
from django.db.models.functions import Left
from django.http import HttpResponse
from django.shortcuts import redirect

from memory.content.deletion import delete_session, delete_source
from memory.content.sessions import said_after
from memory.lib.errors import found
from memory.models import Message, Session, unexpired
from memory.tenancy.scope import tenant_scope
from shirube_site.console.access import Right
from shirube_site.console.listing import count_of, paginate
from shirube_site.console.pages.subject.tabs import BASE, get_subject, show_tab
from shirube_site.console.routing import ConsoleRequest, action, done, page, url_for

# On one page of a transcript.
TURNS = 500


@page(f"{BASE}sessions/", "subject_sessions")
def show_sessions(request: ConsoleRequest, subject_id: UUID) -> HttpResponse:
    subject, messages = get_subject(request, subject_id), Message.objects.filter(unexpired())
    first = messages.filter(session=OuterRef("id")).order_by("created_at", "sequence")
    sessions = Session.objects.filter(subject=subject).order_by("-last_active_at", "id")
    sessions = sessions.select_related("contributor").annotate(
        turns=count_of(messages, "session"),
        opening=Subquery(first.values(start=Left("content", 200))[:1]),
        began_at=Subquery(first.values("created_at")[:1]),
    )
    rows = paginate(request, sessions)
    return show_tab(request, subject, "sessions", "sessions", rows, rows=rows)


def _get_session(subject_id: UUID, session_id: UUID) -> Session:
    sessions = Session.objects.select_related("subject", "contributor")
    return found(sessions.filter(id=session_id, subject=subject_id).first(), "session")


@page(f"{BASE}sessions/<uuid:session_id>/", "session")
def show_transcript(request: ConsoleRequest, subject_id: UUID, session_id: UUID) -> HttpResponse:
    session = _get_session(subject_id, session_id)
    turns = Message.objects.filter(unexpired(), session=session).order_by("created_at", "sequence")
    rows = paginate(request, turns, TURNS)
    return show_tab(request, session.subject, "transcript", "sessions", [session, *rows], session=session, rows=rows)


@page("messages/<uuid:message_id>/", "turn")
def go_to_turn(request: ConsoleRequest, message_id: UUID) -> HttpResponse:
    """Its page of the transcript is worked out only when a link is followed."""
    messages = Message.objects.filter(unexpired())
    turn = found(messages.filter(id=message_id).first(), "message")
    place = messages.filter(session=turn.session_id).exclude(said_after(turn)).count() - 1
    transcript = url_for(request, "session", turn.subject_id, turn.session_id)
    return redirect(f"{transcript}?page={place // TURNS + 1}#m{turn.id}")


@action(f"{BASE}sessions/<uuid:session_id>/delete/", "delete_session", Right.DATA)
def remove_session(request: ConsoleRequest, subject_id: UUID, session_id: UUID) -> HttpResponse:
    with tenant_scope(request.actor.tenant.id):
        session = _get_session(subject_id, session_id)
    user_id = (session.contributor or session.subject).user_id
    delete_session(actor=request.actor, user_id=user_id, session_id=session.client_id, shared=session.subject.is_shared)
    return done(
        request,
        "The conversation is deleted, with the memories and facts that rested only on it.",
        then=url_for(request, "subject_sessions", subject_id),
    )


@action("messages/<uuid:message_id>/delete/", "delete_message", Right.DATA)
def remove_message(request: ConsoleRequest, message_id: UUID) -> HttpResponse:
    delete_source(actor=request.actor, model=Message, source_id=message_id)
    return done(request, "The message is deleted, with the memories and facts that rested only on it.")
