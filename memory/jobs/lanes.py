"""Running a stage's claims side by side, so that a slow one holds up only its own subject or, at worst, its tenant.

Quick claims run one after another on one thread, because more threads would only share a core. A claim that takes
longer, such as a call to a model, keeps its thread, and another goes on with the other tenants. How many threads one
tenant can have is in `memory.jobs.widths`. A subject never has two.
"""

import logging
import math
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from functools import partial
from uuid import UUID

from django.db import close_old_connections, connections

from memory.jobs.attempts import run_claim
from memory.jobs.heartbeats import beat
from memory.jobs.queue import Claim, claim_jobs
from memory.jobs.stages import Stage
from memory.jobs.widths import Widths
from memory.lib.allocator import return_free_memory_if_due

logger = logging.getLogger("shirube.jobs")

# How long a claim is waited for before other tenants pass it, and how often they are then looked for.
SLOW_SECONDS = 0.2
MAX_TENANTS = 16


@dataclass(frozen=True)
class _Work:
    # None for the stage's chores.
    claim: Claim | None
    # One thread, with a database connection that it keeps between claims.
    lane: ThreadPoolExecutor
    future: Future[bool | None]
    started: float = field(default_factory=time.monotonic)
    cpu_before: float = field(default_factory=time.process_time)


def _run_on_good_connection(work: Callable[[], bool | None]) -> bool | None:
    """The database may have ended the thread's connection since its last claim."""
    close_old_connections()
    return work()


class Lanes:
    """For one thread to use. Work that is under way goes on between its calls."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._running: list[_Work] = []
        self._free: list[ThreadPoolExecutor] = []
        self._widths = Widths()
        self._busy_since = -math.inf

    @property
    def longest_seconds(self) -> float:
        """How long the oldest work that is under way has taken."""
        return max((time.monotonic() - work.started for work in self._list_running()), default=0)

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
            busy = {work.future: work.claim for work in self._list_running() if work.claim}
            if claim := self._claim_beside(list(busy.values()), least_age=time.monotonic() - let_in_at):
                # A run that finds nothing starts no interval, so that an idle worker takes the next job at once.
                self._busy_since = let_in_at
                future = self._start(claim, partial(run_claim, claim))
                wait([future], 0 if self._widths.is_wide(claim.tenant_id) else SLOW_SECONDS)
                begun += len(claim.jobs)
            elif busy:
                wait(busy, SLOW_SECONDS, FIRST_COMPLETED)
            else:
                # How a model did is no guide to how it will do after a lull.
                self._widths = Widths()
                self.close(keep=1)
                break
            beat(self._stage.name)
            return_free_memory_if_due()
        return begun

    def finish(self) -> None:
        """Wait for all the work that is under way."""
        wait([work.future for work in self._running])

    def start_chores(self, do_chores: Callable[[], None]) -> None:
        """Unless the last round is still going."""
        if all(work.claim for work in self._list_running()):
            wait([self._start(None, do_chores)], SLOW_SECONDS)

    def close(self, keep: int = 0) -> None:
        """End the threads that have nothing to do, and their connections."""
        self._list_running()
        while len(self._free) > keep:
            lane = self._free.pop(0)
            lane.submit(connections.close_all)
            lane.shutdown(wait=False)

    def _claim_beside(self, claims: list[Claim], *, least_age: float) -> Claim | None:
        busy: Counter[UUID] = Counter(claim.tenant_id for claim in claims)
        if len(busy) >= MAX_TENANTS:
            return None
        # The queue keeps a subject's live jobs in order, and their bulk jobs, but would hand out one of each.
        subjects = [claim.jobs[0].subject_id for claim in claims]
        full = self._widths.list_full(busy)
        return claim_jobs(self._stage, skip_tenants=full, skip_subjects=subjects, least_age=least_age)

    def _list_running(self) -> list[_Work]:
        for work in [work for work in self._running if work.future.done()]:
            self._running.remove(work)
            self._free.append(work.lane)
            if error := work.future.exception():
                logger.error("%s could not finish its work", self._stage.name, exc_info=error)
            if work.claim:
                self._widths.note_claim(
                    work.claim.tenant_id,
                    succeeded=not error and bool(work.future.result()),
                    seconds=time.monotonic() - work.started,
                    cpu_seconds=time.process_time() - work.cpu_before,
                )
        return self._running

    def _start(self, claim: Claim | None, work: Callable[[], bool | None]) -> Future[bool | None]:
        lane = self._free.pop() if self._free else ThreadPoolExecutor(1, thread_name_prefix=self._stage.name)
        self._running.append(_Work(claim, lane, lane.submit(_run_on_good_connection, work)))
        return self._running[-1].future
