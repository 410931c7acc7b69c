"""How long each kind of memory lives."""

from datetime import datetime, timedelta

from memory.models import Tenant


def default_expiry(tenant: Tenant, memory_type: str, stored_at: datetime) -> datetime | None:
    """Counted from when it is stored, not from when it was said, so that imported history does not vanish at once."""
    days: int | None = getattr(tenant, f"{memory_type}_days")
    return None if days is None else stored_at + timedelta(days=days)
