"""What a restore must not undo."""

import json
from contextlib import contextmanager
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.db import transaction
from django.utils import timezone

from memory.accounts.members import change_role, remove_member
from memory.accounts.tenants import delete_tenant
from memory.compliance.replay import DELETIONS, Replayed, replay_ledger
from memory.ledger.entries import complete_ledger_once
from memory.ledger.lines import Kind, LedgerError, read_ledger
from memory.lib.errors import NotFound, OnHold
from memory.models import Member, Tenant
from memory.tenancy.subjects import find_subject, hash_user_id
from shirube_site.console.accounts.invitations import find_invitation, invite_member, revoke_invitation
from tests.support.api import Api, do_chores
from tests.support.backups import back_up, load, restore
from tests.support.console import Staff
from tests.support.database import as_admin, tables_holding
from tests.support.markers import build_checkpoint

pytestmark = pytest.mark.usefixtures("ledger_path")


def save(api, *user_ids, text="Keeps bees."):
    for user_id in user_ids:
        api.post("/memories", user_id=user_id, content=text)


def forget(api, user_id):
    return api.request("POST", "/users/forget", {"user_id": user_id})


def users(api):
    return {user["user_id"] for user in api.get("/users")["results"]}


def texts(api, user_id="ada"):
    return {item["content"] for item in api.get("/memories", user_id=user_id)["results"]}


def holds(api):
    return {user["user_id"] for user in api.get("/users")["results"] if user["legal_hold_since"]}


@contextmanager
def with_the_clock_behind():
    real = timezone.now
    with patch("django.utils.timezone.now", lambda: real() - timedelta(days=3)):
        yield


def test_a_replay_erases_them_again_in_their_tenant_alone(api, outsider, ledger_path):
    api.say("I work at Zanderfold.", user_id="ada@example.org")
    save(api, "bob")
    save(outsider, "ada@example.org")
    backup = back_up(api)
    forget(api, "ada@example.org")
    load(api, backup)
    assert tables_holding("Zanderfold")

    assert replay_ledger(read_ledger()) == Replayed({Kind.SUBJECT: 1})
    assert not tables_holding("Zanderfold")
    assert (users(api), users(outsider)) == ({"bob"}, {"ada@example.org"})
    assert api.get("/audit", action="user_forgotten")["results"][0]["details"]["replayed"] is True
    assert replay_ledger(read_ledger()) == Replayed()
    do_chores(api)
    assert len(ledger_path.read_text().splitlines()) == 1
    assert "example" not in ledger_path.read_text()


def test_a_hold_in_the_backup_and_a_later_merge_bring_nobody_back(api):
    save(api, "ada", "visitor", "bob")
    api.post("/users/hold", user_id="ada", held=True)
    backup = back_up(api)
    api.post("/users/hold", user_id="ada", held=False)
    api.post("/users/merge", user_id="visitor", into="ada")
    forget(api, "ada")
    assert restore(api, backup) == Replayed({Kind.HOLD: 1, Kind.SUBJECT: 2})
    assert users(api) == {"bob"}


def test_someone_who_came_back_keeps_their_new_data_until_they_leave_again_whatever_the_clock_says(api):
    save(api, "ada")
    forget(api, "ada")
    save(api, "ada", text="Keeps goats.")
    backup = back_up(api)
    assert restore(api, backup) == Replayed()
    assert texts(api) == {"Keeps goats."}

    with with_the_clock_behind():
        forget(api, "ada")
    assert api.send("I keep goats.", created_at=(timezone.now() - timedelta(days=1)).isoformat())["skipped"] == 1
    restore(api, backup)
    assert users(api) == set()


def test_holds_are_replayed_in_the_order_in_which_they_were_changed_whatever_the_clock_says(api):
    save(api, "ada", "bob")
    backup = back_up(api)
    for user_id in ("ada", "bob"):
        api.post("/users/hold", user_id=user_id, reason="Case of Quorvane")
    with with_the_clock_behind():
        api.post("/users/hold", user_id="bob", held=False)
    restore(api, backup)
    assert (holds(api), forget(api, "ada").status_code) == ({"ada"}, 409)
    assert api.post("/users/hold", user_id="ada")["reason"] == "Case of Quorvane"


