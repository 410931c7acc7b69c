"""The console: Django's admin site with Unfold, and pages of our own.

No model is registered with it, and of the admin's own URLs only those for logins and passwords are kept.
So there is no autocomplete, history or bulk action through which to get round a role.
"""

from collections.abc import Callable
from functools import wraps
from importlib import import_module
from pkgutil import walk_packages
from typing import Any

from django.contrib.auth.forms import AuthenticationForm as AnyActiveUserForm
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path
from unfold.forms import AuthenticationForm
from unfold.sites import UnfoldAdminSite

from shirube_site.console import pages
from shirube_site.console.landing import choose_tenant
from shirube_site.console.navigation import describe_chrome
from shirube_site.console.routing import ROUTES, dispatch

KEPT_ADMIN_URLS = {"index", "login", "logout", "password_change", "password_change_done"}

# Unfold's pages have inline scripts and styles, and Alpine evaluates its attributes.
CONTENT_POLICY = (
    "default-src 'self'; script-src 'self' 'unsafe-inline' 'unsafe-eval'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def with_content_policy(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """The browser itself then refuses to load from, or send to, another host."""

    @wraps(view)
    def guarded(*args: Any, **kwargs: Any) -> HttpResponse:
        response = view(*args, **kwargs)
        response["Content-Security-Policy"] = CONTENT_POLICY
        return response

    return guarded


class LoginForm(AuthenticationForm):
    """Membership of a tenant decides what someone sees, not Django's staff flag."""

    error_messages = AuthenticationForm.error_messages | {"invalid_login": "The username or the password is wrong."}
    confirm_login_allowed = AnyActiveUserForm.confirm_login_allowed


class Console(UnfoldAdminSite):
    login_form = LoginForm

    def has_permission(self, request: Any) -> bool:
        return bool(request.user.is_active)

    def index(self, request: Any, extra_context: Any = None) -> HttpResponse:
        if tenant := choose_tenant(request.user):
            return redirect("admin:dashboard", tenant.id)
        return render(request, "console/no_tenant.html", self.each_context(request) | {"title": "No tenant"})

    def get_urls(self) -> list[URLPattern]:
        for module in walk_packages(pages.__path__, f"{pages.__name__}."):
            import_module(module.name)

        def chrome(request: Any) -> dict[str, Any]:
            return self.each_context(request) | describe_chrome(request)

        urls = [url for url in super().get_urls() if getattr(url, "name", None) in KEPT_ADMIN_URLS] + [
            path(f"<uuid:tenant_id>/{route.pattern}", self.admin_view(dispatch(route, chrome)), name=route.name)
            for route in ROUTES.values()
        ]
        for url in urls:
            url.callback = with_content_policy(url.callback)
        return urls


console = Console(name="admin")
