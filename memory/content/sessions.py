"""Conversation threads, and the short-term memory that they hold."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime, timedelta

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from memory.content.destinations import Destination
from memory.lib.errors import found
from memory.lib.prepared_sql import Columns, fetch, insert_rows, update_row
from memory.models import UNEXPIRED_SQL, Message, Session, Subject, Tenant
from memory.tenancy.actors import Actor
from memory.tenancy.datakey import keyed_hash, seal
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import find_subject, lock_shared_scope, shared_scope

SHORT_TERM_MESSAGES = 20

_SESSION, _MESSAGE = Columns(Session, "session"), Columns(Message, "message")
FIND_SESSION = f"""
    SELECT {_SESSION} FROM memory_session session
    WHERE subject_id = %(subject)s AND id_hash = %(hash)s AND contributor_id IS NOT DISTINCT FROM %(contributor)s
"""
LATEST_MESSAGES = f"""
    SELECT {_MESSAGE} FROM memory_message message
    WHERE session_id = %(session)s AND stored_at >= %(since)s AND {UNEXPIRED_SQL}
    ORDER BY created_at DESC, sequence DESC LIMIT {SHORT_TERM_MESSAGES}
"""

_endings: list[Callable[[Session], None]] = []


def register_ending(follow: Callable[[Session], None]) -> None:
    """`follow` is called, under the subject's lock, each time that a client ends a session. Not when one idles."""
    _endings.append(follow)


def find_session(subject: Subject, session_id: str, *, contributor: Subject | None = None) -> Session | None:
    id_hash = keyed_hash(subject.tenant_id, "session_id", session_id)
    rows = fetch(FIND_SESSION, subject=subject.id, hash=id_hash, contributor=contributor and contributor.id)
    return _SESSION.build(rows[0]) if rows else None


def find_client_session(user_id: str | None, session_id: str, *, shared: bool = False) -> Session | None:
    """A shared session is its contributor's, so `user_id` is part of its name there too."""
    person = None if user_id is None else find_subject(user_id)
    if person is None and (user_id is not None or not shared):
        return None
    if shared or person is None:
        return find_session(shared_scope(), session_id, contributor=person)
    return find_session(person, session_id)


def select_sessions(user_id: str | None, *, shared: bool) -> QuerySet[Session]:
    """In the shared scope: those of this contributor, or those that have none."""
    person = None if user_id is None else find_subject(user_id)
    if person is None and user_id is not None:
        return Session.objects.none()
    return Session.objects.filter(Q(subject=F("tenant"), contributor=person) if shared else Q(subject=person))


def lock_session(actor: Actor, user_id: str | None, session_id: str, *, shared: bool) -> Session:
    if user_id is not None:
        find_subject(user_id, lock=True)
    if shared:
        actor.require("share")
        lock_shared_scope()
    return found(find_client_session(user_id, session_id, shared=shared), "session")


def end_session(*, actor: Actor, user_id: str | None, session_id: str, shared: bool = False) -> Session:
    """Its short-term memory is over. Its messages stay, as episodic memory."""
    with tenant_scope(actor.tenant.id):
        session = lock_session(actor, user_id, session_id, shared=shared)
        session.ended_at = session.ended_at or timezone.now()
        session.save(update_fields=["ended_at"])
        for follow in _endings:
            follow(session)
    return session


def is_active(tenant: Tenant, session: Session, now: datetime) -> bool:
    return session.ended_at is None and now - session.last_active_at < timedelta(hours=tenant.session_idle_hours)


def find_or_draft_session(destination: Destination, session_id: str, now: datetime) -> Session:
    """A new one is not stored until it is resumed or dated."""
    subject, contributor = destination.subject, destination.contributor
    return find_session(subject, session_id, contributor=contributor) or Session(
        subject=subject,
        contributor=contributor,
        id_hash=keyed_hash(subject.tenant_id, "session_id", session_id),
        sealed_id=seal(subject.tenant_id, "session_id", session_id),
        created_at=now,
        last_active_at=now,
        resumed_at=now,
    )


def resume_session(tenant: Tenant, session: Session, now: datetime) -> None:
    """One that has ended or idled starts again, with no short-term memory."""
    if session._state.adding:
        insert_rows([session])
        return
    if not is_active(tenant, session, now):
        session.resumed_at, session.ended_at = now, None
    session.last_active_at = now
    update_row(session, ["resumed_at", "ended_at", "last_active_at"])


def date_session(session: Session, said: Sequence[datetime], exported: Mapping[str, datetime]) -> None:
    """For history, which reopens no session. A new one is dated by its turns, or as it was `exported`."""
    if session._state.adding:
        for name, date in {"created_at": min(said), "last_active_at": max(said), **exported}.items():
            setattr(session, name, date)
        insert_rows([session])
    elif max(said) > session.last_active_at:
        session.last_active_at = max(said)
        update_row(session, ["last_active_at"])


def read_short_term(tenant: Tenant, session: Session | None) -> list[Message]:
    """The session's last messages, oldest first."""
    now = timezone.now()
    if session is None or not is_active(tenant, session, now):
        return []
    rows = fetch(LATEST_MESSAGES, session=session.id, since=session.resumed_at, now=now)
    return [_MESSAGE.build(row, session=session) for row in reversed(rows)]


def said_before(message: Message) -> Q:
    return Q(created_at__lt=message.created_at) | Q(created_at=message.created_at, sequence__lt=message.sequence)


def said_after(message: Message) -> Q:
    return Q(created_at__gt=message.created_at) | Q(created_at=message.created_at, sequence__gt=message.sequence)
