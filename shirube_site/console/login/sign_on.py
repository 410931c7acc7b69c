"""Single sign-on: to log in, to link a login, or to accept an invitation."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from memory.lib.errors import Forbidden, NotFound, ShirubeError
from memory.providers.services import NO_TENANT
from memory.tenancy.datakey import seal, unseal
from shirube_site.console.accounts import oidc
from shirube_site.console.accounts.identities import find_login, join_with_account, link_account, unlink_account
from shirube_site.console.login.pages import log_in, login_page, show, welcome

NO_LOGIN = (
    "That account has no login here. If you have a password, log in with it and link the account under “Change "
    "password”. If you are new, ask an owner of your tenant for an invitation."
)
LOGGED_OUT = "You were logged out in the meantime. Log in, and start again."


def _explain(request: HttpRequest, error: ShirubeError) -> HttpResponse:
    if isinstance(error, NotFound):
        return show(request, "dead_link", 404)
    return show(request, "sign_on_failed", error.status, problem=error.message)


def leave_for_provider(request: HttpRequest, *, invitation: str = "", **purpose: Any) -> HttpResponse:
    """A page that moves on by itself. After a redirect, browsers would hold the provider to our `form-action`."""
    if invitation:
        purpose["invitation"] = seal(NO_TENANT, "invitation", invitation)
    try:
        url = oidc.begin(request, callback=request.build_absolute_uri(reverse("sign_on_callback")), purpose=purpose)
    except ShirubeError as error:
        return _explain(request, error)
    return show(request, "leaving", provider_url=url)


@login_page("POST")
def start(request: HttpRequest) -> HttpResponse:
    then = request.POST.get("next", "")
    is_ours = url_has_allowed_host_and_scheme(then, request.get_host(), request.is_secure())
    return leave_for_provider(request, then=then if is_ours else reverse("admin:index"))


@login_page("POST")
def change_link(request: HttpRequest) -> HttpResponse:
    """It takes the password, or whoever came upon an open session could give themselves a lasting way in."""
    user = request.user
    if not isinstance(user, User):
        return _explain(request, Forbidden(LOGGED_OUT))
    if not user.check_password(request.POST.get("password", "")):
        messages.error(request, "That is not your password, so nothing was changed.")
    elif "unlink" in request.POST:
        unlink_account(user=user)
        messages.success(request, "Single sign-on is unlinked. From now on, log in with your password.")
    else:
        return leave_for_provider(request, link=user.pk)
    return redirect("admin:password_change")


@login_page("GET")
def callback(request: HttpRequest) -> HttpResponse:
    try:
        account, purpose = oidc.finish(request)
        if "invitation" in purpose:
            token = unseal(NO_TENANT, "invitation", purpose["invitation"])
            return welcome(request, join_with_account(token=token, account=account))
        if "link" in purpose:
            return _link(request, account, purpose["link"])
        return _log_in(request, account, purpose["then"])
    except ShirubeError as error:
        return _explain(request, error)


def _link(request: HttpRequest, account: oidc.Account, user_id: int) -> HttpResponse:
    if not isinstance(request.user, User) or request.user.pk != user_id:
        raise Forbidden(LOGGED_OUT)
    link_account(user=request.user, account=account)
    messages.success(request, "Single sign-on is linked. You can use it the next time that you log in.")
    return redirect("admin:password_change")


def _log_in(request: HttpRequest, account: oidc.Account, then: str) -> HttpResponse:
    user = find_login(account)
    if user is None:
        raise Forbidden(NO_LOGIN)
    log_in(request, user)
    return HttpResponseRedirect(then)
