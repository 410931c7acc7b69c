"""What compliance forbids: deleting data under a legal hold, and storing again what was erased.

The database itself guards holds: see `memory.tenancy.constraints.KeptUnderHold`.
"""

from datetime import datetime

from django.db.models import Q

from memory.lib.errors import OnHold
from memory.lib.prepared_sql import fetch
from memory.models import Subject
from memory.tenancy.scope import current_tenant_id
from memory.tenancy.subjects import find_subject, hash_user_id
from memory.tenancy.tables import TenantModel

# Rows with a subject and a contributor that no hold covers. Background work keeps to these, or it would be refused.
UNHELD = Q(subject__held_since=None, contributor__held_since=None)


def has_held(model: type[TenantModel], condition: Q) -> bool:
    return model.objects.filter(condition).exclude(UNHELD).exists()


def refuse_if_held(subject: Subject | None) -> None:
    """For refusing before any work is done."""
    if subject and subject.held_since:
        raise OnHold


def find_erasure_time(user_id: str | None) -> datetime | None:
    """When this user_id was last erased. It waits for an erasure that is under way."""
    if user_id is None:
        return None
    find_subject(user_id, lock=True)
    id_hash = hash_user_id(current_tenant_id(), user_id)
    rows = fetch("SELECT erased_at FROM memory_tombstone WHERE id_hash = %(hash)s", hash=id_hash)
    return rows[0][0] if rows else None


def was_erased(said_at: datetime | None, erased_at: datetime | None, *, imported: bool) -> bool:
    """Whether a row would bring an erased person back. An undated one is new, unless it comes from an import."""
    return erased_at is not None and (said_at <= erased_at if said_at else imported)
