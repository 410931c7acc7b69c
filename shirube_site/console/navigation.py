"""What surrounds every page: the tenant and its switcher, and the links that the member may follow."""

from typing import Any

from shirube_site.console.access import Right, visible_tenants
from shirube_site.console.routing import ROUTES, ConsoleRequest, url_for

# Each heading's links: the route's name, its title and its icon.
SECTIONS = {
    "": (("dashboard", "Dashboard", "monitoring"),),
    "Memory": (
        ("subjects", "Subjects", "group"),
        ("shared", "Shared scope", "public"),
        ("explorer", "Graph explorer", "hub"),
        ("playground", "Playground", "forum"),
        ("runs", "Runs", "play_circle"),
        ("workers", "Workers", "conveyor_belt"),
        ("transfer", "Import and export", "swap_vert"),
    ),
    "Privacy": (("requests", "Privacy requests", "assignment_ind"), ("audit", "PII audit", "policy")),
    "Settings": (
        ("agents", "Agents", "smart_toy"),
        ("keys", "API keys", "key"),
        ("members", "Members", "badge"),
        ("policies", "Policies", "tune"),
    ),
    "Instance": (("tenants", "Tenants", "domain"), ("providers", "Providers", "cloud")),
}
SWITCHER_TENANTS = 50


def describe_chrome(request: ConsoleRequest) -> dict[str, Any]:
    sections = {
        heading: [
            {"title": title, "icon": icon, "url": url_for(request, name)}
            for name, title, icon in links
            if name in ROUTES and ROUTES[name].needs in request.rights
        ]
        for heading, links in SECTIONS.items()
    }
    around = [link["url"] for links in sections.values() for link in links if request.path.startswith(link["url"])]
    return {
        "tenant": request.actor.tenant,
        "tenants": visible_tenants(request.user)[:SWITCHER_TENANTS],
        "role": "administrator" if request.user.is_superuser else request.role,
        "may": {right.value: right in request.rights for right in Right},
        "menu": {heading: links for heading, links in sections.items() if links},
        "current_link": max(around, key=len, default=""),
    }
