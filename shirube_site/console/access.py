"""Who may open which tenant in the console, and do what there."""

from enum import StrEnum
from uuid import UUID

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import Http404

from memory.models import Member, Tenant

Role = Member.Role


class Right(StrEnum):
    # The dashboard, subjects, graphs and workers.
    VIEW = "view"
    # Editing memories and graphs, and chatting in the playground, which stores what is said.
    DATA = "data"
    AGENTS = "agents"
    WORKERS = "workers"
    # Privacy requests, exports, erasure and legal holds.
    PRIVACY = "privacy"
    AUDIT = "audit"
    # Keys, members and the tenant's policies.
    SETTINGS = "settings"
    # Tenants and providers. No role has it: it is the instance's administrator's.
    INSTANCE = "instance"


ROLE_RIGHTS: dict[str, frozenset[Right]] = {
    Role.OWNER: frozenset(Right) - {Right.INSTANCE},
    Role.OPERATOR: frozenset({Right.VIEW, Right.DATA, Right.AGENTS, Right.WORKERS}),
    Role.COMPLIANCE: frozenset({Right.VIEW, Right.PRIVACY, Right.AUDIT}),
    Role.VIEWER: frozenset({Right.VIEW}),
}


def visible_tenants(user: User) -> QuerySet[Tenant]:
    tenants = Tenant.objects.order_by("name")
    memberships = Member.across_tenants.filter(user=user)
    return tenants if user.is_superuser else tenants.filter(id__in=memberships.values("tenant"))


def find_membership(user: User, tenant_id: UUID) -> tuple[Member, frozenset[Right]]:
    """The instance's administrator may open every tenant, as its owner would. To others, the rest do not exist."""
    if user.is_superuser and (tenant := Tenant.objects.filter(id=tenant_id).first()):
        return Member(tenant=tenant, user=user, role=Role.OWNER), frozenset(Right)
    member = Member.across_tenants.select_related("tenant").filter(tenant=tenant_id, user=user).first()
    if member is None:
        raise Http404
    return member, ROLE_RIGHTS[member.role]
