"""The sidebar and the tenant switcher, which Unfold asks for on each page."""

from typing import Any

from django.urls import reverse

from shirube_site.console.access import visible_tenants

PAGES = (("subjects", "Subjects", "group"), ("shared", "Shared scope", "public"), ("audit", "Audit log", "policy"))


def name_tenant(request: Any) -> str | None:
    return request.actor.tenant.name if hasattr(request, "actor") else None


def list_tenants(request: Any) -> list[dict[str, Any]]:
    if not request.user.is_authenticated:
        return []
    return [
        {"icon": "domain", "title": tenant.name, "link": reverse("admin:subjects", args=[tenant.id])}
        for tenant in visible_tenants(request.user)
    ]


def list_pages(request: Any) -> list[dict[str, Any]]:
    if not hasattr(request, "actor"):
        return [{"items": [{"title": "Home", "icon": "home", "link": reverse("admin:index")}]}]
    items = [
        {"title": title, "icon": icon, "link": reverse(f"admin:{name}", args=[request.actor.tenant.id])}
        for name, title, icon in PAGES
    ]
    return [{"items": items}]
