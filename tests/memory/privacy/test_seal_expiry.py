"""Old audit rows expire, and the chain of seals still shows any other deletion."""

from datetime import timedelta

import pytest
from django.db import DatabaseError
from django.utils import timezone

from memory.compliance.holds import set_hold
from memory.models import AuditEvent, AuditGap, AuditSeal
from memory.privacy.seals import chain
from memory.privacy.seals.expiry import delete_old_audit_events
from memory.privacy.seals.sealing import seal_audit_log
from memory.privacy.seals.verification import Mismatch
from memory.tenancy.subjects import find_subject
from tests.support.database import as_admin
from tests.support.seals import add_old_rows, add_row, command, count, delete_seals, keep_for, tamper, verify


def subject_of(api, user_id):
    api.send("Hello", user_id=user_id)
    with api.scope():
        return find_subject(user_id).id


def test_expiry_keeps_the_chain_and_leaves_one_gap_for_all_old_seals(api, small_seals):
    add_old_rows(api, 40, apart="1 day")
    seal_audit_log(api.tenant)
    noted = verify(api).head
    for days in (130, 115, 30):
        keep_for(api, days)
        assert verify(api, noted).sealed_rows == count(api, AuditEvent)
        assert count(api, AuditEvent, timestamp__lt=timezone.now() - timedelta(days=days + 2)) == 0
    assert count(api, AuditSeal, number__lte=10) == 0
    assert count(api, AuditGap, first=1, last=10) == 1
    assert f"Expiry has deleted rows from before {timezone.now() - timedelta(days=31):%F}." in command(api)
    with pytest.raises(Mismatch, match="Seal 3 has expired"):
        verify(api, chain.Head(3, "0" * 64))


def hold_old_rows(api):
    """Ada is held, with an old row of her own and one of a visitor who was merged into her. Bruno's has expired."""
    ada, visitor, bruno = (subject_of(api, user_id) for user_id in ("ada", "visitor", "bruno"))
    api.post("/users/merge", user_id="visitor", into="ada")
    set_hold(actor=api.actor, user_id="ada", held=True)
    rows = [add_row(api, days=50, subject=subject) for subject in (ada, visitor, bruno, None)]
    seal_audit_log(api.tenant)
    noted = verify(api).head
    keep_for(api, 30)
    assert (count(api, AuditEvent, id__in=rows[:2]), count(api, AuditEvent, id__in=rows[2:])) == (2, 0)
    assert verify(api, noted).sealed_rows == count(api, AuditEvent)
    return rows[:2], noted


def test_a_held_subjects_rows_outlast_their_neighbours_and_go_when_the_hold_does(api):
    held, _ = hold_old_rows(api)
    head = verify(api).head
    keep_for(api, 30)
    assert verify(api).head == head
    set_hold(actor=api.actor, user_id="ada", held=False)
    keep_for(api, 30)
    assert count(api, AuditEvent, id__in=held) == 0
    assert verify(api, head).sealed_rows == count(api, AuditEvent)


def test_rows_that_expiry_kept_are_still_sealed(api):
    held, _ = hold_old_rows(api)
    tamper("DELETE FROM memory_auditevent WHERE id = %s", held[1])
    with pytest.raises(Mismatch, match=str(held[1])):
        verify(api)


def test_kept_rows_cannot_be_deleted_along_with_the_newest_seals(api):
    _, noted = hold_old_rows(api)
    delete_seals("number > 1")
    with pytest.raises(Mismatch, match="which recorded the expiry"):
        verify(api, noted)


def test_a_deletion_cannot_pass_for_expiry(api, small_seals):
    add_old_rows(api, 4)
    seal_audit_log(api.tenant)
    keep_for(api, 30)
    assert verify(api).seals == 2
    [(previous,)] = as_admin("SELECT previous FROM memory_auditseal WHERE number = 3")
    delete_seals("number = 2")
    tamper("UPDATE memory_auditgap SET last = 2, last_hash = %s", previous)
    with pytest.raises(Mismatch, match="at expired seals 1 to 2: the signature is wrong"):
        verify(api)


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE memory_auditevent SET timestamp = timestamp - interval '90 days' WHERE id = %s",
        "DELETE FROM memory_auditevent WHERE id = %s",
    ],
)
def test_expiry_does_not_cover_up_tampering(api, sql):
    old, recent = add_row(api, days=50), add_row(api)
    seal_audit_log(api.tenant)
    tamper(sql, recent)
    keep_for(api, 30)
    assert count(api, AuditEvent, id=old) == 1
    with pytest.raises(Mismatch, match="at seal 1"):
        verify(api)


def test_a_row_that_looks_old_only_for_a_moment_does_not_expire(api, monkeypatch):
    old, recent = add_row(api, days=50), add_row(api)
    seal_audit_log(api.tenant)
    move, read_rows = "UPDATE memory_auditevent SET timestamp = timestamp + %s WHERE id = %s", chain.read_rows
    tamper(move, timedelta(days=-90), recent)

    def move_back_and_read(row_ids):
        monkeypatch.setattr(chain, "read_rows", read_rows)
        tamper(move, timedelta(days=90), recent)
        return read_rows(row_ids)

    monkeypatch.setattr(chain, "read_rows", move_back_and_read)
    keep_for(api, 30)
    assert (count(api, AuditEvent, id=old), count(api, AuditEvent, id=recent)) == (0, 1)


def test_no_setting_makes_rows_expire_within_thirty_days(api):
    old, recent = add_row(api, days=50), add_row(api, days=20)
    seal_audit_log(api.tenant)
    keep_for(api, 45)
    api.tenant.audit_days = 0  # As if the owner had dropped the constraint.
    delete_old_audit_events(api.tenant)
    assert (count(api, AuditEvent, id=old), count(api, AuditEvent, id=recent)) == (0, 1)


def test_the_apps_role_can_neither_update_nor_delete_a_seal_or_a_gap(api):
    hold_old_rows(api)

    def delete_behind_a_forged_gap():
        AuditGap.objects.create(first=3, last=3, expired_before=timezone.now(), head_number=3)
        AuditSeal.objects.filter(number=3).delete()

    for change in (
        lambda: AuditSeal.objects.update(signature=""),
        lambda: AuditSeal.objects.filter(number=2).delete(),
        lambda: AuditGap.objects.update(signature=""),
        lambda: AuditGap.objects.all().delete(),
        delete_behind_a_forged_gap,
    ):
        with pytest.raises(DatabaseError, match="append-only"), api.scope():
            change()
    assert verify(api).seals == 2
