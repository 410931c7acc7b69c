"""The chores that really delete what has expired. Reads do not wait for them: see `memory.models.unexpired`."""

from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Now

from memory.content.deletion import remove_sources
from memory.content.guards import UNHELD
from memory.lib.due import Times, earliest
from memory.models import Endorsement, Memory, MemoryVersion, Message, Session, Tenant
from memory.privacy.audit import Action, record
from memory.tenancy.actors import system_actor
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import lock_subject

# For each transaction, so that a subject's writes never wait long.
ROWS = 2000
SUBJECTS_PER_SWEEP = 1000


def _unheld(model: type[Message] | type[Memory]) -> QuerySet[Any]:
    rows = model.objects.filter(UNHELD)
    # A shared memory takes its endorsements and earlier wordings along, which can be other people's.
    for others in (Endorsement, MemoryVersion) if model is Memory else ():
        held = others.objects.filter(memory=OuterRef("id"), contributor__held_since__isnull=False)
        rows = rows.exclude(Exists(held))
    return rows


def _expired(model: type[Message] | type[Memory]) -> QuerySet[Any]:
    return _unheld(model).filter(expires_at__lte=Now())


def when_sources_expire(tenant: Tenant) -> Times:
    return earliest(_unheld(Message), "expires_at") + earliest(_unheld(Memory), "expires_at")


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
