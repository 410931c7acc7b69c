"""Who may open which tenant in the console."""

from uuid import UUID

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import Http404

from memory.models import Member, Tenant
from memory.tenancy.actors import Actor
from memory.tenancy.members import member_actor


def visible_tenants(user: User) -> QuerySet[Tenant]:
    """The instance's administrator may open every tenant, as its owner would."""
    tenants = Tenant.objects.order_by("name")
    return (
        tenants
        if user.is_superuser
        else tenants.filter(id__in=Member.across_tenants.filter(user=user).values("tenant"))
    )


def find_actor(user: User, tenant_id: UUID) -> Actor:
    tenant = visible_tenants(user).filter(id=tenant_id).first()
    if tenant is None:
        raise Http404
    if user.is_superuser:
        return member_actor(Member(tenant=tenant, user=user, role=Member.Role.OWNER))
    return member_actor(Member.across_tenants.select_related("tenant").get(tenant=tenant, user=user))
