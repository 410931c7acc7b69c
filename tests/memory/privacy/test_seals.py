"""The database's owner can change any table, but has no data key."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.db import connection, connections
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from memory.models import AuditEvent, AuditSeal
from memory.privacy.audit import Action, record
from memory.privacy.seals import chain, sealing, verification
from memory.privacy.seals.expiry import delete_old_audit_events
from memory.privacy.seals.sealing import seal_audit_log
from memory.privacy.seals.verification import Mismatch, verify_audit_log
from tests.support.api import do_chores
from tests.support.backups import back_up, restore
from tests.support.database import as_admin, at_once
from tests.support.seals import add_old_rows, add_row, command, count, delete_seals, keep_for, tamper, verify

ROW_CHANGES = {
    "id": "gen_random_uuid()",
    "timestamp": "timestamp + interval '1 microsecond'",
    "actor": "'someone'",
    "subject": "gen_random_uuid()",
    "agent_id": "'another'",
    "action": "'key_created'",
    "entities_found": "'[1]'",
    "original_hash": "'00'",
    "details": """'{"score": 0.50}'""",
}
SEAL_CHANGES = {
    "id": "gen_random_uuid()",
    "number": "number + 10",
    "previous": "'00'",
    "timestamp": "timestamp - interval '1 day'",
    "until": "until + interval '1 day'",
    "complete_before": "complete_before - interval '1 day'",
    "row_ids": "row_ids[2:]",
    "rows_hash": "'00'",
    "signature": "upper(signature)",
}


def seal_three(api):
    """A row in each of three seals."""
    rows = []
    for _ in range(3):
        rows.append(add_row(api))
        seal_audit_log(api.tenant)
    assert verify(api).seals == 3
    return rows


def test_every_column_is_signed():
    assert {field.attname for field in AuditEvent._meta.fields} == {"id", "timestamp", *chain.ROW_COLUMNS}
    assert {field.attname for field in AuditEvent._meta.fields} == {"tenant_id", *ROW_CHANGES}
    for model, (_, columns) in chain.SIGNED.items():
        assert {field.attname for field in model._meta.fields} == {"signature", *columns}


def test_housekeeping_seals_and_the_command_says_what_it_checked(api):
    assert "There is no seal, so nothing was checked" in command(api)
    api.send("Mail ada@example.org")
    do_chores(api)
    api.post("/users/forget", user_id="ada")
    matches, waiting, head = command(api).splitlines()
    assert matches == "The audit log matches: 3 row(s) in 1 seal(s)."
    assert waiting == f"Not sealed yet: {count(api, AuditEvent) - 3} row(s)."
    do_chores(api)
    later = command(api, "--head", head.removeprefix("Head: "))
    assert "Not sealed yet: 0 row(s).\nThe noted head is in the chain.\nHead: 2:" in later
    with pytest.raises(CommandError, match="NUMBER:HASH"):
        command(api, "--head", "2")


def assert_each_change_fails(api, table, condition, changes, match):
    as_admin(f"CREATE TEMPORARY TABLE saved AS SELECT * FROM {table}")
    for column, value in changes:
        tamper(f"UPDATE {table} SET {column} = {value} WHERE {condition}")
        with pytest.raises(Mismatch, match=match):
            verify(api)
        tamper(f"DELETE FROM {table}; INSERT INTO {table} SELECT * FROM saved")
        assert verify(api).seals == 3


def test_a_change_to_any_column_of_a_row_fails_at_the_first_range_with_one(api):
    _, second, third = seal_three(api)
    changes = [*ROW_CHANGES.items(), ("timestamp", "'infinity'")]
    named = r"at seal 2 \(\d{4}-.* to .* UTC\)"
    assert_each_change_fails(api, "memory_auditevent", f"id IN ('{second}', '{third}')", changes, named)


def test_a_deleted_row_fails_and_is_named(api):
    row = seal_three(api)[2]
    tamper("DELETE FROM memory_auditevent WHERE id = %s", row)
    with pytest.raises(Mismatch, match=f"at seal 3 .* 1 of its 1 rows are missing, such as {row}"):
        command(api)


def test_a_back_dated_row_fails_and_is_never_sealed(api):
    seal_three(api)
    row = add_row(api, days=0.01)
    add_row(api)
    do_chores(api)
    assert count(api, AuditSeal) == 4
    with pytest.raises(Mismatch, match=f"at seal 1 .* row {row} was added"):
        verify(api)


def test_rows_moved_to_another_tenant_fail_in_both(api, outsider):
    row = add_row(api, days=1)
    for each in (api, outsider):
        seal_audit_log(each.tenant)
    tamper("UPDATE memory_auditevent SET tenant_id = %s WHERE id = %s", outsider.tenant.id, row)
    for each in (api, outsider):
        with pytest.raises(Mismatch, match=str(row)):
            verify(each)


def test_a_whole_log_cannot_pass_for_another_tenants(api, outsider):
    seal_three(api)
    for table in ("memory_auditevent", "memory_auditseal"):
        tamper(f"UPDATE {table} SET tenant_id = %s", outsider.tenant.id)
    with pytest.raises(Mismatch, match=r"at seal 1 .* signature"):
        verify(outsider)


@pytest.mark.parametrize("number", [1, 2])
def test_a_change_to_any_column_of_a_seal_fails(api, number):
    seal_three(api)
    assert_each_change_fails(api, "memory_auditseal", f"number = {number}", SEAL_CHANGES.items(), f"at seal {number}")


@pytest.mark.parametrize("number", [1, 2])
def test_a_seal_deleted_with_its_rows_fails(api, number):
    seal_three(api)
    delete_seals(f"number = {number}")
    do_chores(api)
    with pytest.raises(Mismatch, match=f"at seal {number}: missing"):
        verify(api)


def test_a_forged_seal_outside_the_chain_cannot_vouch_for_a_row(api):
    seal_three(api)
    row, now = add_row(api, days=1), timezone.now()
    with api.scope():
        AuditSeal.objects.create(number=-1, timestamp=now, until=now, complete_before=now, row_ids=[row])
    with pytest.raises(Mismatch, match="not part of the chain"):
        verify(api)


def test_deleting_the_newest_seals_shows_only_against_a_noted_head(api):
    seal_three(api)
    noted = verify(api).head
    delete_seals("number = 3")
    for seals in (2, 3):
        assert verify(api).seals == seals
        with pytest.raises(Mismatch, match="at seal 3: the noted head is not in the chain"):
            verify(api, noted)
        add_row(api)
        seal_audit_log(api.tenant)


def test_a_seal_from_another_history_does_not_fit(api):
    seal_three(api)
    as_admin("CREATE TEMPORARY TABLE saved AS SELECT * FROM memory_auditseal WHERE number = 3")
    tamper("DELETE FROM memory_auditseal WHERE number > 1")
    seal_audit_log(api.tenant)
    assert verify(api).seals == 2
    as_admin("INSERT INTO memory_auditseal SELECT * FROM saved")
    with pytest.raises(Mismatch, match=r"at seal 3 .* does not follow seal 2"):
        verify(api)


def test_nothing_is_chained_to_a_changed_head(api):
    seal_three(api)
    tamper("UPDATE memory_auditseal SET rows_hash = '' WHERE number = 3")
    add_row(api)
    with pytest.raises(chain.BrokenChain):
        seal_audit_log(api.tenant)


def test_a_row_that_commits_long_after_later_ones_is_sealed(api, monkeypatch):
    monkeypatch.setattr(sealing, "SETTLED", sealing.SETTLED.replace("5 minutes", "0 minutes"))
    written, sealed = threading.Event(), threading.Event()

    def write_slowly():
        with api.scope():
            record(api.actor, Action.DATA_EXPORTED)
            written.set()
            assert sealed.wait(30)
        connections.close_all()

    with ThreadPoolExecutor(1) as pool:
        slow = pool.submit(write_slowly)
        assert written.wait(30)
        seal_three(api)
        sealed.set()
        slow.result()
    assert verify(api).waiting_rows == 1
    seal_audit_log(api.tenant)
    assert (verify(api).sealed_rows, verify(api).waiting_rows) == (6, 0)


def test_a_row_has_the_databases_time_whatever_the_machines_clock_says(api, monkeypatch):
    seal_three(api)
    [(before,)] = as_admin("SELECT clock_timestamp()")
    monkeypatch.setattr(timezone, "datetime", type("Behind", (), {"now": lambda tz: before - timedelta(days=3)}))
    assert timezone.now() < before
    api.send("Mail ada@example.org")
    assert count(api, AuditEvent, timestamp__gt=before) == 1
    seal_audit_log(api.tenant)
    assert verify(api).sealed_rows == 6


def test_sealing_follows_a_database_clock_that_is_set_back(api, monkeypatch):
    add_row(api, days=-2)
    with monkeypatch.context() as ahead:
        ahead.setattr(sealing, "SETTLED", "SELECT now() + interval '2 days'")
        seal_audit_log(api.tenant)
    add_row(api)
    assert (verify(api).sealed_rows, verify(api).waiting_rows) == (3, 1)
    seal_audit_log(api.tenant)
    assert (verify(api).sealed_rows, verify(api).waiting_rows) == (4, 0)


@pytest.mark.parametrize("apart", ["1 hour", "0"])
def test_an_old_log_is_sealed_a_bounded_part_at_a_time(api, small_seals, monkeypatch, apart):
    monkeypatch.setattr(sealing, "SEALS_PER_SWEEP", 3)
    add_old_rows(api, 20, apart=apart)
    for expected in ((3, 12, 10), (6, 22, 0)):
        seal_audit_log(api.tenant)
        verified = verify(api)
        assert (verified.seals, verified.sealed_rows, verified.waiting_rows) == expected


def test_an_idle_tenant_costs_one_query_and_gets_no_seal(api):
    seal_three(api)
    with CaptureQueriesContext(connection) as queries:
        seal_audit_log(api.tenant)
    assert len([query for query in queries if "memory_" in str(query["sql"])]) == 1
    assert verify(api).seals == 3


def test_two_machines_can_seal_and_expire_at_once(api, small_seals):
    add_old_rows(api, 30)
    api.patch("/settings", audit_days=30)
    tenant = api.actor.tenant
    at_once(*[lambda: (seal_audit_log(tenant), delete_old_audit_events(tenant))] * 2)
    assert count(api, AuditEvent, action="sample") == 0
    assert verify(api).sealed_rows == count(api, AuditEvent)


def test_verifying_is_not_disturbed_by_sealing_and_expiry_meanwhile(api, small_seals, monkeypatch):
    add_old_rows(api, 20)
    seal_audit_log(api.tenant)
    check_rows = verification._check_rows

    def expire_meanwhile(*args):
        at_once(lambda: keep_for(api, 30))
        check_rows(*args)

    monkeypatch.setattr(verification, "_check_rows", expire_meanwhile)
    assert verify(api).sealed_rows == 22
    assert count(api, AuditEvent, action="sample") == 0


@pytest.mark.usefixtures("ledger_path")
def test_a_restored_log_matches_with_the_rows_of_its_replay(api):
    api.send("Hello")
    seal_audit_log(api.tenant)
    backup = back_up(api)
    api.post("/users/forget", user_id="ada")
    seal_audit_log(api.tenant)
    restore(api, backup)
    assert verify_audit_log(api.tenant).waiting_rows == 1
    seal_audit_log(api.tenant)
    assert verify_audit_log(api.tenant).seals == 2
