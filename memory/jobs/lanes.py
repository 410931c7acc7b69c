"""Running a stage's claims so that a slow one holds up only its own tenant.

Quick claims run one after another on one thread, because more threads would only share a core. A claim that takes
longer, such as a call to a model, keeps its thread, and a new one goes on with the other tenants.
"""

import logging
import math
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db import close_old_connections, connections

from memory.jobs.attempts import run_claim
from memory.jobs.heartbeats import beat
from memory.jobs.queue import claim_jobs
from memory.jobs.stages import Stage

logger = logging.getLogger("shirube.jobs")

# How long a claim is waited for before other tenants pass it, and how often they are then looked for.
SLOW_SECONDS = 0.2
# Each holds a database connection.
MAX_LANES = 16


@dataclass(frozen=True)
class _Work:
    future: Future[None]
    started: float


def _run_on_good_connection(work: Callable[..., None], *arguments: Any) -> None:
    """A thread keeps its connection between claims, and the database may have ended it meanwhile."""
    close_old_connections()
    work(*arguments)


class Lanes:
    """For one thread to use. Work that is under way goes on between its calls."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        # By tenant. The stage's chores belong to none.
        self._running: dict[UUID | None, _Work] = {}
        self._busy_since = -math.inf
        self._front: ThreadPoolExecutor | None = None
        self._latest: Future[None] | None = None

    @property
    def longest_seconds(self) -> float:
        """How long the oldest work that is under way has taken."""
        return max((time.monotonic() - work.started for work in self._list_running().values()), default=0)

    def drain(self, should_stop: Callable[[], bool]) -> int:
        """Run jobs until none is waiting or running, or until told to stop. Returns how many were begun.

        New jobs are let in once in each of the stage's intervals. Steady writes are then claimed in batches, which
        costs far less than one by one, and leaves their subject's lock free for the next write.
        """
        time.sleep(max(0, self._busy_since + self._stage.interval_seconds - time.monotonic()))
        begun, let_in_at = 0, time.monotonic()
        while not should_stop():
            if time.monotonic() - let_in_at >= self._stage.interval_seconds:
                let_in_at = time.monotonic()
            busy = {tenant_id: work.future for tenant_id, work in self._list_running().items() if tenant_id}
            age = time.monotonic() - let_in_at
            if len(busy) < MAX_LANES and (claim := claim_jobs(self._stage, skip_tenants=list(busy), least_age=age)):
                # A run that finds nothing starts no interval, so that an idle worker takes the next job at once.
                self._busy_since = let_in_at
                wait([self._start(claim.tenant_id, run_claim, claim)], SLOW_SECONDS)
                begun += len(claim.jobs)
            elif busy:
                wait(busy.values(), SLOW_SECONDS, FIRST_COMPLETED)
            else:
                break
            beat(self._stage.name)
        return begun

    def finish(self) -> None:
        """Wait for all the work that is under way."""
        wait([work.future for work in self._running.values()])

    def start_chores(self, do_chores: Callable[[], None]) -> None:
        """Unless the last round is still going."""
        if None not in self._list_running():
            wait([self._start(None, do_chores)], SLOW_SECONDS)

    def _list_running(self) -> dict[UUID | None, _Work]:
        for owner, work in list(self._running.items()):
            if work.future.done():
                del self._running[owner]
                if error := work.future.exception():
                    logger.error("%s could not finish its work", self._stage.name, exc_info=error)
        return self._running

    def _start(self, owner: UUID | None, work: Callable[..., None], *arguments: Any) -> Future[None]:
        if self._latest and not self._latest.done():
            self.close()
        self._front = self._front or ThreadPoolExecutor(1, thread_name_prefix=self._stage.name)
        self._latest = self._front.submit(_run_on_good_connection, work, *arguments)
        self._running[owner] = _Work(self._latest, time.monotonic())
        return self._latest

    def close(self) -> None:
        """Let the newest thread end, with its connection, once it has finished what it has."""
        if self._front:
            self._front.submit(connections.close_all)
            self._front.shutdown(wait=False)
            self._front = None
