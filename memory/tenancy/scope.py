"""One tenant at a time.

Invariants:
- Tenant data is touched only inside `tenant_scope`, which is one transaction. The tenant is set for that transaction
  alone, so it cannot leak to the next user of the connection, with or without a pooler.
- Outside a scope, managers raise `NoTenant`, and so does the database's own policy. Neither returns an empty result.
- Scopes nest only for the same tenant.
- What the database refuses because of a legal hold leaves a scope as `OnHold`: see `constraints.KeptUnderHold`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from uuid import UUID

from django.db import DatabaseError, transaction

from memory.lib.errors import OnHold
from memory.lib.prepared_sql import fetch

TENANT_SETTING = "shirube.tenant"
# The SQLSTATE that the database's function `shirube_refuse_held` raises.
HELD = "SH001"

_current: ContextVar[UUID | None] = ContextVar("tenant", default=None)


class NoTenant(RuntimeError):
    pass


def current_tenant_id() -> UUID:
    tenant_id = _current.get()
    if tenant_id is None:
        raise NoTenant("Tenant data was used outside tenant_scope().")
    return tenant_id


@contextmanager
def tenant_scope(tenant_id: UUID) -> Iterator[None]:
    """A transaction in which only this tenant's rows exist. An inner scope joins the outer one."""
    outer = _current.get()
    if outer is not None:
        if outer != tenant_id:
            raise NoTenant("A scope for one tenant was opened inside another's.")
        yield
        return
    try:
        with transaction.atomic(), _setting_tenant(tenant_id):
            yield
    except DatabaseError as error:
        if getattr(error.__cause__, "sqlstate", None) == HELD:
            raise OnHold from None
        raise


@contextmanager
def _setting_tenant(tenant_id: UUID) -> Iterator[None]:
    """It ends before the commit, so that what runs on commit can open a scope of its own."""
    token = _current.set(tenant_id)
    try:
        fetch(f"SELECT set_config('{TENANT_SETTING}', %(tenant)s, true)", tenant=str(tenant_id))
        yield
    finally:
        _current.reset(token)
