"""What concerns a login as a whole, whichever tenants it is a member of."""

from collections.abc import Collection
from functools import partial
from uuid import UUID

from axes.utils import reset as lift_lockout
from django.contrib.auth.models import User
from django.db import transaction

from memory.models import Member, SignOnIdentity
from memory.privacy.audit import Action, record
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope


def record_in_each_tenant(user: User, action: Action, *, by: str, but: Collection[UUID] = ()) -> None:
    """A change to a login changes who can open each of its tenants. Scopes do not nest, so it waits for the commit."""

    def write(member: Member) -> None:
        with tenant_scope(member.tenant_id):
            record(Actor(member.tenant, by, frozenset()), action, user=user.pk)

    for member in Member.across_tenants.filter(user=user).exclude(tenant__in=but).select_related("tenant"):
        transaction.on_commit(partial(write, member))


def finish_recovery(user: User) -> bool:
    """After a password was set without the old one. Returns whether single sign-on was unlinked.

    Whoever knew the old password could have linked an account of their own, and must not keep that way in.
    """
    lift_lockout(username=user.username)
    unlinked, _ = SignOnIdentity.objects.filter(user=user).delete()
    return bool(unlinked)
