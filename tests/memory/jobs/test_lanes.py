"""One tenant can use several lanes of a worker, without disorder and not at another's cost."""

import threading
import time
import uuid
from collections import Counter, defaultdict
from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from memory.jobs import widths
from memory.jobs.attempts import run_claim
from memory.jobs.queue import claim_jobs, enqueue
from memory.jobs.stages import STAGES
from memory.jobs.widths import Widths
from memory.models import Job
from memory.tenancy.subjects import find_subject
from tests.graphapp.workers.llm.answers import answer
from tests.memory.jobs.test_fairness import count_extracted, draining
from tests.support.api import drain
from tests.support.server import wait_until

PEOPLE = "abcdefgh"


@pytest.fixture
def eager(settings, monkeypatch):
    """Any claim that succeeds earns a lane, however fast the machine is and however many cores it has."""
    monkeypatch.setattr(widths, "WORTH_A_LANE_SECONDS", 0)
    monkeypatch.setattr(widths, "count_cores", lambda: 64)
    settings.SHIRUBE_MODEL_TIMEOUT_SECONDS = 600
    settings.SHIRUBE_TENANT_LANES = 3


def test_a_model_that_starts_to_hang_has_a_few_calls_and_holds_up_no_other_tenant(api, outsider, model_server, eager):
    released = threading.Event()
    model_server.default = lambda request: (len(model_server.requests) <= 3 or released.wait(120)) and answer()
    api.patch("/graph/settings", llm_extraction=True)
    for user_id in PEOPLE:
        api.send("I use Rust.", user_id=user_id)
    with draining(STAGES["extract"]):
        try:
            wait_until(lambda: len(model_server.requests) - count_extracted(api) == 3, "three calls at once")
            outsider.send("I use Java.")
            wait_until(lambda: count_extracted(outsider) == 1, "the other tenant's job")
            assert len(model_server.requests) - count_extracted(api) <= 3
            assert count_extracted(api) <= 3
        finally:
            released.set()
        wait_until(lambda: count_extracted(api) == len(PEOPLE), "the slow tenant's jobs")


def test_subjects_run_side_by_side_and_each_ones_jobs_one_by_one_in_order(api, eager):
    sent, done, running, seen = defaultdict(list), defaultdict(list), [], []
    for user_id in "abcd" * 3:
        sent[user_id] += api.send("Hello", user_id=user_id)["message_ids"]
    with api.scope():
        names = {find_subject(user_id).id: user_id for user_id in sent}
        for user_id in sent:
            enqueue(find_subject(user_id, lock=True), [], stages=["extract"], priority=Job.Priority.BULK)

    def prepare(batch):
        running.append(batch.subject_id)
        seen.append(Counter(running))
        time.sleep(0.2)
        done[names[batch.subject_id]] += map(str, batch.source_ids)
        running.remove(batch.subject_id)
        return lambda subject: None

    assert drain(replace(STAGES["extract"], prepare=prepare, batch_sources=1)) == 16
    assert done == sent
    assert max(max(at_once.values()) for at_once in seen) == 1
    assert 1 < max(map(len, seen)) <= 3


def test_a_subjects_bulk_job_is_passed_over_while_a_live_one_runs(api):
    api.send("Hello")
    with api.scope():
        enqueue(find_subject("ada", lock=True), [], stages=["extract"], priority=Job.Priority.BULK)
    [live] = claim_jobs(STAGES["extract"]).jobs
    assert claim_jobs(STAGES["extract"], skip_subjects=[live.subject_id]) is None
    assert claim_jobs(STAGES["extract"])


GOOD = {"succeeded": True, "seconds": 1, "cpu_seconds": 0}


def count_lanes(earned, tenant):
    return next(lanes for lanes in range(1, 99) if earned.list_full(Counter({tenant: lanes})))


@pytest.mark.parametrize(
    ("latest", "lanes"),
    [({}, 4), ({"succeeded": False}, 1), ({"seconds": 20}, 3), ({"seconds": 0.01}, 3), ({"cpu_seconds": 0.9}, 2)],
    ids=["good", "failed", "near the time-out", "quick", "bound by two cores"],
)
def test_how_many_lanes_a_tenant_has_after_a_claim(monkeypatch, latest, lanes):
    monkeypatch.setattr(widths, "count_cores", lambda: 2)
    earned, tenant = Widths(), uuid.uuid4()
    assert count_lanes(earned, tenant) == 1
    for claim in [GOOD] * 9 + [GOOD | latest]:
        earned.note_claim(tenant, **claim)
    assert count_lanes(earned, tenant) == lanes


def test_spare_lanes_run_out_but_a_tenants_own_does_not():
    earned, tenants = Widths(), [uuid.uuid4() for _ in range(4)]
    for tenant in tenants * 9:
        earned.note_claim(tenant, **GOOD)
    assert earned.list_full(Counter(dict(zip(tenants, [3, 3, 2], strict=False)))) == []
    assert earned.list_full(Counter(dict(zip(tenants, [3, 3, 3], strict=False)))) == tenants[:3]


def test_the_queue_costs_a_batch_few_round_trips(api):
    for _ in range(3):
        api.send("Hello")
    stage = replace(STAGES["extract"], prepare=lambda batch: lambda subject: None)
    with CaptureQueriesContext(connection) as claiming:
        claim = claim_jobs(stage)
    assert (len(claim.jobs), len(claiming)) == (3, 1)
    with CaptureQueriesContext(connection) as finishing:
        assert run_claim(claim)
    # The tenant, and in one transaction its scope, the subject's lock, the jobs and the tally.
    assert len(finishing) == 7
