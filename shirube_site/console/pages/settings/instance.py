"""What only the instance's administrator sees."""

from django.http import HttpResponse
from django.urls import reverse

from memory.accounts.tenants import create_tenant, delete_tenant
from memory.lib.errors import Conflict
from memory.models import ApiKey, Member, Tenant
from memory.recall.embedders import display_name
from shirube_site.console.access import Right
from shirube_site.console.listing import count_of, paginate
from shirube_site.console.routing import ConsoleRequest, action, done, page, show


@page("instance/tenants/", "tenants", Right.INSTANCE)
def list_tenants(request: ConsoleRequest) -> HttpResponse:
    tenants = Tenant.objects.order_by("name").annotate(
        members=count_of(Member.across_tenants.all(), "tenant"),
        keys=count_of(ApiKey.across_tenants.filter(revoked_at=None), "tenant"),
    )
    rows = paginate(request, tenants)
    models = {tenant.id: display_name(tenant.wanted_embedding_model) for tenant in rows}
    return show(request, "settings/tenants", "Tenants", rows=rows, models=models)


@action("instance/tenants/create/", "create_tenant", Right.INSTANCE)
def create(request: ConsoleRequest) -> HttpResponse:
    tenant = create_tenant(name=request.POST.get("name", ""), language=request.POST.get("language", "en"))
    return done(
        request, "The tenant is ready. Invite its first owner.", then=reverse("admin:members", args=[tenant.id])
    )


@page("instance/tenants/delete/", "tenant_deletion", Right.INSTANCE)
def show_deletion(request: ConsoleRequest) -> HttpResponse:
    """It is the current tenant that goes, so the header names it too."""
    return show(request, "settings/tenant_deletion", "Delete a tenant")


@action("instance/tenants/delete/confirm/", "delete_tenant", Right.INSTANCE)
def delete(request: ConsoleRequest) -> HttpResponse:
    other = Tenant.objects.exclude(id=request.actor.tenant.id).order_by("created_at").first()
    if other is None:
        raise Conflict("This is the only tenant, and the console needs one to open. Create another first.")
    delete_tenant(tenant=request.actor.tenant, confirm=request.POST.get("confirm", ""))
    return done(request, "The tenant and all of its data are deleted.", then=reverse("admin:tenants", args=[other.id]))
