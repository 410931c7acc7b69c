"""Real worker processes, one of which the database makes fail on every job."""

import pytest

from tests.live.conftest import connect
from tests.support.api import triples
from tests.support.server import wait_until

MEND = "ALTER TABLE memory_stagestats DROP CONSTRAINT IF EXISTS broken;"
# Each worker must count a job as processed before its transaction can commit.
BREAK = """
    UPDATE memory_stagestats SET processed = 0 WHERE stage = '{worker}';
    ALTER TABLE memory_stagestats ADD CONSTRAINT broken CHECK (stage <> '{worker}' OR processed = 0)
"""


@pytest.fixture
def break_worker(server):
    yield lambda worker: server.execute_as_admin(MEND + BREAK.format(worker=worker))
    server.execute_as_admin(MEND)


def send(api, text):
    return api.post("/messages", json={"user_id": "u", "messages": [{"role": "user", "content": text}]}).json()[
        "job_id"
    ]


def counts(api, name):
    stats = api.get("/graph/stats").json()
    return [stats[worker][name] for worker in ("extract", "relate", "maintain")]


def test_while_relate_fails_on_every_job_the_other_two_go_on(server, break_worker):
    api = connect(server, server.create_tenant("failing"))
    # Leave a job dead in maintain, so that there is work for that worker which needs nothing more from relate.
    break_worker("maintain")
    stuck = send(api, "I use Rust.")
    wait_until(lambda: counts(api, "dead") == [0, 0, 1], "a dead job in maintain")
    assert counts(api, "processed") == [1, 1, 0]

    break_worker("relate")
    jobs = [send(api, f"I use {tool}.") for tool in ("Java", "Ruby", "Kafka")]
    api.post(f"/jobs/{stuck}/retry")
    wait_until(lambda: counts(api, "queued") == [0, 0, 0], "the queue to empty")

    assert counts(api, "processed") == [4, 0, 1]
    assert counts(api, "dead") == [0, 3, 0]
    assert counts(api, "failed") == [0, 9, 3]
    for job_id in jobs:
        job = api.get(f"/jobs/{job_id}").json()
        assert (job["status"], job["stage"], job["tries"]) == ("dead", "relate", 3)
    graph = api.get("/graph", params={"user_id": "u"}).json()
    assert {"Java", "Ruby", "Kafka"} < {node["name"] for node in graph["nodes"]}
    assert triples(graph) == {"@user USES Rust"}
    assert api.post("/graph/flush").json() == {"status": "done", "remaining": {}, "dead": 3}
