import json
import multiprocessing
import uuid
from contextlib import contextmanager

import pytest
from django.db import transaction
from django.utils import timezone

from memory.accounts.tenants import delete_tenant
from memory.compliance.ledger import Entry, Kind, LedgerError, append_entries, read_ledger
from memory.compliance.replay import Replayed, replay_ledger
from memory.content.guards import OnHold
from memory.models import Tenant
from tests.support.api import do_chores
from tests.support.database import tables_holding

pytestmark = pytest.mark.usefixtures("ledger_path")


@contextmanager
def after_a_backup():
    """Afterwards the database is as it was before, as if restored, while the ledger keeps what was appended."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def save(api, *user_ids, text="Keeps bees."):
    for user_id in user_ids:
        api.post("/memories", user_id=user_id, content=text)


def forget(api, user_id):
    return api.request("POST", "/users/forget", {"user_id": user_id})


def users(api):
    return {user["user_id"] for user in api.get("/users")["results"]}


def new_entry():
    return Entry(Kind.SUBJECT, uuid.uuid4(), timezone.now(), "v1:" + uuid.uuid4().hex)


def test_a_replay_erases_them_again_in_their_tenant_alone(api, outsider, ledger_path):
    api.say("I work at Zanderfold.", user_id="ada@example.org")
    save(api, "bob")
    save(outsider, "ada@example.org")
    with after_a_backup():
        forget(api, "ada@example.org")
    assert tables_holding("Zanderfold")

    assert replay_ledger(read_ledger()) == Replayed(subjects=1)
    assert not tables_holding("Zanderfold")
    assert (users(api), users(outsider)) == ({"bob"}, {"ada@example.org"})
    assert api.get("/audit", action="user_forgotten")["results"][0]["details"]["replayed"] is True
    assert replay_ledger(read_ledger()) == Replayed()
    assert set(json.loads(ledger_path.read_text())) == {"kind", "tenant", "at", "id_hash"}
    assert "example" not in ledger_path.read_text()


def test_a_hold_in_the_backup_and_a_later_merge_bring_nobody_back(api):
    save(api, "ada", "visitor", "bob")
    api.post("/users/hold", user_id="ada", held=True)
    with after_a_backup():
        api.post("/users/hold", user_id="ada", held=False)
        api.post("/users/merge", user_id="visitor", into="ada")
        forget(api, "ada")
    assert replay_ledger(read_ledger()) == Replayed(subjects=2, held=1)
    assert users(api) == {"bob"}


def test_someone_who_came_back_keeps_their_new_data_until_they_leave_again(api):
    save(api, "ada")
    forget(api, "ada")
    save(api, "ada", text="Keeps goats.")
    assert replay_ledger(read_ledger()) == Replayed()
    assert [item["content"] for item in api.get("/memories", user_id="ada")["results"]] == ["Keeps goats."]

    with after_a_backup():
        forget(api, "ada")
    replay_ledger(read_ledger())
    assert users(api) == set()


def test_whoever_took_over_a_merged_user_id_is_spared(api):
    save(api, "kiosk")
    api.post("/users/merge", user_id="kiosk", into="ada")
    save(api, "kiosk")
    with after_a_backup():
        forget(api, "ada")
    replay_ledger(read_ledger())
    assert users(api) == {"kiosk"}


def test_refused_erasures_are_not_in_the_ledger(api):
    save(api, "ada")
    api.post("/users/hold", user_id="ada", held=True)
    assert forget(api, "ada").status_code == 409
    with pytest.raises(OnHold):
        delete_tenant(tenant=api.tenant, confirm=api.tenant.name)
    assert read_ledger() == {}

    api.post("/users/hold", user_id="ada", held=False)
    forget(api, "ada")
    assert [entry.kind for entry in read_ledger().values()] == [Kind.SUBJECT]


def test_a_tenant_whose_deletion_did_not_commit_is_kept_and_named(api):
    with after_a_backup():
        delete_tenant(tenant=api.tenant, confirm=api.tenant.name)
    assert replay_ledger(read_ledger()) == Replayed(in_doubt=[api.tenant.name])
    assert Tenant.objects.filter(id=api.tenant.id).exists()


def test_without_a_writable_ledger_nothing_is_erased_and_the_caller_is_told(api, settings, ledger_path):
    save(api, "ada")
    settings.SHIRUBE_LEDGER_PATH = ledger_path.parent / "unmounted" / ledger_path.name
    refusal = forget(api, "ada")
    assert refusal.status_code == 500 and "SHIRUBE_LEDGER_PATH" in refusal.json()["error"]["message"]
    with pytest.raises(LedgerError):
        delete_tenant(tenant=api.tenant, confirm=api.tenant.name)
    assert users(api) == {"ada"}

    settings.SHIRUBE_LEDGER_PATH = ledger_path
    assert forget(api, "ada").json()["status"] == "completed"
    assert len(read_ledger()) == 1


def test_an_erasure_whose_line_failed_after_the_commit_is_not_complete_until_it_is_written(api, monkeypatch):
    def fill_the_disk(entries):
        raise LedgerError("The disk is full.")

    save(api, "ada", "visitor")
    api.post("/users/merge", user_id="visitor", into="ada")
    with monkeypatch.context() as patch:
        patch.setattr("memory.compliance.fulfilment.append_entries", fill_the_disk)
        assert forget(api, "ada").status_code == 500
    [request] = api.get("/privacy-requests")["results"]
    assert (request["status"], users(api), read_ledger()) == ("failed", set(), {})

    assert api.post(f"/privacy-requests/{request['id']}/run")["status"] == "completed"
    assert len(read_ledger()) == 2


def test_housekeeping_adds_erasures_from_before_the_ledger(api, ledger_path):
    save(api, "ada")
    forget(api, "ada")
    written = ledger_path.read_text()
    ledger_path.unlink()
    do_chores(api)
    assert ledger_path.read_text() == written != ""


@pytest.mark.parametrize("torn", [b'{"kind": "subj', b"\0\0\0"])
def test_a_torn_last_line_is_ignored_and_spoils_no_later_one(ledger_path, torn):
    first, second = new_entry(), new_entry()
    append_entries([first])
    ledger_path.write_bytes(ledger_path.read_bytes() + torn)
    assert list(read_ledger().values()) == [first]
    append_entries([second])
    assert list(read_ledger().values()) == [first, second]


def test_a_line_that_only_lacks_its_newline_is_kept_and_a_damaged_one_is_an_error(ledger_path):
    append_entries([new_entry()])
    ledger_path.write_bytes(ledger_path.read_bytes().rstrip())
    append_entries([new_entry()])
    assert len(read_ledger()) == 2
    ledger_path.write_bytes(ledger_path.read_bytes().replace(b"tenant", b"tennat", 1))
    with pytest.raises(LedgerError, match="Line 1"):
        read_ledger()


def test_processes_that_append_at_once_lose_no_line(ledger_path):
    def append_many():
        for _ in range(5):
            append_entries(new_entry() for _ in range(100))

    writers = [multiprocessing.get_context("fork").Process(target=append_many) for _ in range(3)]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    assert len(read_ledger()) == 1500
    assert ledger_path.stat().st_mode & 0o077 == 0
