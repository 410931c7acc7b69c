from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django_q.conf import Conf
from django_q.models import OrmQ, Schedule
from django_q.scheduler import scheduler
from django_q.signing import SignedPackage
from django_q.tasks import async_task

from memory.jobs import broker, runner
from memory.jobs.broker import WakeUpBroker
from memory.jobs.notifications import Listener
from memory.jobs.stages import HOUSEKEEPING
from tests.support.database import at_once
from tests.support.server import wait_until


def take_sweeps(worker):
    tasks = [SignedPackage.loads(payload) for _, payload in WakeUpBroker(worker).dequeue()]
    return sum(task["func"] == "memory.jobs.runner.sweep" for task in tasks)


def test_a_schedule_fires_once_however_many_workers_see_it_and_however_late(database, monkeypatch, either_way):
    monkeypatch.setattr(Conf, "CLUSTER_NAME", "relate")
    schedule = Schedule.objects.filter(name="shirube.relate")
    assert schedule.update(next_run=timezone.now() - timedelta(hours=1, seconds=1)) == 1
    at_once(*[scheduler] * 4)
    assert OrmQ.objects.filter(key="relate").count() == (0 if either_way else 1)
    assert sum(at_once(*[lambda: take_sweeps("relate")] * 4)) == 1
    assert take_sweeps("relate") == 0
    assert schedule.get().next_run > timezone.now()


def test_without_redis_a_task_goes_by_the_database(database, redis_server):
    OrmQ.objects.all().delete()
    redis_server.kill()
    async_task("memory.jobs.runner.sweep", HOUSEKEEPING, cluster=HOUSEKEEPING)
    assert take_sweeps(HOUSEKEEPING) == 1


@pytest.fixture
def own_connection():
    yield
    connection.close()  # It may be listening.


def test_a_write_sends_a_notice(api, either_way, own_connection):
    listener = Listener("extract")
    assert listener.wait(60) is True  # One may have been missed before it listened.
    assert listener.wait(0) is False
    at_once(lambda: api.send("I use Rust."))
    assert listener.wait(60) is True


def test_where_no_notice_can_come_work_is_found_between_two_looks(api, monkeypatch):
    monkeypatch.setattr(Listener, "wait", lambda self, seconds: None)
    monkeypatch.setattr(broker, "LOOK_SECONDS", 3600)
    monkeypatch.setattr(broker, "IDLE_POLL_SECONDS", 0)
    pooled = WakeUpBroker("extract")
    assert pooled.dequeue()  # The first heartbeat.
    assert not pooled.dequeue()
    api.send("I use Rust.")
    assert pooled.dequeue()


def test_a_task_keeps_its_failure_from_django_q(database, monkeypatch, caplog):
    def fail(worker):
        raise ValueError

    monkeypatch.setattr(runner, "beat", fail)
    runner.wake(HOUSEKEEPING)
    assert "housekeeping failed" in caplog.messages


def test_a_resting_worker_seldom_looks_but_a_notice_brings_it_a_scheduled_task(
    api, either_way, own_connection, monkeypatch
):
    OrmQ.objects.all().delete()
    monkeypatch.setattr(broker, "LOOK_SECONDS", 0)
    monkeypatch.setattr(broker, "RESTING_LOOK_SECONDS", 3600)
    monkeypatch.setattr(broker, "BEAT_SECONDS", 3600)
    resting = WakeUpBroker("relate")
    wait_until(lambda: not resting.dequeue() and not resting.dequeue(), "the worker to rest")
    with CaptureQueriesContext(connection) as queries:
        assert [resting.dequeue() for _ in range(5)] == [[]] * 5
    assert len(queries) == 0
    at_once(lambda: async_task("memory.jobs.runner.sweep", "relate", cluster="relate"))
    wait_until(lambda: any("sweep" in SignedPackage.loads(task)["func"] for _, task in resting.dequeue()), "the task")
