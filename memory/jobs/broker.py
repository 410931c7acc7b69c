"""A django-q2 broker that wakes a worker as soon as a job commits, and goes on when Redis or the database fails.

Wake-ups are never stored: the job rows are the record. Scheduled tasks wait in Redis, or else in django-q2's table,
and are removed when they are taken. One that is lost in a crash is made good by the next, a minute later. Delivering
it again, as the stock broker does, would run it twice whenever it had waited behind a long task.
"""

import logging
import math
import time
import uuid
from contextlib import suppress
from typing import Any

import psycopg
from django.db import Error as DjangoDatabaseError
from django.db import connection
from django.utils import timezone
from django_q.brokers.orm import ORM
from django_q.signing import SignedPackage

from memory.jobs.fairness import has_pending, has_work
from memory.jobs.heartbeats import BEAT_SECONDS
from memory.jobs.notifications import Listener, notify_of_task
from memory.jobs.redis_link import RedisAway, get_redis
from memory.jobs.stages import STAGES

logger = logging.getLogger("shirube.jobs")

# How soon work that sends no notice is found while the stage holds jobs: a back-off or a lease that has run out, or a
# resumed tenant. With no job in the stage, only a lost notice is left to look for.
LOOK_SECONDS, RESTING_LOOK_SECONDS = 1.0, 5.0
# Where no notice can come: the pause between two looks, while there has been work lately and when there has not.
BUSY_POLL_SECONDS, IDLE_POLL_SECONDS = 0.05, 0.4
LATELY_SECONDS = 5

# Every worker runs this at every look. Through the ORM, it would show in an idle server's use of the processor.
TAKE_TASK = """
    DELETE FROM django_q_ormq
    WHERE id = (SELECT id FROM django_q_ormq WHERE key = %s ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED)
    RETURNING payload
"""


class WakeUpBroker(ORM):
    _woken_at = _looked_at = _found_work_at = -math.inf
    _listener: Listener | None = None
    _is_cut_off = _is_resting = False

    def enqueue(self, task: str) -> Any:
        try:
            task_id = get_redis().call(lambda redis: redis.rpush(self._redis_key, task))
        except RedisAway:
            task_id = super().enqueue(task)
        notify_of_task(self.list_key)
        return task_id

    def fail(self, task_id: Any) -> None:
        """A task with a bad signature. It left the queue when it was taken."""

    def dequeue(self) -> list[tuple[None, str]]:
        """It must not raise: django-q2 would sleep for ten seconds and then end the process."""
        try:
            task = self._wait_for_task()
        except (DjangoDatabaseError, psycopg.Error) as error:
            if not self._is_cut_off:
                logger.warning("%s cannot reach the database (%s); trying again", self.list_key, type(error).__name__)
            self._is_cut_off = True
            connection.close()
            time.sleep(LOOK_SECONDS)
            return []
        self._is_cut_off = False
        return [(None, task)] if task else []

    @property
    def _redis_key(self) -> str:
        return f"{get_redis().prefix}:tasks:{self.list_key}"

    def _wait_for_task(self) -> str | None:
        if time.monotonic() - self._looked_at >= (RESTING_LOOK_SECONDS if self._is_resting else LOOK_SECONDS):
            self._looked_at, self._is_resting = time.monotonic(), False
            if task := self._take_scheduled():
                return task
            if self._finds_work():
                return self._make_task("wake")
        if time.monotonic() - self._woken_at >= BEAT_SECONDS:
            return self._make_task("pulse")
        self._listener = self._listener or Listener(self.list_key)
        # No longer, even at rest: django-q2 can stop this process only between two waits.
        noticed = self._listener.wait(LOOK_SECONDS)
        if noticed is False:
            return None
        noticed = noticed or self._poll()
        self._is_resting = False
        return self._make_task("wake") if noticed else None

    def _take_scheduled(self) -> str | None:
        with suppress(RedisAway):
            task: Any = get_redis().call(lambda redis: redis.lpop(self._redis_key))
            if task:
                return task.decode()
        with connection.cursor() as cursor:
            cursor.execute(TAKE_TASK, [self.list_key])
            return next((payload for (payload,) in cursor), None)

    def _poll(self) -> bool:
        if self.list_key not in STAGES:
            time.sleep(LOOK_SECONDS)
            return False
        is_busy = time.monotonic() - self._found_work_at < LATELY_SECONDS
        time.sleep(BUSY_POLL_SECONDS if is_busy else IDLE_POLL_SECONDS)
        # When a look is due, it does the same.
        return time.monotonic() - self._looked_at < LOOK_SECONDS and self._finds_work()

    def _finds_work(self) -> bool:
        stage = STAGES.get(self.list_key)
        self._is_resting = not (stage and has_pending(stage))
        if not stage or self._is_resting or not has_work(stage):
            return False
        self._found_work_at = time.monotonic()
        return True

    def _make_task(self, function: str) -> str:
        self._woken_at = time.monotonic()
        task = {
            "id": uuid.uuid4().hex,
            "name": f"{function} {self.list_key}",
            "func": f"memory.jobs.runner.{function}",
            "args": (self.list_key,),
            "kwargs": {},
            "started": timezone.now(),
        }
        return SignedPackage.dumps(task)
