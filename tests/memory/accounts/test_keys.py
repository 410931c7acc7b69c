from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import transaction
from django.utils import timezone

from memory.accounts.keys import authenticate_key
from memory.accounts.members import add_member, remove_member
from memory.accounts.tenants import create_tenant
from memory.lib.errors import Conflict
from memory.models import ApiKey, Installation
from memory.tenancy.fingerprint import UNFINISHED, check_data_key
from tests.support.api import Api
from tests.support.console import Staff
from tests.support.database import tables_holding
from tests.support.routes import OPEN_TO_ALL, api_routes


def works(api, secret):
    return Api(api.tenant, secret).request("GET", "/graph/stats").status_code == 200


def test_a_key_is_shown_once_and_stored_hashed(api):
    body = {"name": "reader", "scopes": ["read"]}
    made = api.request("POST", "/keys", body, headers={"Idempotency-Key": "k"}).json()
    assert works(api, made["api_key"])
    assert "memory_apikey" in tables_holding(made["id"])
    assert tables_holding(made["api_key"]) == set()
    assert made["id"] in str(api.get("/keys"))
    assert made["api_key"] not in str(api.get("/keys"))
    assert api.request("POST", "/keys", body, headers={"Idempotency-Key": "k"}).json() == made | {"api_key": None}


def test_a_revoked_key_stops_at_once_and_both_steps_are_audited(api):
    made = api.post("/keys", name="reader", scopes=["read"])
    assert works(api, made["api_key"])
    api.delete(f"/keys/{made['id']}")
    assert not works(api, made["api_key"])
    actions = [row["action"] for row in api.get("/audit")["results"] if row["details"].get("key_id") == made["id"]]
    assert actions == ["key_revoked", "key_created"]


def test_a_key_expires(api):
    made = api.post(
        "/keys", name="brief", scopes=["read"], expires_at=(timezone.now() + timedelta(hours=1)).isoformat()
    )
    assert works(api, made["api_key"])
    ApiKey.across_tenants.filter(id=made["id"]).update(expires_at=timezone.now())
    assert not works(api, made["api_key"])


def test_a_key_cannot_grant_a_scope_that_it_lacks(api):
    assert api.with_scopes("admin").request("POST", "/keys", {"name": "x", "scopes": ["erase"]}).status_code == 403


def test_a_bound_key_is_refused_by_every_rest_route(api):
    made = api.post("/keys", name="desktop", scopes=["read", "write"], user_id="ada")
    assert made["user_id"] == api.get("/keys")["results"][0]["user_id"] == "ada"
    for route in (route for route in api_routes() if not str(route).startswith(OPEN_TO_ALL)):
        path = route.path(dict.fromkeys(route.parameters, made["id"]))
        response = Api(api.tenant, made["api_key"]).request(route.method, path)
        assert (response.status_code, "only at /mcp" in response.json()["error"]["message"]) == (403, True), route


def test_a_bound_key_can_only_read_and_write(api):
    for scope in ("share", "erase", "admin"):
        response = api.request("POST", "/keys", {"name": "x", "scopes": ["read", scope], "user_id": "ada"})
        assert "bound to one subject" in response.json()["error"]["message"]
    assert api.get("/users")["results"] == []


def test_the_command_and_the_console_bind_a_key(api, capsys):
    call_command("key", "create", api.tenant.name, "--user", "ada")
    actor = authenticate_key(capsys.readouterr().out.strip())
    assert (str(actor.bound_to), actor.scopes) == (api.get("/users")["results"][0]["id"], {"read", "write"})
    staff = Staff(api)
    assert authenticate_key(staff.do("create_key", name="a", scopes=["read"], user_id="")["secret"]).bound_to is None
    made = staff.do("create_key", name="b", scopes=["read"], user_id="<bo>", create="true")
    assert authenticate_key(made["secret"]).bound_to
    assert "for &lt;bo&gt;" in staff.read("keys")


def test_a_visitors_key_does_not_open_the_account_that_they_are_merged_into(api):
    secret = api.post("/keys", name="kiosk", scopes=["read"], user_id="visitor")["api_key"]
    assert str(authenticate_key(secret).bound_to) == api.get("/users")["results"][0]["id"]
    api.post("/users/merge", user_id="visitor", into="ada")
    assert authenticate_key(secret) is None


def test_writing_to_the_shared_scope_needs_its_own_scope(api):
    body = {"user_id": "ada", "scope": "shared", "content": "Deploys are on Tuesdays"}
    assert api.with_scopes("write").request("POST", "/memories", body).status_code == 403
    assert api.with_scopes("write", "share").request("POST", "/memories", body).status_code == 201


def test_a_tenant_keeps_its_last_owner(api):
    first, second = (User.objects.create(username=f"{api.tenant.name}-{n}") for n in range(2))
    add_member(actor=api.actor, user=first, role="owner")
    with pytest.raises(Conflict):
        add_member(actor=api.actor, user=first, role="viewer")
    add_member(actor=api.actor, user=second, role="owner")
    remove_member(actor=api.actor, user=first)
    with pytest.raises(Conflict):
        remove_member(actor=api.actor, user=second)


def test_tenant_names_are_unique(api):
    with pytest.raises(Conflict, match="already a tenant"):
        create_tenant(name=api.tenant.name)


def test_another_data_key_is_refused(database, settings):
    check_data_key()
    settings.SHIRUBE_DATA_KEY += "x"
    with pytest.raises(ImproperlyConfigured, match="another data key"):
        check_data_key()


def test_an_unfinished_restore_is_not_taken_for_another_data_key(database):
    with pytest.raises(ImproperlyConfigured, match="restore did not finish"), transaction.atomic():
        Installation.objects.update(data_key_fingerprint=UNFINISHED)
        check_data_key()