def test_a_hold_reaches_whoever_was_merged_in_and_someone_whom_the_backup_lacks(api, ledger_path):
    save(api, "visitor")
    backup = back_up(api)
    save(api, "ada")
    api.post("/users/hold", user_id="ada", reason="Case of Quorvane")
    api.post("/users/merge", user_id="visitor", into="ada")
    restore(api, backup)
    assert holds(api) == users(api) == {"visitor"}
    assert api.post("/privacy-requests", kind="access", user_id="Visitor")["matches"][0]["match"] == "similar"
    save(api, "ada")
    assert holds(api) == {"visitor", "ada"}
    assert "Quorvane" not in ledger_path.read_text()


@pytest.mark.parametrize(("erased", "left"), [("ada", "Keeps goats."), ("kiosk", "Keeps bees.")])
@pytest.mark.parametrize("backed_up", ["before the merge", "after it"])
def test_of_two_who_had_one_user_id_only_the_erased_one_goes(api, erased, left, backed_up):
    save(api, "kiosk")
    early = back_up(api)
    api.post("/users/merge", user_id="kiosk", into="ada")
    save(api, "kiosk", text="Keeps goats.")
    late = back_up(api)
    forget(api, erased)
    restore(api, early if backed_up == "before the merge" else late)
    lost_with_the_restore = {"Keeps goats."} if backed_up == "before the merge" else set()
    assert texts(api, "kiosk") | texts(api, "ada") == {left} - lost_with_the_restore


def test_every_kind_of_deletion_is_repeated_unless_the_operator_undeletes(api):
    message = api.say("I work at Goneworks.")["message_ids"][0]
    api.say("I use Gonesession.", session_id="s")
    memory = api.remember("Keeps Gonebees.")
    api.remember("Keeps Gonegoats.", "bob")
    document = api.post("/documents", user_id="ada", name="Gonepage", content="# Gonepage\nIt is here.")
    thread = {"user_id": "ada", "thread_id": "t"}
    api.post("/checkpoints", **thread, **build_checkpoint("Gonestate", ""))
    api.say("I use Rust and Python. I live in Graz.")
    graph, backup = api.graph(), back_up(api)
    names = {node["name"]: node["id"] for node in graph["nodes"]}
    markers = ["Goneworks", "Gonesession", "Gonebees", "Gonegoats", "Gonepage", "Gonestate"]

    for path in (f"/messages/{message}", f"/memories/{memory['id']}", f"/documents/{document['id']}"):
        api.delete(path)
    api.delete("/sessions/s", user_id="ada")
    api.delete("/memories", user_id="bob")
    api.delete("/checkpoints", **thread)
    api.delete(f"/graph/nodes/{names['Rust']}")
    api.delete(f"/graph/edges/{next(edge['id'] for edge in graph['edges'] if edge['to'] == names['Graz'])}")

    assert restore(api, backup).changes.total() == 8
    assert (api.facts(), [marker for marker in markers if tables_holding(marker)]) == ({"@user USES Python"}, [])
    api.post("/graph/reset", confirm=api.tenant.name)
    assert set(restore(api, backup).changes) == DELETIONS
    assert api.facts() == set()

    assert restore(api, backup, but=DELETIONS) == replay_ledger(read_ledger()) == Replayed()
    assert all(map(tables_holding, markers))


def test_revoked_keys_and_invitations_and_removed_or_demoted_members_stay_so(api):
    key = api.post("/keys", name="leaked", scopes=["read"])
    owner, removed, demoted = (Staff(api).user for _ in range(3))
    invitation, token = invite_member(actor=api.actor, invited_by=owner, name="Kim", role="owner")
    backup = back_up(api)
    api.delete(f"/keys/{key['id']}")
    remove_member(actor=api.actor, user=removed)
    change_role(actor=api.actor, user=demoted, role="viewer")
    revoke_invitation(actor=api.actor, invitation_id=invitation.id)
    load(api, backup)
    assert Api(api.tenant, key["api_key"]).get("/users") and find_invitation(token)

    replay_ledger(read_ledger())
    assert Api(api.tenant, key["api_key"]).request("GET", "/users").status_code == 401
    with api.scope():
        assert dict(Member.objects.values_list("user", "role")) == {owner.pk: "owner", demoted.pk: "viewer"}
    with pytest.raises(NotFound):
        find_invitation(token)


