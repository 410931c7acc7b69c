"""Chores visit the tenants that have something due, and no others."""

import re
from datetime import timedelta

import pytest
from django.apps import apps
from django.db import connection
from django.db.models.functions import Now
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from memory.compliance.holds import set_hold
from memory.jobs.agenda import list_visits, plan_visit
from memory.jobs.chores import do_chores
from memory.jobs.stages import CHORES, HOUSEKEEPING, Chore
from memory.models import Message, Reminder, Tenant
from memory.tenancy.constraints import RemindsWorkers
from tests.support.database import as_admin, at_once


def do_rounds():
    """Returns how many queries they took."""
    with CaptureQueriesContext(connection) as queries:
        for worker in CHORES:
            do_chores(worker, lambda: False)
    return len(queries)


def list_due():
    return {tenant_id for worker in CHORES for tenant_id, _ in list_visits(worker)}


def come_to_rest():
    """A chore's own changes are looked at in the next round, and found to need nothing in the one after."""
    for _ in range(4):
        if list_due():
            do_rounds()
    assert list_due() == set()


def count_messages(api):
    with api.scope():
        return Message.objects.count()


def test_tenants_with_data_and_nothing_due_cost_no_query(api, make_tenant):
    api.say("I use Rust.")
    come_to_rest()
    alone = do_rounds()
    others = [make_tenant() for _ in range(3)]
    others[0].say("I live in Graz.")
    assert list_due() == {other.tenant.id for other in others}
    come_to_rest()
    assert do_rounds() == alone < 15


def test_a_tenant_is_due_again_when_its_first_row_expires(api):
    soon = timezone.now() + timedelta(hours=1)
    come_to_rest()
    api.post("/memories", user_id="ada", content="Is in Graz today", expires_at=soon.isoformat())
    assert list_due() == {api.tenant.id}
    come_to_rest()
    assert Reminder.across_tenants.get(worker=HOUSEKEEPING, routine=False).due_at == soon


def test_what_a_hold_keeps_is_not_due_until_it_is_released(api):
    api.send("Hello")
    set_hold(actor=api.actor, user_id="ada", held=True, reason="A dispute")
    as_admin("UPDATE memory_message SET expires_at = now()")
    come_to_rest()
    assert count_messages(api) == 1
    set_hold(actor=api.actor, user_id="ada", held=False)
    do_rounds()
    assert count_messages(api) == 0


def test_a_change_of_settings_has_every_worker_look_again(api):
    come_to_rest()
    Tenant.objects.update(audit_days=30)
    assert [list_visits(worker) for worker in CHORES] == [[(api.tenant.id, False)]] * len(CHORES)


def test_a_change_that_commits_after_a_visit_is_not_lost(api):
    come_to_rest()
    api.send("Hello")

    def visit():
        return plan_visit(HOUSEKEEPING, api.tenant.id, [Chore(print, lambda tenant: [])])

    with api.scope():
        # It leaves no reminder of its own, because one is due.
        Message.objects.update(expires_at=Now())
        assert at_once(visit) == [[]]
    do_rounds()
    assert count_messages(api) == 0


def test_a_change_during_a_visit_waits_for_nothing_and_is_not_lost(api):
    come_to_rest()
    api.send("Hello")
    plan_visit(HOUSEKEEPING, api.tenant.id, [Chore(print, lambda tenant: at_once(lambda: api.send("Hi")) and [])])
    assert list_visits(HOUSEKEEPING) == [(api.tenant.id, False)]


@pytest.mark.parametrize(
    "lapse", ["DELETE FROM memory_reminder", "UPDATE memory_reminder SET due_at = now() WHERE routine"]
)
def test_a_routine_visit_runs_a_chore_that_does_not_say_it_is_due(api, monkeypatch, lapse):
    visited = []
    monkeypatch.setitem(CHORES, HOUSEKEEPING, [Chore(visited.append, lambda tenant: [])])
    come_to_rest()
    api.send("Hello")
    come_to_rest()
    assert len(visited) == 1
    as_admin(lapse)
    come_to_rest()
    assert len(visited) == 2


@pytest.mark.parametrize("failing", ["run", "find_times"])
def test_a_chore_that_fails_is_run_again(api, monkeypatch, failing):
    come_to_rest()
    runs = []

    def run(tenant):
        runs.append(tenant)
        assert failing != "run"

    def find_times(tenant):
        assert failing != "find_times"
        return [timezone.now() - timedelta(minutes=1)]

    monkeypatch.setitem(CHORES, HOUSEKEEPING, [Chore(run, find_times)])
    api.send("Hello")
    do_rounds()
    do_rounds()
    assert len(runs) == 2


# Read only for rows that they exclude, which cease to be excluded when a hold ends or are sealed by the chore itself.
NEEDING_NO_REMINDER = {"memory_endorsement", "memory_memoryversion", "memory_auditseal", "memory_reminder"}


@pytest.mark.parametrize("worker", CHORES)
def test_every_table_that_says_what_is_due_reminds_its_worker(api, worker):
    with CaptureQueriesContext(connection) as queries:
        plan_visit(worker, api.tenant.id, CHORES[worker])
    read = {table for query in queries for table in re.findall(r'(?:FROM|JOIN) "(\w+)"', str(query["sql"]))}
    reminding = {
        model._meta.db_table
        for model in apps.get_models()
        for constraint in model._meta.constraints
        if isinstance(constraint, RemindsWorkers) and worker in constraint.options["workers"].split()
    }
    assert read - NEEDING_NO_REMINDER <= reminding
    assert len(read & reminding) > 1
