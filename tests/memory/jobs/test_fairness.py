"""One tenant's slow or plentiful work does not hold up another's."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

import pytest
from django.db import connections
from django_q.conf import Conf
from django_q.exceptions import TimeoutException

from memory.jobs import runner
from memory.jobs.fairness import NEXT_JOB, describe_search
from memory.jobs.lanes import Lanes
from memory.jobs.queue import claim_jobs
from memory.jobs.stages import CHORES, STAGES, Chore
from shirube_site.web.tenant_shares import TENANT_SHARE, ThreadShares
from shirube_site.web.thread_pool import POOL
from tests.support.database import as_admin
from tests.support.model_server import acknowledge
from tests.support.server import wait_until


@contextmanager
def draining(stage):
    """A worker that keeps looking for jobs until the block ends."""
    lanes, stop = Lanes(stage), threading.Event()

    def run():
        while not stop.wait(0.01):
            lanes.drain(stop.is_set)
        lanes.close()
        connections.close_all()

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(run)
        try:
            yield
        finally:
            stop.set()
        running.result()


def count_extracted(api):
    return api.get("/graph/stats")["extract"]["processed"]


def test_a_hanging_model_call_holds_up_only_its_own_tenant(api, outsider, model_server):
    answer = threading.Event()
    model_server.default = lambda request: answer.wait(120) and acknowledge(request)
    api.patch("/graph/settings", llm_extraction=True)
    for user_id in ("ada", "bruno"):
        api.send("I use Rust.", user_id=user_id)
    with draining(STAGES["extract"]):
        try:
            wait_until(lambda: model_server.requests, "the call to the model")
            for user_id in ("ada", "bruno"):
                outsider.send("I use Java.", user_id=user_id)
            wait_until(lambda: count_extracted(outsider) == 2, "the other tenant's jobs")
            assert (count_extracted(api), len(model_server.requests)) == (0, 1)
        finally:
            answer.set()
        wait_until(lambda: count_extracted(api) == 2, "the slow tenant's jobs")
    assert api.get("/graph/stats")["extract"]["failed"] == 0


LONG_LINE = """
    INSERT INTO memory_job SELECT (jsonb_populate_record(job, jsonb_build_object(
        'id', gen_random_uuid(), 'created_at', created_at + later * interval '1 microsecond'))).*
    FROM memory_job job, generate_series(1, 5000) later WHERE stage = 'extract' AND tenant_id = %s
"""


def test_a_long_line_that_is_held_up_hides_no_job_and_is_not_read(api, outsider, settings):
    settings.SHIRUBE_LEASE_SECONDS = 3600
    stage = replace(STAGES["extract"], batch_sources=1)
    api.send("Hello")
    as_admin(LONG_LINE, [api.tenant.id])
    as_admin("ANALYZE memory_job")
    assert claim_jobs(stage)
    others = [api.send("Hello", user_id="bruno")["job_id"], outsider.send("Hello")["job_id"]]
    assert {str(claim_jobs(stage).jobs[0].ticket) for _ in others} == set(others)
    assert claim_jobs(stage) is None
    explain = "EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) " + NEXT_JOB.format(locking="")
    [([outcome],)] = as_admin(explain, describe_search(stage))
    assert outcome["Plan"]["Shared Hit Blocks"] + outcome["Plan"]["Shared Read Blocks"] < 1000


@pytest.fixture
def stuck_chore(api, monkeypatch):
    """The extract worker, with a chore that does not end until the test does."""
    stage, begun, ended = replace(STAGES["extract"], interval_seconds=0), [], threading.Event()
    monkeypatch.setitem(STAGES, "extract", stage)
    chore = Chore(lambda tenant: begun.append(tenant) or ended.wait(120), lambda tenant: [])
    monkeypatch.setitem(CHORES, "extract", [chore])
    runner.sweep("extract")
    wait_until(lambda: begun, "the chore")
    yield begun
    ended.set()
    lanes = runner._open_lanes(stage)
    lanes.finish()
    lanes.close()


def test_a_slow_chore_holds_up_no_job_and_is_not_begun_twice(api, stuck_chore):
    api.send("I use Rust.")
    runner.sweep("extract")
    assert (count_extracted(api), len(stuck_chore)) == (1, 1)


def test_work_that_never_ends_has_the_worker_restarted(stuck_chore, monkeypatch):
    monkeypatch.setattr(Conf, "TIMEOUT", 0)
    with pytest.raises(TimeoutException):
        runner.wake("extract")


THREADS_PER_TENANT = int(POOL.size * TENANT_SHARE)


@pytest.mark.parametrize(("holds_thread", "let_in"), [(True, THREADS_PER_TENANT), (False, 2 * THREADS_PER_TENANT)])
def test_a_tenant_cannot_take_every_thread_with_any_number_of_keys(api, outsider, holds_thread, let_in):
    keys = [api.key, api.with_scopes("read").key]
    inside = []

    async def main():
        leave = asyncio.Event()

        async def application(scope, receive, send):
            await receive()
            inside.append(scope["name"])
            if scope["name"] == "slow":
                await (leave.wait() if holds_thread else receive())

        shares = ThreadShares(application)

        def request(name, key):
            unread = [{"type": "http.request"}]

            async def receive():
                return unread.pop() if unread else await leave.wait() and {"type": "http.disconnect"}

            return shares({"name": name, "headers": [(b"authorization", f"Bearer {key}".encode())]}, receive, None)

        for key in keys:
            await request("first", key)
        slow = asyncio.gather(*(request("slow", key) for key in keys * THREADS_PER_TENANT))
        await request("other", outsider.key)
        await request("other", "not a key")
        assert (inside.count("slow"), inside.count("other")) == (let_in, 2)
        leave.set()
        await slow

    # In a thread, because Playwright may have left an event loop running in this one.
    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, main()).result()
    assert inside.count("slow") == 2 * THREADS_PER_TENANT
