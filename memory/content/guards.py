"""What compliance forbids: deleting data under a legal hold, and storing again what was erased."""

from datetime import datetime

from memory.lib.errors import Conflict
from memory.lib.prepared_sql import fetch
from memory.models import Subject
from memory.tenancy.scope import current_tenant_id
from memory.tenancy.subjects import find_subject, hash_user_id


class OnHold(Conflict):
    code = "legal_hold"


def refuse_if_held(subject: Subject | None) -> None:
    if subject and subject.held_since:
        raise OnHold(f"This subject has been under a legal hold since {subject.held_since:%Y-%m-%d}. Lift it first.")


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
