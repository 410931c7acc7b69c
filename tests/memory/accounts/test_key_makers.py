"""Who made a key, when it was used, what it is called, and what becomes of it when its maker leaves."""

import secrets
from datetime import timedelta
from importlib import import_module

import pytest
from django.core.management import call_command
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from starlette.datastructures import Headers

from memory.accounts.keys import authenticate_key, create_key
from memory.lib.errors import Unauthorized
from memory.models import ApiKey, Member
from shirube_site.integrations.mcp.connection import identify_caller
from tests.support.api import Api
from tests.support.console import Staff
from tests.support.database import as_admin, tables_holding


def listed(api):
    return {key["name"]: key for key in api.get("/keys")["results"]}


def working(api):
    return {name for name, key in listed(api).items() if not key["revoked_at"]}


@pytest.fixture
def leaver(api):
    """They made "backend". It made "retired", which made "cron" before it was revoked."""
    staff = Staff(api)
    backend = Api(api.tenant, staff.do("create_key", name="backend", scopes=["admin"])["secret"])
    retired = backend.post("/keys", name="retired", scopes=["admin"])
    Api(api.tenant, retired["api_key"]).post("/keys", name="cron", scopes=["admin"])
    api.delete(f"/keys/{retired['id']}")
    staff.member_id = Member.across_tenants.get(user=staff.user).id
    return staff


def test_a_key_says_who_made_it(api, leaver, capsys):
    keys = listed(api)
    makers = [keys[name]["created_by"] for name in ("test", "backend", "cron")]
    assert makers == ["system", f"user:{leaver.user.pk}", f"key:{keys['retired']['id']}"]
    call_command("key", "list", api.tenant.name)
    for text in (leaver.read("keys"), capsys.readouterr().out):
        assert all(f"by {maker}" in text for maker in ("the command line", leaver.user.username, "the key “retired”"))


def test_the_upgrade_takes_the_makers_of_old_keys_from_the_audit_log(api, leaver):
    before = listed(api)
    with api.scope():
        ApiKey.objects.update(created_by="", sealed_name="")
        ApiKey.objects.create(name="older than the log", secret_hash=secrets.token_hex(), scopes=["read"])
    [migration] = [name for (name,) in as_admin("SELECT name FROM django_migrations WHERE name ~ 'key_makers'")]
    as_admin(import_module(f"memory.migrations.{migration}").FIND_MAKERS)
    makers = {name: key["created_by"] for name, key in listed(api).items()}
    assert makers == {name: key["created_by"] for name, key in before.items()} | {"older than the log": None}
    assert "by someone unknown" in leaver.read("keys")


@pytest.mark.parametrize("path", ["/api/v1/agents", "/api/v1/chat/completions", "/compat/mem0/v1/ping/", "/mcp"])
def test_every_way_in_counts_as_a_use(api, path):
    secret = api.post("/keys", name="app", scopes=["read", "write"])["api_key"]
    assert listed(api)["app"]["last_used_at"] is None
    if path == "/mcp":
        identify_caller(Headers({"authorization": f"Bearer {secret}"}))
    else:
        Client().post(path, {}, "application/json", headers={"Authorization": f"Bearer {secret}"})
    assert listed(api)["app"]["last_used_at"] is not None


def test_a_use_is_written_once_a_minute_and_never_waits(api):
    made = api.post("/keys", name="app", scopes=["read"])
    row, earlier = ApiKey.across_tenants.filter(id=made["id"]), timezone.now() - timedelta(seconds=61)
    row.update(last_used_at=earlier)
    with transaction.atomic(using="admin"):
        as_admin("SELECT FROM memory_apikey WHERE id = %s FOR UPDATE", [made["id"]])
        with transaction.atomic():
            connection.cursor().execute("SET LOCAL lock_timeout = '2s'")
            assert authenticate_key(made["api_key"])
    assert row.get().last_used_at == earlier
    with CaptureQueriesContext(connection) as queries:
        for _ in range(5):
            authenticate_key(made["api_key"])
    assert (len(queries), row.get().last_used_at > earlier) == (6, True)


