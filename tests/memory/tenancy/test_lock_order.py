"""Whatever locks two people waits for the first without holding the second, so no two callers can deadlock."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connections

from memory.content.destinations import lock_or_create_subject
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


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_people_are_locked_in_one_order(api, call):
    names, second_id = choose_people(api)
    for name in names:
        api.post("/memories", user_id=name, content="Likes tea", agent_id="helper")

    def run():
        try:
            call(api, names)
        finally:
            connections.close_all()

    with ThreadPoolExecutor(1) as pool:
        with api.scope():
            find_subject(names[0], lock=True)
            running = pool.submit(run)
            wait_until(lambda: running.done() or as_admin("SELECT 1 FROM pg_locks WHERE NOT granted"), "a wait")
            assert not running.done(), running.exception()
            free = as_admin("SELECT id FROM memory_subject WHERE id = %s FOR NO KEY UPDATE SKIP LOCKED", [second_id])
        running.result()
    assert free == [(second_id,)]
