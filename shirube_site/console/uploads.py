"""Who may send the Import page a large file. Its view checks all of this again, and the form's token too."""

import re
from uuid import UUID

from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.contrib.sessions.middleware import SessionMiddleware
from django.http import Http404, HttpRequest, HttpResponse

from memory.lib.errors import Forbidden, NotFound
from shirube_site.console.access import Right, find_membership
from shirube_site.web.uploads import Door

_PATH = re.compile("/admin/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})/transfer/import/")


def _admit_member(request: HttpRequest) -> UUID:
    SessionMiddleware(lambda request: HttpResponse()).process_request(request)
    user = get_user(request)
    if not isinstance(user, User):
        raise Forbidden("Your session has expired. Reload the page to log in again.")
    try:
        member, rights = find_membership(user, UUID(_PATH.findall(request.path)[0]))
    except Http404:
        raise NotFound("tenant") from None
    if Right.DATA not in rights:
        raise Forbidden("Your role does not allow this.")
    return member.tenant.id


CONSOLE_DOOR = Door(
    _PATH, "/admin/<uuid:tenant_id>/transfer/import/", _admit_member, lambda problem, _: {"error": problem.message}
)
