"""Conversation threads, and the short-term memory that they hold."""

from datetime import datetime, timedelta

from memory.content import unexpired
from memory.models import Message, Session, Subject, Tenant
from memory.subjects import Destination
from memory.tenancy.datakey import keyed_hash, seal

SHORT_TERM_MESSAGES = 20


def find_session(subject: Subject, session_id: str, *, contributor: Subject | None = None) -> Session | None:
    id_hash = keyed_hash(subject.tenant_id, "session_id", session_id)
    return Session.objects.filter(subject=subject, id_hash=id_hash, contributor=contributor).first()


def is_active(tenant: Tenant, session: Session, now: datetime) -> bool:
    return session.ended_at is None and now - session.last_active_at < timedelta(hours=tenant.session_idle_hours)


def open_session(tenant: Tenant, destination: Destination, session_id: str, now: datetime) -> Session:
    """Find or start the session. One that has ended or idled starts again, with no short-term memory."""
    session = find_session(destination.subject, session_id, contributor=destination.contributor)
    if session is None:
        return Session.objects.create(
            subject=destination.subject,
            contributor=destination.contributor,
            id_hash=keyed_hash(tenant.id, "session_id", session_id),
            sealed_id=seal(tenant.id, "session_id", session_id),
            created_at=now,
            last_active_at=now,
            resumed_at=now,
        )
    if not is_active(tenant, session, now):
        session.resumed_at, session.ended_at = now, None
    session.last_active_at = now
    session.save(update_fields=["resumed_at", "ended_at", "last_active_at"])
    return session


def read_short_term(tenant: Tenant, session: Session, now: datetime) -> list[Message]:
    """The session's last messages, oldest first."""
    if not is_active(tenant, session, now):
        return []
    recent = Message.objects.filter(unexpired(now), session=session, stored_at__gte=session.resumed_at)
    return list(recent.order_by("-created_at", "-sequence")[:SHORT_TERM_MESSAGES])[::-1]
