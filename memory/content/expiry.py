"""The chores that really delete what has expired. Reads do not wait for them: see `memory.models.unexpired`."""

from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from memory.content.deletion import remove_sources
from memory.content.guards import UNHELD
from memory.models import AuditEvent, Endorsement, Memory, MemoryVersion, Message, Session, Subject, Tenant
from memory.privacy.audit import Action, record
from memory.tenancy.actors import system_actor
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import lock_subject

# For each transaction, so that a subject's writes never wait long.
ROWS = 2000
SUBJECTS_PER_SWEEP = 1000


def _expired(model: type[Message] | type[Memory]) -> QuerySet[Any]:
    expired = model.objects.filter(UNHELD, expires_at__lte=Now())
    # A shared memory takes its endorsements and earlier wordings along, which can be other people's.
    for others in (Endorsement, MemoryVersion) if model is Memory else ():
        expired = expired.exclude(id__in=others.objects.filter(contributor__held_since__isnull=False).values("memory"))
    return expired


def delete_expired(tenant: Tenant) -> None:
    with tenant_scope(tenant.id):
        subject_ids = {
            subject_id
            for model in (Message, Memory)
            for subject_id in _expired(model).values_list("subject", flat=True).distinct()[:SUBJECTS_PER_SWEEP]
        }
    for subject_id in subject_ids:
        while _delete_some(tenant, subject_id):
            pass


def _delete_some(tenant: Tenant, subject_id: UUID) -> bool:
    with tenant_scope(tenant.id):
        subject = lock_subject(subject_id)
        messages = dict(_expired(Message).filter(subject=subject_id).values_list("id", "session")[:ROWS])
        memories = list(_expired(Memory).filter(subject=subject_id).values_list("id", flat=True)[:ROWS])
        if subject is None or not (messages or memories):
            return False
        remove_sources(subject, [*messages, *memories], expired=True)
        emptied = ~Exists(Message.objects.filter(session=OuterRef("id")))
        sessions, _ = Session.objects.filter(emptied, id__in=set(messages.values())).delete()
        counts = {"messages": len(messages), "memories": len(memories), "sessions": sessions}
        record(system_actor(tenant), Action.DATA_EXPIRED, subject, **counts)
        return True


def delete_old_audit_events(tenant: Tenant) -> None:
    if tenant.audit_days is None:
        return
    with tenant_scope(tenant.id):
        # Whole days, so that the log is trimmed, and says so, once a day at most.
        today = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
        old = AuditEvent.objects.filter(timestamp__lt=today - timedelta(days=tenant.audit_days + 1))
        held = Subject.objects.exclude(held_since=None).values("id")
        if removed := old.exclude(subject__in=held).delete()[0]:
            record(system_actor(tenant), Action.AUDIT_TRIMMED, rows=removed)
