"""Whatever locks two people waits for the first without holding the second. A tenant's deletion tries again instead."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.db import OperationalError, connections
from django.utils import timezone

from memory.accounts.tenants import delete_tenant
from memory.content.destinations import lock_or_create_subject
from memory.models import Reminder, Tenant
from memory.tenancy.subjects import find_subject, in_lock_order
from tests.memory.compliance.steps import open_request, step, steps
from tests.shirube_site.integrations.mem0.calls import Mem0
from tests.support.database import as_admin
from tests.support.server import wait_until


def choose_people(api):
    """Two whose order of locking is neither that of their names nor that of their ids."""
    with api.scope():
        for number in range(200):
            names = [f"b{number}", f"a{number}"]
            first, second = map(lock_or_create_subject, names)
            if in_lock_order(names) == names and first.id > second.id:
                return names, second.id
    raise AssertionError("One pair in four should do.")


def import_graph(api, names):
    nodes = [{"id": name, "type": "Project", "name": name} for name in ("Atlas", "Beacon")]
    said = [{"from": "Atlas", "type": "DEPENDS_ON", "to": "Beacon", "contributor": name} for name in names]
    assert api.post("/graph/import?scope=shared", nodes=nodes, edges=[], statements=said)["added"] == 2


def delete_batch(api, names):
    memories = Mem0(api).get_all({"agent_id": "helper"})
    Mem0(api).call("DELETE", "/v1/batch/", {"memories": [{"memory_id": memory["id"]} for memory in memories]})


def erase_both(api, names):
    request = open_request(api, user_id=names[1])
    step(api, request, "verify", user_ids=names[::-1], note="Both are hers")
    assert steps(api, request, "approve", "run")["subjects"] == 2


CALLS = {
    "privacy request": erase_both,
    "merge": lambda api, names: api.post("/users/merge", user_id=names[0], into=names[1]),
    "merge back": lambda api, names: api.post("/users/merge", user_id=names[1], into=names[0]),
    "bulk delete": lambda api, names: Mem0(api).call("DELETE", "/v2/entities/agent/helper/"),
    "batch": delete_batch,
    "graph import": import_graph,
}


def start_until_blocked(pool, call):
    def run():
        try:
            return call()
        finally:
            connections.close_all()

    running = pool.submit(run)
    wait_until(lambda: running.done() or as_admin("SELECT 1 FROM pg_locks WHERE NOT granted"), "a wait")
    assert not running.done(), running.exception()
    return running


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_people_are_locked_in_one_order(api, call):
    names, second_id = choose_people(api)
    for name in names:
        api.post("/memories", user_id=name, content="Likes tea", agent_id="helper")

    with ThreadPoolExecutor(1) as pool:
        with api.scope():
            find_subject(names[0], lock=True)
            running = start_until_blocked(pool, lambda: call(api, names))
            free = as_admin("SELECT id FROM memory_subject WHERE id = %s FOR NO KEY UPDATE SKIP LOCKED", [second_id])
        running.result()
    assert free == [(second_id,)]


def test_a_tenant_is_deleted_though_work_under_way_deadlocks_with_that(api):
    api.send("I work at Halvern.")
    with ThreadPoolExecutor(1) as pool:
        # The deletion has waited longer, so PostgreSQL mostly ends that. But it may choose either.
        with suppress(OperationalError), api.scope():
            assert Reminder.objects.all().delete()[0] > 0
            deleting = start_until_blocked(pool, lambda: delete_tenant(tenant=api.tenant, confirm=api.tenant.name))
            Reminder.objects.create(worker="graph", due_at=timezone.now())
        assert deleting.result()["messages"] == 1
    assert not Tenant.objects.filter(id=api.tenant.id).exists()
