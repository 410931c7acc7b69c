"""Declares the console's URLs. Each is under a tenant, and names the right that it needs; nothing else grants access.

- A `page` only reads. It takes POST too, so that what staff search for stays out of URLs and logs: see `searches`.
- An `action` takes only POST and calls a service. If that refuses, the form stays as it is, and shows why.
"""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any, TypeVar
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import (
    Http404,
    HttpRequest,
    HttpResponse,
    HttpResponseBase,
    HttpResponseNotAllowed,
    JsonResponse,
    QueryDict,
)
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from rest_framework.exceptions import ValidationError

from memory.accounts.members import member_actor
from memory.lib.errors import NotFound, ShirubeError
from memory.privacy.scrubbing import ScrubError
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from shirube_site.console.access import Right, find_membership
from shirube_site.console.refusals import Refusal, describe_refusal
from shirube_site.console.searches import read_search, redirect_to_search


class ConsoleRequest(HttpRequest):
    user: User
    actor: Actor
    role: str
    rights: frozenset[Right]
    # What a page was asked for: its query string and search, or what a script posted.
    asked: QueryDict


V = TypeVar("V", bound=Callable[..., HttpResponseBase])


@dataclass(frozen=True)
class Route:
    pattern: str
    name: str
    needs: Right
    view: Callable[..., HttpResponseBase]
    methods: tuple[str, ...]
    # Whether the view runs inside the tenant's scope, which is a transaction.
    scoped: bool


ROUTES: dict[str, Route] = {}


def _declare(pattern: str, name: str, needs: Right, methods: tuple[str, ...], scoped: bool) -> Callable[[V], V]:
    def register(view: V) -> V:
        ROUTES[name] = Route(pattern, name, needs, view, methods, scoped)
        return view

    return register


def page(pattern: str, name: str, needs: Right = Right.VIEW, *, scoped: bool = True) -> Callable[[V], V]:
    """A page that calls a model must not be `scoped`, and opens its own scopes."""
    return _declare(pattern, name, needs, ("GET", "HEAD", "POST"), scoped)


def action(pattern: str, name: str, needs: Right) -> Callable[[V], V]:
    return _declare(pattern, name, needs, ("POST",), scoped=False)


def url_for(request: ConsoleRequest, name: str, *args: object) -> str:
    return reverse(f"admin:{name}", args=[request.actor.tenant.id, *args])


def show(request: ConsoleRequest, template: str, title: str, **context: Any) -> TemplateResponse:
    """Titles end up in the browser's history, so they never hold a user_id."""
    return TemplateResponse(request, f"console/{template}.html", {"title": title, **context})


def done(request: ConsoleRequest, message: str = "", *, then: str | None = None) -> HttpResponse:
    """An action's answer: go to `then`, or back, and say `message`. That is stored in a cookie: no personal data."""
    if message:
        messages.success(request, message)
    return _go(request, then or _previous_page(request))


def ask(question: str, **again_with: str) -> JsonResponse:
    """An action's answer when it has done nothing yet. If the user agrees, the form is sent again with these fields."""
    return JsonResponse({"question": question, "again_with": again_with})


def is_from_script(request: HttpRequest) -> bool:
    return request.headers.get("Accept") == "application/json"


def _go(request: HttpRequest, url: str) -> HttpResponse:
    return JsonResponse({"go": url}) if is_from_script(request) else redirect(url)


def _previous_page(request: ConsoleRequest) -> str:
    referrer = request.headers.get("Referer", "")
    return referrer if url_has_allowed_host_and_scheme(referrer, request.get_host()) else url_for(request, "dashboard")


def dispatch(route: Route, chrome: Callable[[ConsoleRequest], dict[str, Any]]) -> Callable[..., HttpResponseBase]:
    def view(request: ConsoleRequest, tenant_id: UUID, **kwargs: Any) -> HttpResponseBase:
        member, request.rights = find_membership(request.user, tenant_id)
        request.actor, request.role = member_actor(member), member.role
        if route.needs not in request.rights:
            raise PermissionDenied
        if request.method not in route.methods:
            return HttpResponseNotAllowed(route.methods)
        try:
            if request.method == "POST" and "GET" in route.methods and not is_from_script(request):
                return redirect_to_search(request)
            request.asked = request.POST if request.method == "POST" else read_search(request)
            with tenant_scope(tenant_id) if route.scoped else nullcontext():
                response = route.view(request, **kwargs)
                if isinstance(response, TemplateResponse):
                    response.context_data = chrome(request) | dict(response.context_data or {})
                    with tenant_scope(tenant_id):
                        response.render()
                return response
        except (ShirubeError, ValidationError, ScrubError) as error:
            return _refuse(request, error)

    return view


def _refuse(request: ConsoleRequest, error: Refusal) -> HttpResponse:
    status, answer = describe_refusal(error)
    if is_from_script(request):
        return JsonResponse(answer, status=status)
    if isinstance(error, NotFound):
        raise Http404
    messages.error(request, answer["error"])
    back = _previous_page(request)
    return redirect(
        url_for(request, "dashboard") if back == request.build_absolute_uri() and request.method == "GET" else back
    )
