"""The page behind a reset link."""

from django.contrib.auth.forms import SetPasswordForm
from django.http import HttpRequest, HttpResponse

from memory.lib.errors import NotFound
from shirube_site.console.accounts.resets import find_reset_link, reset_password
from shirube_site.console.login.pages import login_page, show, welcome


@login_page("GET", "HEAD", "POST")
def reset(request: HttpRequest, token: str) -> HttpResponse:
    try:
        user = find_reset_link(token).member.user
        form = SetPasswordForm(user, request.POST if request.method == "POST" else None)
        if not form.is_valid():
            return show(request, "reset", 400 if form.is_bound else 200, form=form, login=user)
        member = reset_password(token=token, password=form.cleaned_data["new_password1"])
    except NotFound:
        return show(request, "dead_link", 404)
    return welcome(request, member, "Your new password is set, and you are logged out everywhere else.")
