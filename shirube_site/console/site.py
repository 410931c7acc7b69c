"""The console: Django's admin site with Unfold, and pages of our own. No model is registered with it."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.contrib.auth.forms import AuthenticationForm as AnyActiveUserForm
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path
from unfold.forms import AuthenticationForm
from unfold.sites import UnfoldAdminSite

from memory.tenancy.scope import tenant_scope
from shirube_site.console import pages
from shirube_site.console.access import find_actor, visible_tenants


class LoginForm(AuthenticationForm):
    """Membership of a tenant decides what someone sees, not Django's staff flag."""

    error_messages = AuthenticationForm.error_messages | {"invalid_login": "The username or the password is wrong."}
    confirm_login_allowed = AnyActiveUserForm.confirm_login_allowed


class Console(UnfoldAdminSite):
    login_form = LoginForm

    def has_permission(self, request: Any) -> bool:
        return bool(request.user.is_active)

    def index(self, request: Any, extra_context: Any = None) -> HttpResponse:
        if tenant := visible_tenants(request.user).order_by("created_at").first():
            return redirect("admin:subjects", tenant.id)
        return render(request, "console/no_tenant.html", self.each_context(request) | {"title": "No tenant"})

    def extra_urls(self) -> list[URLPattern]:
        return [
            path(f"<uuid:tenant_id>/{route}", self._in_tenant(page), name=name)
            for route, name, page in (
                ("subjects/", "subjects", pages.show_subjects),
                ("subjects/<uuid:subject_id>/", "subject", pages.show_subject),
                ("shared/", "shared", pages.show_shared_scope),
                ("audit/", "audit", pages.show_audit_log),
            )
        ]

    def _in_tenant(self, page: Callable[..., pages.Page]) -> Callable[..., HttpResponse]:
        def view(request: Any, tenant_id: UUID, **kwargs: Any) -> HttpResponse:
            request.actor = find_actor(request.user, tenant_id)
            with tenant_scope(tenant_id):
                template, context = page(request, request.actor, **kwargs)
                return render(
                    request, template, self.each_context(request) | {"tenant": request.actor.tenant} | context
                )

        return self.admin_view(view)


console = Console(name="admin")
