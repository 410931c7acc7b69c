"""What the pages of a login share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_http_methods

from memory.models import Member
from shirube_site.console.site import console, with_content_policy

View = Callable[..., HttpResponse]


def login_page(*methods: str) -> Callable[[View], View]:
    """Its address may hold a token or a code, which no cache and no referrer may carry off."""

    def decorate(view: View) -> View:
        checked = require_http_methods(list(methods))(csrf_protect(view))

        @csrf_exempt  # It is checked inside instead, so that the page for a stale form gets the headers too.
        @never_cache
        @with_content_policy
        @wraps(view)
        def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
            response = checked(request, **kwargs)
            # With "no-referrer", a browser sends the form with a null Origin, which the CSRF check refuses.
            response["Referrer-Policy"] = "strict-origin"
            return response

        return guarded

    return decorate


def show(request: HttpRequest, template: str, status: int = 200, **context: Any) -> HttpResponse:
    return render(request, f"console/login/{template}.html", console.each_context(request) | context, status=status)


def log_in(request: HttpRequest, user: User) -> None:
    login(request, user, "django.contrib.auth.backends.ModelBackend")


def welcome(request: HttpRequest, member: Member, message: str = "") -> HttpResponse:
    log_in(request, member.user)
    messages.success(request, message or f"Welcome. Your role here is {member.role}.")
    return redirect("admin:dashboard", member.tenant_id)
