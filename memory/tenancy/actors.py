from dataclasses import dataclass

from memory.errors import Forbidden
from memory.tenancy.models import Tenant

ALL_SCOPES = ("read", "write", "share", "erase", "admin")


@dataclass(frozen=True)
class Actor:
    """Who calls a service, and for which tenant. `label` goes into the audit log, so it is an id, never a name."""

    tenant: Tenant
    label: str
    scopes: frozenset[str]

    def require(self, scope: str) -> None:
        if scope not in self.scopes:
            raise Forbidden(f"This needs the '{scope}' scope.", code="missing_scope")


def system_actor(tenant: Tenant) -> Actor:
    """Shirube itself, or whoever runs its commands on the server."""
    return Actor(tenant, "system", frozenset(ALL_SCOPES))
