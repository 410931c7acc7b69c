"""What a worker process does when it is woken. `wake` and `sweep` are the only django-q2 tasks."""

import logging
import math
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError, connection

from memory.jobs.heartbeats import beat
from memory.jobs.queue import (
    Claim,
    LeaseLost,
    advance_jobs,
    claim_jobs,
    count_processed,
    fail_jobs,
    postpone_jobs,
    renew_lease,
)
from memory.jobs.stages import CHORES, STAGES, Batch, JobError, Postponed, Prepared, Stage
from memory.models import Job, Tenant
from memory.subjects import lock_subject
from memory.tenancy.scope import tenant_scope

logger = logging.getLogger("shirube.jobs")

# A run hands back to django-q2 well before its timeout. If work is left, the next wake-up follows at once.
LONGEST_RUN_SECONDS = 20

_last_busy_start: dict[str, float] = {}


def wake(worker: str) -> None:
    stage = STAGES.get(worker)
    if stage:
        _warm_up(stage)
    beat(worker)
    if not stage:
        return
    time.sleep(max(0, _last_busy_start.get(worker, -math.inf) + stage.interval_seconds - time.monotonic()))
    started = time.monotonic()
    # A run that finds nothing starts no interval, so that an idle worker takes the next job at once.
    if drain(stage, until=started + LONGEST_RUN_SECONDS):
        _last_busy_start[worker] = started


def sweep(worker: str) -> None:
    """Runs on the worker's schedule: the safety net for a lost wake-up, and then the worker's chores."""
    wake(worker)
    for tenant in Tenant.objects.all():
        for chore in CHORES.get(worker, []):
            try:
                chore(tenant)
            except Exception:  # One tenant's trouble must not stop the chores of the others.
                logger.exception("chore %s failed for tenant %s", chore.__name__, tenant.id)
        beat(worker)


@cache
def _warm_up(stage: Stage) -> None:
    if stage.warm_up:
        try:
            stage.warm_up()
        except Exception:  # The stage's jobs will fail in the same way, where an operator can see them.
            logger.exception("%s could not warm up", stage.name)


def drain(stage: Stage, *, until: float = math.inf) -> int:
    """Run the jobs that are waiting for this stage. Returns how many were tried."""
    tried = 0
    while time.monotonic() < until and (claim := claim_jobs(stage)):
        run_claim(claim)
        tried += len(claim.jobs)
        beat(stage.name)
    return tried


def run_claim(claim: Claim) -> None:
    head = claim.jobs[0]
    source_ids = list(dict.fromkeys(source_id for job in claim.jobs for source_id in job.waiting_ids))
    try:
        with _keeping_lease(claim):
            tenant = Tenant.objects.get(id=claim.tenant_id)
            batch = Batch(tenant, head.subject_id, source_ids, head.tries, bulk=head.priority == Job.Priority.BULK)
            commit = claim.stage.prepare(batch)
            prepared = commit if isinstance(commit, Prepared) else Prepared(commit)
            with tenant_scope(claim.tenant_id):
                # A subject who was erased in the meantime took these jobs along.
                if subject := lock_subject(head.subject_id):
                    moved = advance_jobs(claim, prepared)
                    commit(subject)
                    count_processed(claim, prepared, moved)
        if claim.stage.follow_up:
            claim.stage.follow_up(batch)
    except Postponed as pause:
        postpone_jobs(claim, pause.seconds)
    except LeaseLost:
        logger.info("%s lost the lease on job %s", claim.stage.name, claim.jobs[0].ticket)
    except Exception as error:  # The worker's boundary: the failure is recorded on the job.
        logger.exception("%s failed on job %s", claim.stage.name, claim.jobs[0].ticket)
        fail_jobs(claim, describe_failure(error), retry_after=error.retry_after if isinstance(error, JobError) else 0)


def describe_failure(error: Exception) -> str:
    """An exception's message can quote the text that it choked on, and jobs hold no text."""
    if isinstance(error, JobError):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} in {frame.name} ({Path(frame.filename).name}:{frame.lineno})"


@contextmanager
def _keeping_lease(claim: Claim) -> Iterator[None]:
    finished = threading.Event()

    def keep() -> None:
        while not finished.wait(settings.SHIRUBE_LEASE_SECONDS / 3):
            try:
                renew_lease(claim)
                beat(claim.stage.name)
            except DatabaseError:
                logger.exception("%s could not renew its lease", claim.stage.name)
            finally:
                connection.close()

    threading.Thread(target=keep, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