def test_the_first_releases_lines_are_replayed_even_from_a_clock_that_was_behind(api, ledger_path):
    save(api, "ada", "bob", "kiosk")
    api.post("/users/hold", user_id="bob")
    with api.scope():
        spared = {"spared": str(find_subject("kiosk").id)}
    head = {"kind": "subject_erased", "tenant": str(api.tenant.id), "at": "2020-01-01T00:00:00+00:00"}
    lines = [head | {"id_hash": hash_user_id(api.tenant.id, user_id)} for user_id in ("ada", "bob", "kiosk")]
    lines[-1] |= spared
    ledger_path.write_text("".join(f"{json.dumps(line)}\n" for line in lines))

    assert replay_ledger(read_ledger()) == Replayed({Kind.SUBJECT: 2})
    assert users(api) == {"kiosk"}
    save(api, "ada")
    assert replay_ledger(read_ledger()) == Replayed()


def test_refused_erasures_are_not_in_the_ledger(api):
    save(api, "ada")
    api.post("/users/hold", user_id="ada", held=True)
    assert forget(api, "ada").status_code == 409
    with pytest.raises(OnHold):
        delete_tenant(tenant=api.tenant, confirm=api.tenant.name)
    assert [entry.kind for entry in read_ledger()] == [Kind.HOLD]


def test_a_tenant_whose_deletion_did_not_commit_is_kept_and_named(api):
    with transaction.atomic():
        delete_tenant(tenant=api.tenant, confirm=api.tenant.name)
        transaction.set_rollback(True)
    assert replay_ledger(read_ledger()) == Replayed(in_doubt=[api.tenant.name])
    assert Tenant.objects.filter(id=api.tenant.id).exists()


def test_without_a_writable_ledger_nothing_is_erased_and_a_deletions_line_waits(api, settings, ledger_path):
    save(api, "ada", "bob")
    settings.SHIRUBE_LEDGER_PATH = ledger_path.parent / "unmounted" / ledger_path.name
    refusal = forget(api, "ada")
    assert refusal.status_code == 500 and "SHIRUBE_LEDGER_PATH" in refusal.json()["error"]["message"]
    with pytest.raises(LedgerError):
        delete_tenant(tenant=api.tenant, confirm=api.tenant.name)
    api.delete("/memories", user_id="bob")
    assert (texts(api), texts(api, "bob")) == ({"Keeps bees."}, set())

    settings.SHIRUBE_LEDGER_PATH = ledger_path
    do_chores(api)
    assert [entry.kind for entry in read_ledger()] == [Kind.SOURCES]
    assert forget(api, "ada").json()["status"] == "completed"


def test_an_erasure_whose_line_failed_after_the_commit_is_not_complete_until_it_is_written(api):
    save(api, "ada", "visitor")
    api.post("/users/merge", user_id="visitor", into="ada")
    with patch("memory.ledger.entries.append_entries", side_effect=LedgerError("The disk is full.")):
        assert forget(api, "ada").status_code == 500
    [request] = api.get("/privacy-requests")["results"]
    assert (request["status"], users(api), read_ledger()) == ("failed", set(), [])

    assert api.post(f"/privacy-requests/{request['id']}/run")["status"] == "completed"
    assert len(read_ledger()) == 2


def test_a_lost_ledger_is_written_again_with_the_first_releases_erasures(api, ledger_path):
    save(api, "ada", "bob")
    forget(api, "ada")
    as_admin("DELETE FROM memory_notedchange")
    forget(api, "bob")
    [_, bobs] = read_ledger()
    ledger_path.unlink()
    for _ in range(2):
        complete_ledger_once.__wrapped__()
    adas, again = read_ledger()
    assert (adas.id, adas.details["id_hash"], again) == (None, hash_user_id(api.tenant.id, "ada"), bobs)
    assert len(ledger_path.read_text().splitlines()) == 2
