from dataclasses import replace

import pytest
from django.db.models.functions import Now

from graphapp.models import Node
from memory.jobs.attempts import run_claim
from memory.jobs.queue import claim_jobs, enqueue
from memory.jobs.stages import STAGES
from memory.models import Job
from memory.tenancy.subjects import find_subject
from tests.support.api import drain, work
from tests.support.database import as_admin

EXTRACT = STAGES["extract"]


def failing_on(poison_id):
    def prepare(batch):
        if poison_id in map(str, batch.source_ids):
            raise ValueError("secret words from the message")
        return EXTRACT.prepare(batch)

    return replace(EXTRACT, prepare=prepare)


def let_leases_run_out():
    Job.across_tenants.filter(status="running").update(available_at=Now())


def test_a_poisoned_job_dies_after_three_tries_and_blocks_nothing(api):
    before, poisoned, after = (api.send(f"I use {tool}.") for tool in ("Rust", "Java", "Ruby"))
    drain(failing_on(poisoned["message_ids"][0]))
    work("embed", "relate", "maintain")

    job = api.get(f"/jobs/{poisoned['job_id']}")
    assert (job["status"], job["stage"], job["tries"]) == ("dead", "extract", 3)
    assert job["error"].startswith("ValueError in prepare")
    assert "secret words" not in job["error"]
    assert [api.get(f"/jobs/{sent['job_id']}")["status"] for sent in (before, after)] == ["done", "done"]
    assert api.facts() == {"@user USES Rust", "@user USES Ruby"}
    assert api.get("/graph/stats")["extract"].items() >= {"processed": 2, "dead": 1, "queued": 0}.items()

    api.post(f"/jobs/{poisoned['job_id']}/retry")
    work()
    assert "@user USES Java" in api.facts()


def test_a_failed_job_backs_off_and_holds_its_subjects_line(api, settings):
    settings.SHIRUBE_BACKOFF_MS = 60_000
    poisoned = api.send("I use Java.")
    assert drain(failing_on(poisoned["message_ids"][0])) == 1
    api.say("I use Rust.")
    api.say("I use Ruby.", user_id="bruno")
    assert (api.facts(), api.facts("bruno")) == (set(), {"@user USES Ruby"})

    Job.across_tenants.update(available_at=Now())
    work()
    assert api.facts() == {"@user USES Java", "@user USES Rust"}


def test_a_worker_that_lost_its_lease_changes_nothing(api):
    api.send("I use Rust.")
    slow = claim_jobs(EXTRACT)
    assert claim_jobs(EXTRACT) is None
    let_leases_run_out()
    work()
    before = api.graph()
    run_claim(slow)
    assert api.graph() == before
    assert before["edges"][0]["mentions"] == api.get("/graph/stats")["extract"]["processed"] == 1


def test_a_job_that_kills_its_worker_is_dead_after_three_tries(api):
    sent = api.send("I use Rust.")
    for _ in range(3):
        assert claim_jobs(EXTRACT)
        let_leases_run_out()
    assert claim_jobs(EXTRACT) is None
    assert api.get(f"/jobs/{sent['job_id']}").items() >= {"status": "dead", "tries": 3}.items()


def test_effects_are_rolled_back_when_the_commit_fails(api):
    made = []

    def prepare(batch):
        def commit(subject):
            EXTRACT.prepare(batch)(subject)
            made.append(Node.objects.filter(name="Rust").count())
            raise OSError

        return commit

    api.send("I use Rust.")
    assert drain(replace(EXTRACT, prepare=prepare)) == 3
    assert (made, api.graph()["nodes"]) == ([1, 1, 1], [])


def claim_order():
    while claim := claim_jobs(EXTRACT):
        run_claim(claim)
        yield claim.jobs[0]


def test_tenants_take_turns(api, outsider):
    for tenant in (api, outsider):
        for user_id in "abc":
            tenant.send("Hello", user_id=user_id)
    tenants = [job.tenant_id for job in claim_order()]
    assert tenants == tenants[:2] * 3
    assert tenants[0] != tenants[1]


def test_bulk_work_yields_to_live_work(api):
    sent = api.say("Hello")
    with api.scope():
        enqueue(find_subject("ada", lock=True), sent["message_ids"], priority=Job.Priority.BULK)
    api.send("Hello again")
    assert [job.priority for job in claim_order()] == [Job.Priority.LIVE, Job.Priority.BULK]


def test_two_tenants_with_the_same_user_id_on_one_worker(api, outsider):
    for ours, theirs in [("Rust", "Java"), ("Kafka", "Redis")]:
        api.send(f"I use {ours}.", session_id="same")
        outsider.send(f"I use {theirs}.", session_id="same")
    work()
    assert api.facts() == {"@user USES Rust", "@user USES Kafka"}
    assert outsider.facts() == {"@user USES Java", "@user USES Redis"}
    assert sorted(outsider.search("what I use")) == ["I use Java.", "I use Redis."]
    assert as_admin("SELECT DISTINCT tenant_id FROM graphapp_node WHERE name IN ('Rust', 'Kafka')") == [
        (api.tenant.id,)
    ]


@pytest.mark.parametrize("worked", [[], ["embed"], ["embed", "extract", "relate"]])
def test_flush_says_what_is_left(api, worked):
    api.send("I use Rust.")
    for stage in worked:
        work(stage)
    response = api.request("POST", "/graph/flush", {"timeout": 0})
    # Once the message has been read, its inferred memory waits to be embedded.
    expected = {0: {"embed": 1, "extract": 1}, 1: {"extract": 1}, 3: {"embed": 1, "maintain": 1}}[len(worked)]
    assert (response.status_code, response.json()["remaining"]) == (202, expected)
    work()
    assert api.request("POST", "/graph/flush").status_code == 200


def test_pausing_stops_only_this_tenants_graph_and_keeps_its_work(api, outsider):
    api.post("/graph/pause")
    api.say("I use Rust.")
    outsider.say("I use Java.")
    assert (api.facts(), outsider.facts()) == (set(), {"@user USES Java"})
    stats = api.get("/graph/stats")
    assert (stats["paused"], stats["extract"]["queued"], stats["embed"]["processed"]) == (True, 1, 1)
    assert api.request("POST", "/graph/flush", {"timeout": 3600}).status_code == 202
    api.post("/graph/resume")
    work()
    assert api.facts() == {"@user USES Rust"}


def test_reset_needs_the_name_and_clears_graph_and_queue_but_not_messages(api):
    api.say("I use Rust.")
    api.send("I use Java.")
    running = claim_jobs(EXTRACT)
    assert api.request("POST", "/graph/reset", {"confirm": "yes"}).status_code == 400
    assert api.post("/graph/reset", confirm=api.tenant.name)["removed"] == {"edges": 1, "nodes": 2, "jobs": 1}
    run_claim(running)
    work()
    assert api.graph()["nodes"] == []
    assert len(api.search("use")) == 2


def test_a_young_job_waits_for_the_next_interval_and_is_then_claimed_with_those_behind_it(api):
    for text in ("I use Rust.", "I use Go."):
        api.post("/messages", user_id="ada", messages=[{"role": "user", "content": text}])

    assert claim_jobs(EXTRACT, least_age=3600) is None
    assert len(claim_jobs(EXTRACT).jobs) == 2
