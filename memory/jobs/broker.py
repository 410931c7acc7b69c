"""A django-q2 broker that wakes a worker as soon as a job commits. The stock one only polls."""

import logging
import math
import time
import uuid
from typing import Any

import psycopg
from django.db import Error as DjangoDatabaseError
from django.db import connection
from django.utils import timezone
from django_q.brokers.orm import ORM
from django_q.models import OrmQ
from django_q.signing import SignedPackage

from memory.jobs.heartbeats import BEAT_SECONDS
from memory.jobs.queue import has_work
from memory.jobs.stages import STAGES

logger = logging.getLogger("shirube.jobs")

# How soon work that sends no notice is found: a back-off or a lease that has run out, or a resumed tenant.
POLL_SECONDS = 1.0


class WakeUpBroker(ORM):
    """Scheduled tasks come from django-q2's own table. Wake-ups are never stored: the job rows are the record."""

    _woken_at = -math.inf
    _looked_at = -math.inf
    _listening: Any = None

    def dequeue(self) -> list[tuple[int | None, str]]:
        try:
            return self._wait_for_tasks()
        except (DjangoDatabaseError, psycopg.Error) as error:
            logger.warning("%s cannot reach the database (%s); trying again", self.list_key, type(error).__name__)
            connection.close()
            time.sleep(POLL_SECONDS)
            return []

    def _wait_for_tasks(self) -> list[tuple[int | None, str]]:
        connection.ensure_connection()
        raw = connection.connection
        if raw is not self._listening:
            raw.execute(f'LISTEN "shirube_{self.list_key}"')
            self._listening = raw
            return [self._wake_up()]  # A notice may have been missed while nobody listened.
        if time.monotonic() - self._looked_at >= POLL_SECONDS:
            self._looked_at = time.monotonic()
            if OrmQ.objects.filter(key=self.list_key, lock__lt=timezone.now()).exists():
                return super().dequeue() or []
            stage = STAGES.get(self.list_key)
            if time.monotonic() - self._woken_at >= BEAT_SECONDS or (stage and has_work(stage)):
                return [self._wake_up()]
        # Every notice that has piled up is read, and answered with one wake-up.
        if list(raw.notifies(timeout=POLL_SECONDS, stop_after=1)):
            list(raw.notifies(timeout=0))
            return [self._wake_up()]
        return []

    def _wake_up(self) -> tuple[None, str]:
        self._woken_at = time.monotonic()
        task = {
            "id": uuid.uuid4().hex,
            "name": f"wake {self.list_key}",
            "func": "memory.jobs.runner.wake",
            "args": (self.list_key,),
            "kwargs": {},
            "started": timezone.now(),
        }
        return None, SignedPackage.dumps(task)
