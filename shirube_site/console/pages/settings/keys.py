from datetime import timedelta
from uuid import UUID

from django.db.models import F
from django.http import HttpResponse, JsonResponse
from django.utils import timezone
from rest_framework import serializers as s

from memory.accounts.key_makers import KeyMakers
from memory.accounts.keys import create_key, find_bound_subject, revoke_key
from memory.api.keys import KeyIn
from memory.lib.limits import MAX_ID_CHARS
from memory.models import ApiKey
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import find_subject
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
NEW_SUBJECT = "No subject has this user id yet, so check its spelling. Make the key for a new subject?"


class KeyForm(KeyIn):
    scopes = s.ListField(
        child=s.ChoiceField(list(SCOPES)), allow_empty=False, error_messages={"empty": "Tick at least one."}
    )
    # Trimmed, unlike the API's: in a form, a space around an id is a slip.
    user_id = s.CharField(  # type: ignore[assignment]
        max_length=MAX_ID_CHARS, required=False, error_messages={"blank": "Give a user id, or delete the spaces."}
    )


@page("settings/keys/", "keys", Right.SETTINGS)
def list_keys(request: ConsoleRequest) -> HttpResponse:
    keys = ApiKey.objects.order_by(F("revoked_at").desc(nulls_first=True), "-created_at", "id")
    rows, makers = paginate(request, keys), KeyMakers()
    for key in rows:
        key.bound_subject = find_bound_subject(key)
        key.maker, key.left_behind = makers.name_maker(key), makers.is_left_behind(key)
    tomorrow = timezone.now() + timedelta(days=1)
    return show(request, "settings/keys", "API keys", rows=rows, scopes=SCOPES, tomorrow=tomorrow)


@action("settings/keys/create/", "create_key", Right.SETTINGS)
def create(request: ConsoleRequest) -> HttpResponse:
    """The secret is in this answer alone. A redirect would have to carry it in a cookie, the session or a URL."""
    form = read_form(request.POST, KeyForm)
    with tenant_scope(request.actor.tenant.id):
        if "user_id" in form and "confirmed" not in request.POST and not find_subject(form["user_id"]):
            return JsonResponse({"ask": NEW_SUBJECT})
        _, secret = create_key(actor=request.actor, **form)
    return JsonResponse({"secret": secret})


@action("settings/keys/<uuid:key_id>/revoke/", "revoke_key", Right.SETTINGS)
def revoke(request: ConsoleRequest, key_id: UUID) -> HttpResponse:
    revoke_key(actor=request.actor, key_id=key_id)
    return done(request, "The key is revoked, and no longer works.")
