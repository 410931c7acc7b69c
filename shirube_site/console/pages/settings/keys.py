from datetime import timedelta
from uuid import UUID

from django.db.models import F
from django.http import HttpResponse, JsonResponse
from django.utils import timezone
from rest_framework import serializers as s

from memory.accounts.key_makers import KeyMakers
from memory.accounts.keys import create_key, find_bound_subject, revoke_key
from memory.api.keys import KeyIn
from memory.lib.errors import Invalid
from memory.models import ApiKey
from shirube_site.console.access import Right
from shirube_site.console.forms import read_form
from shirube_site.console.listing import paginate
from shirube_site.console.routing import ConsoleRequest, action, done, page, show
from shirube_site.console.user_ids import ask_about_stranger, trim_user_id

SCOPES = {
    "read": "Search, and read contexts, memories and graphs.",
    "write": "Send messages, save memories and run agents.",
    "share": "Write to the shared scope, which every subject reads.",
    "erase": "Export and erase people, and handle privacy requests.",
    "admin": "Manage keys, agents and settings, and read the audit log.",
}


class KeyForm(KeyIn):
    scopes = s.ListField(
        child=s.ChoiceField(list(SCOPES)), allow_empty=False, error_messages={"empty": "Tick at least one."}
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
    if form.get("user_id"):
        form["user_id"] = trim_user_id(request.actor.tenant, form["user_id"])
        if not form["user_id"]:
            raise Invalid.field("user_id", "Give a user id, or delete the spaces.")
        if question := ask_about_stranger(request, form["user_id"]):
            return question
    _, secret = create_key(actor=request.actor, **form)
    return JsonResponse({"secret": secret})


@action("settings/keys/<uuid:key_id>/revoke/", "revoke_key", Right.SETTINGS)
def revoke(request: ConsoleRequest, key_id: UUID) -> HttpResponse:
    revoke_key(actor=request.actor, key_id=key_id)
    return done(request, "The key is revoked, and no longer works.")
