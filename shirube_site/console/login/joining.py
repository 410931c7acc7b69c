"""The page behind an invitation."""

from typing import Any

from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse

from memory.lib.errors import Conflict, NotFound
from shirube_site.console.accounts.invitations import accept_invitation, find_invitation
from shirube_site.console.login.pages import login_page, show, welcome
from shirube_site.console.login.sign_on import leave_for_provider
from shirube_site.console.pages.settings.members import ROLES


@login_page("GET", "HEAD", "POST")
def join(request: HttpRequest, token: str) -> HttpResponse:
    form: UserCreationForm[User] = UserCreationForm(request.POST if request.method == "POST" else None)
    try:
        invitation = find_invitation(token)
        context: dict[str, Any] = {"invitation": invitation, "duty": ROLES[invitation.role], "form": form}
        if request.method != "POST":
            return show(request, "join", **context)
        if "sign_on" in request.POST:
            return leave_for_provider(request, invitation=token)
        if not request.user.is_authenticated and not form.is_valid():
            return show(request, "join", 400, **context)
        user = request.user if request.user.is_authenticated else form.save(commit=False)
        return welcome(request, accept_invitation(token=token, user=user))
    except NotFound:
        return show(request, "dead_link", 404)
    except Conflict as error:
        return show(request, "join", error.status, problem=error.message, **context)