def test_removing_a_member_offers_to_revoke_their_keys_and_those_keys_keys(api, leaver):
    owner = Staff(api)
    owner.do("create_key", name="another's", scopes=["read"])
    page = owner.read("members")
    assert ("revoke 2 keys" in page, "cron" in page, "retired" in page) == (True, True, False)
    owner.do("remove_member", leaver.member_id, revoke_keys="")
    assert working(api) == {"test", "another's"}
    page = owner.read("keys")
    assert ("You revoked 2 keys" in page, "Maker has left" in page) == (True, False)


def test_a_key_that_is_kept_is_marked(api, leaver):
    owner = Staff(api)
    Staff(api, "administrator").do("create_key", name="the administrator's", scopes=["read"])
    assert "Maker has left" not in owner.read("keys")
    owner.do("remove_member", leaver.member_id)
    assert {"backend", "cron"} < working(api)
    assert owner.read("keys").count("Maker has left") == 2


@pytest.mark.parametrize("revoke", [False, True])
def test_the_command_revokes_their_keys_or_warns(api, leaver, capsys, revoke):
    Staff(api)
    call_command("member", "remove", api.tenant.name, leaver.user.username, *["--revoke-keys"] * revoke)
    output = capsys.readouterr()
    assert (output.out.count("Revoked"), output.err.count("still works")) == ((2, 0) if revoke else (0, 2))
    assert working(api) == ({"test"} if revoke else {"test", "backend", "cron"})


def test_a_key_that_is_revoked_in_mid_request_makes_no_key(api):
    made = api.post("/keys", name="backend", scopes=["admin"])
    actor = authenticate_key(made["api_key"])
    api.delete(f"/keys/{made['id']}")
    with pytest.raises(Unauthorized):
        create_key(actor=actor, name="survivor", scopes=["admin"])


def test_a_label_keeps_an_address_encrypted_and_loses_a_secret(api, capsys):
    owner, pasted = Staff(api), api.post("/keys", name="plainword", scopes=["read"])["api_key"]
    labels = ["ines.marlowe@example.org", "Bruno, bruno.marlowe@example.org or +1 202 555 0100"]
    for label in labels:
        owner.do("create_key", name=label, scopes=["read"])
        owner.do("invite", name=label, role="viewer")
    owner.do("create_key", name=f"for {pasted}", scopes=["read"])
    owner.do("create_key", name="postgres://app:Tr0ub4dor@db.example.org", scopes=["read"])
    call_command("key", "list", api.tenant.name)
    for text in (owner.read("keys"), owner.read("members"), capsys.readouterr().out):
        assert all(label in text for label in labels)
    assert listed(api).keys() == {
        "test",
        "plainword",
        *labels,
        "for <SECRET>",
        "postgres://app:<SECRET>@db.example.org",
    }
    assert tables_holding("plainword")
    assert tables_holding(".marlowe@") == tables_holding(pasted) == set()


def test_the_console_trims_a_bound_id_and_asks_about_an_unknown_one(api):
    owner = Staff(api)
    api.remember("Likes tea", user_id="ada")
    assert "secret" in owner.do("create_key", name="trimmed", scopes=["read"], user_id="ada ")
    assert "If it is mistyped" in owner.do("create_key", name="mistyped", scopes=["read"], user_id="adda")["question"]
    assert owner.attempt("create_key", name="blank", scopes=["read"], user_id=" ").status_code == 400
    assert [user["user_id"] for user in api.get("/users")["results"]] == ["ada"]
    owner.do("create_key", name="meant", scopes=["read"], user_id=" bo ", create="true")
    api.post("/keys", name="exact", scopes=["read"], user_id="ada ")
    bound = {name: key["user_id"] for name, key in listed(api).items()}
    assert bound == {"test": None, "trimmed": "ada", "meant": "bo", "exact": "ada "}
