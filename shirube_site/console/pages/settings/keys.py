from datetime import timedelta
from uuid import UUID

from django.db.models import F
from django.http import HttpResponse, JsonResponse
from django.utils import timezone

from memory.accounts.keys import create_key, find_bound_subject, revoke_key
from memory.api.keys import KeyIn
from memory.models import ApiKey
from shirube_site.console.access import Right
from shirube_site.console.forms import read_form
from shirube_site.console.listing import paginate
from shirube_site.console.routing import ConsoleRequest, action, done, page, show

SCOPES = {
    "read": "Search, and read contexts, memories and graphs.",
    "write": "Send messages, save memories and run agents.",
    "share": "Write to the shared scope, which every subject reads.",
    "erase": "Export and erase people, and handle privacy requests.",
    "admin": "Manage keys, agents and settings, and read the audit log.",
}


@page("settings/keys/", "keys", Right.SETTINGS)
def list_keys(request: ConsoleRequest) -> HttpResponse:
    keys = ApiKey.objects.order_by(F("revoked_at").desc(nulls_first=True), "-created_at", "id")
    rows = paginate(request, keys)
    for key in rows:
        key.bound_subject = find_bound_subject(key)
    now = timezone.now()
    return show(
        request,
        "settings/keys",
        "API keys",
        rows=rows,
        scopes=SCOPES,
        now=now,
        tomorrow=now + timedelta(days=1),
    )


@action("settings/keys/create/", "create_key", Right.SETTINGS)
def create(request: ConsoleRequest) -> HttpResponse:
    """The secret is in this answer alone. A redirect would have to carry it in a cookie, the session or a URL."""
    _, secret = create_key(actor=request.actor, **read_form(request.POST, KeyIn))
    return JsonResponse({"secret": secret})


@action("settings/keys/<uuid:key_id>/revoke/", "revoke_key", Right.SETTINGS)
def revoke(request: ConsoleRequest, key_id: UUID) -> HttpResponse:
    revoke_key(actor=request.actor, key_id=key_id)
    return done(request, "The key is revoked, and no longer works.")
