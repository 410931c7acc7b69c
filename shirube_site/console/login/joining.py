"""The public page behind a one-time link."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_http_methods

from memory.lib.errors import Conflict, NotFound
from shirube_site.console.invitations import accept_invitation, find_invitation
from shirube_site.console.pages.settings.members import ROLES
from shirube_site.console.site import console


@csrf_exempt  # `_answer` checks it instead, so that the page for a stale form gets the header too.
@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    response = _answer(request, token)
    # With "no-referrer", a browser sends the form with a null Origin, which the CSRF check refuses.
    response["Referrer-Policy"] = "strict-origin"
    return response


@require_http_methods(["GET", "HEAD", "POST"])
@csrf_protect
def _answer(request: HttpRequest, token: str) -> HttpResponse:
    form: UserCreationForm[User] = UserCreationForm(request.POST if request.method == "POST" else None)
    try:
        invitation = find_invitation(token)
        context = {"invitation": invitation, "duty": ROLES[invitation.role], "form": form}
        if request.method != "POST":
            return _show(request, 200, **context)
        if request.user.is_authenticated:
            return _accept(request, token, request.user)
        return _accept(request, token, form.save(commit=False)) if form.is_valid() else _show(request, 400, **context)
    except NotFound:
        return _show(request, 404)
    except Conflict as error:
        return _show(request, error.status, problem=error.message, **context)


def _accept(request: HttpRequest, token: str, user: User) -> HttpResponse:
    member = accept_invitation(token=token, user=user)
    if not request.user.is_authenticated:
        login(request, user, "django.contrib.auth.backends.ModelBackend")
    messages.success(request, f"Welcome. Your role here is {member.role}.")
    return redirect("admin:dashboard", member.tenant_id)


def _show(request: HttpRequest, status: int, **context: Any) -> HttpResponse:
    return render(request, "console/settings/join.html", console.each_context(request) | context, status=status)
