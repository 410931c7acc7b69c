"""A tenant's quotas. Only the instance's administrator sets them."""

from collections.abc import Mapping

from django.conf import settings

from memory.jobs.backlog import forget_backlog_counts
from memory.lib.errors import Invalid
from memory.models import Tenant
from memory.privacy.audit import Action, record
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope

# The largest value that each column holds.
QUOTAS = {"max_backlog": 2**31 - 1, "max_daily_tokens": 2**63 - 1}


def read_quotas(tenant: Tenant) -> dict[str, int]:
    """The quotas in force. Zero is no limit."""
    defaults = {"max_backlog": settings.SHIRUBE_MAX_BACKLOG, "max_daily_tokens": settings.SHIRUBE_MAX_DAILY_TOKENS}
    return {name: defaults[name] if (own := getattr(tenant, name)) is None else own for name in QUOTAS}


def set_quotas(*, actor: Actor, changes: Mapping[str, int | None]) -> Tenant:
    """None goes back to the instance's default."""
    for name, value in changes.items():
        if value is not None and not 0 <= value <= QUOTAS[name]:
            raise Invalid.field(name, f"Give a number from 0 to {QUOTAS[name]}.")
    with tenant_scope(actor.tenant.id):
        tenant = Tenant.objects.select_for_update(no_key=True).get(id=actor.tenant.id)
        if changed := {name: value for name, value in changes.items() if value != getattr(tenant, name)}:
            before = {name: getattr(tenant, name) for name in changed}
            for name, value in changed.items():
                setattr(tenant, name, value)
            tenant.save(update_fields=list(changed))
            record(actor, Action.QUOTAS_CHANGED, before=before, after=changed)
    forget_backlog_counts()
    return tenant
