"""A user id as staff type it."""

from memory.models import Tenant
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import find_subject


def trim_user_id(tenant: Tenant, typed: str) -> str:
    """Spaces around it are a slip, unless a subject has exactly that id: the API keeps them. It can come out empty."""
    if typed == typed.strip():
        return typed
    with tenant_scope(tenant.id):
        return typed if find_subject(typed) else typed.strip()
