"""Which tenant the console opens after a login."""

from django.contrib.auth.models import User

from memory.accounts.tenants import has_data
from memory.models import Tenant
from shirube_site.console.access import visible_tenants
from shirube_site.ops.demo import DEMO_TENANT


def choose_tenant(user: User) -> Tenant | None:
    """The oldest that holds anything, so that a first write is seen whichever key made it. The demo comes last."""
    tenants = sorted(visible_tenants(user), key=lambda tenant: (tenant.name == DEMO_TENANT, tenant.created_at))
    return next(filter(has_data, tenants), tenants[0] if tenants else None)
