from dataclasses import dataclass
from uuid import UUID

from memory.lib.errors import Forbidden
from memory.tenancy.models import Tenant

ALL_SCOPES = ("read", "write", "share", "erase", "admin")
# The other scopes reach beyond one subject.
BOUND_SCOPES = ("read", "write")


@dataclass(frozen=True)
class Actor:
    """Who calls a service, and for which tenant. `label` goes into the audit log, so it is an id, never a name."""

    tenant: Tenant
    label: str
    scopes: frozenset[str]
    # The only subject that they may act for, if their key is bound to one.
    bound_to: UUID | None = None

    def require(self, scope: str) -> None:
        if scope not in self.scopes:
            raise Forbidden(f"This needs the '{scope}' scope.", code="missing_scope")


def system_actor(tenant: Tenant) -> Actor:
    """Shirube itself, or whoever runs its commands on the server."""
    return Actor(tenant, "system", frozenset(ALL_SCOPES))
