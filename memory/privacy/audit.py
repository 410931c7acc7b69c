"""The audit log. A row is written inside the transaction of the change that it records."""

import hmac
import json
from collections.abc import Iterable, Sequence
from datetime import datetime
from enum import StrEnum
from typing import Any
from uuid import UUID

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import QuerySet

from memory.privacy.models import AuditEvent
from memory.privacy.scrubbing import ENTITY_TYPES, Finding
from memory.tenancy.actors import Actor
from memory.tenancy.models import Subject
from memory.tenancy.subjects import find_subject, read_audit_secret

LOGGED_TYPES = sorted({*ENTITY_TYPES, "DENIED_TERM"})
NEWEST_FIRST = ("-timestamp", "-id")


class Action(StrEnum):
    PII_ANONYMIZATION = "pii_anonymization"
    MEMORY_ADDED = "memory_added"
    MEMORY_DELETED = "memory_deleted"
    MEMORY_EDITED = "memory_edited"
    DOCUMENT_STORED = "document_stored"
    DOCUMENT_DELETED = "document_deleted"
    MESSAGE_DELETED = "message_deleted"
    SESSION_DELETED = "session_deleted"
    DATA_EXPIRED = "data_expired"
    USER_FORGOTTEN = "user_forgotten"
    USER_EXPORTED = "user_exported"
    USERS_MERGED = "users_merged"
    IDENTIFIERS_REGISTERED = "identifiers_registered"
    IDENTIFIER_LOOKUP = "identifier_lookup"
    PRIVACY_REQUEST = "privacy_request"
    HOLD_PLACED = "hold_placed"
    HOLD_LIFTED = "hold_lifted"
    POLICY_CHANGED = "policy_changed"
    AUDIT_EXPORTED = "audit_exported"
    MEMBER_INVITED = "member_invited"
    INVITATION_REVOKED = "invitation_revoked"
    AUDIT_TRIMMED = "audit_trimmed"
    BACKUP_MADE = "backup_made"
    BACKUP_RESTORED = "backup_restored"
    DATA_IMPORTED = "data_imported"
    DATA_EXPORTED = "data_exported"
    CHECKPOINTS_DELETED = "checkpoints_deleted"
    QUOTAS_CHANGED = "quotas_changed"
    TENANT_CREATED = "tenant_created"
    KEY_CREATED = "key_created"
    KEY_REVOKED = "key_revoked"
    MEMBER_ADDED = "member_added"
    MEMBER_CHANGED = "member_changed"
    MEMBER_REMOVED = "member_removed"
    RESET_LINK_MADE = "reset_link_made"
    RESET_LINK_REVOKED = "reset_link_revoked"
    PASSWORD_RESET = "password_reset"
    SIGN_ON_LINKED = "sign_on_linked"
    SIGN_ON_UNLINKED = "sign_on_unlinked"
    SUBJECT_VIEWED = "subject_viewed"
    AGENT_CREATED = "agent_created"
    AGENT_CHANGED = "agent_changed"
    AGENT_DELETED = "agent_deleted"
    FACT_ADDED = "fact_added"
    FACT_CHANGED = "fact_changed"
    FACT_DELETED = "fact_deleted"
    NODE_CHANGED = "node_changed"
    NODE_DELETED = "node_deleted"
    NODES_MERGED = "nodes_merged"
    GRAPH_EXPORTED = "graph_exported"
    GRAPH_IMPORTED = "graph_imported"
    GRAPH_REEXTRACTED = "graph_reextracted"
    GRAPH_PAUSED = "graph_paused"
    GRAPH_RESUMED = "graph_resumed"
    GRAPH_RESET = "graph_reset"
    JOBS_RETRIED = "jobs_retried"


def _build_event(actor: Actor, action: Action, subject: Subject | UUID | None, details: dict[str, Any]) -> AuditEvent:
    return AuditEvent(
        actor=actor.label,
        action=action,
        subject=subject.id if isinstance(subject, Subject) else subject,
        details=json.loads(json.dumps(details, cls=DjangoJSONEncoder)),
    )


def record(actor: Actor, action: Action, subject: Subject | UUID | None = None, **details: Any) -> None:
    """`details` are ids, counts and codes, never free text: erasure cannot reach this table."""
    _build_event(actor, action, subject, details).save(force_insert=True)


def record_each(actor: Actor, action: Action, subjects: Iterable[UUID], **details: Any) -> None:
    AuditEvent.objects.bulk_create(_build_event(actor, action, subject, details) for subject in subjects)


def hash_original(secret: str, original: str) -> str:
    return hmac.digest(bytes.fromhex(secret), original.encode(errors="surrogatepass"), "sha256").hex()


def build_anonymization(
    actor: Actor, subject: Subject, *, original: str, findings: Sequence[Finding], agent_id: str, **details: Any
) -> AuditEvent:
    """The hash is under the subject's own secret. Erasure destroys that, and nobody can test a guess against it."""
    event = _build_event(actor, Action.PII_ANONYMIZATION, subject, details)
    event.agent_id = agent_id
    event.entities_found = [{"type": finding.type, "score": round(finding.score, 2)} for finding in findings]
    event.original_hash = hash_original(read_audit_secret(subject), original)
    return event


def find_subjects(recorded_ids: Iterable[UUID | None]) -> dict[UUID, Subject]:
    """Whom each id in the log stands for now, which a merge changes. Those who were erased are left out."""
    ids = {each for each in recorded_ids if each}
    subjects = Subject.objects.in_bulk(ids)
    if others := ids - subjects.keys():
        for subject in Subject.objects.filter(former_ids__overlap=list(others)):
            subjects |= dict.fromkeys(others.intersection(subject.former_ids), subject)
    return subjects


def search_events(*, user_id: str | None = None, subject: UUID | None = None, **filters: Any) -> QuerySet[AuditEvent]:
    """What the API, the console's page and its CSV file all list. `user_id` goes before `subject`."""
    named = find_subject(user_id) if user_id else None
    events = select_events(subject=named or subject, **filters).order_by(*NEWEST_FIRST)
    return events.none() if user_id and not named else events


def select_events(
    *,
    subject: Subject | UUID | None = None,
    entity_type: str = "",
    action: str = "",
    since: datetime | None = None,
    until: datetime | None = None,
) -> QuerySet[AuditEvent]:
    """A subject's rows include those of everyone who was merged into them. An erased one's id still finds theirs."""
    events = AuditEvent.objects.all()
    if isinstance(subject, UUID):
        subject = find_subjects([subject]).get(subject, subject)
    if subject:
        events = events.filter(
            subject__in=[subject.id, *subject.former_ids] if isinstance(subject, Subject) else [subject]
        )
    if entity_type:
        events = events.filter(entities_found__contains=[{"type": entity_type}])
    if action:
        events = events.filter(action=action)
    if since:
        events = events.filter(timestamp__gte=since)
    if until:
        events = events.filter(timestamp__lte=until)
    return events
