"""Deleting every memory that passes a filter. A filter that could match more than it says is refused."""

from typing import Any

from django.db.models import Q

from memory.content.deletion import remove_sources
from memory.ledger.entries import note_change
from memory.ledger.lines import Kind
from memory.lib.errors import Invalid
from memory.models import Memory, Tenant
from memory.privacy.audit import Action, record
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import hash_user_id, lock_subjects


def of_user(tenant: Tenant, *user_ids: str) -> Q:
    return Q(subject__id_hash__in=[hash_user_id(tenant.id, user_id) for user_id in user_ids])


def _holds_empty(value: Any) -> bool:
    if not isinstance(value, dict | list):
        return False
    return not value or any(map(_holds_empty, value.values() if isinstance(value, dict) else value))


def check_matchable(name: str, given: Any, *, scrubbed: Any) -> None:
    """Every list contains the empty list, and every scrubbed e-mail address looks like every other."""
    if _holds_empty(given):
        raise Invalid.field(name, "An empty list or object would match everything.")
    if scrubbed != given:
        raise Invalid.field(name, "This holds a value that scrubbing removes, so it cannot be told from others.")


def delete_memories(*, actor: Actor, condition: Q) -> int:
    """All or, if one of their subjects is under a legal hold, none. The shared scope is left alone."""
    if not condition:
        raise Invalid("A bulk delete needs a filter.")
    deleted = 0
    with tenant_scope(actor.tenant.id):
        memories = Memory.objects.filter(condition).exclude(subject=actor.tenant.id)
        for subject in lock_subjects(set(memories.values_list("subject", flat=True).distinct())):
            if ids := list(memories.filter(subject=subject).values_list("id", flat=True)):
                remove_sources(subject, ids)
                record(actor, Action.MEMORY_DELETED, subject, memories=len(ids))
                note_change(actor, Kind.SOURCES, ids=ids)
                deleted += len(ids)
    return deleted
