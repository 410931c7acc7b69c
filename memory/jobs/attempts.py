"""One try at a claim: its slow part under a lease, and then one transaction that stores the result."""

import logging
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

from memory.jobs.backlog import exempt_from_quota
from memory.jobs.heartbeats import beat
from memory.jobs.queue import Claim, LeaseLost, advance_jobs, count_processed, fail_jobs, postpone_jobs, renew_lease
from memory.jobs.stages import Batch, JobError, Postponed, Prepared
from memory.lib.disk import blame_disk
from memory.lib.log_fields import logging_with
from memory.models import Job, Tenant
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import lock_subject

logger = logging.getLogger("shirube.jobs")


def run_claim(claim: Claim) -> bool:
    """Returns whether the stage's usual method worked."""
    with logging_with(tenant_id=claim.tenant_id, job_id=claim.jobs[0].ticket):
        return _attempt(claim)


def _attempt(claim: Claim) -> bool:
    head = claim.jobs[0]
    source_ids = list(dict.fromkeys(source_id for job in claim.jobs for source_id in job.waiting_ids))
    try:
        with _keeping_lease(claim), exempt_from_quota():
            tenant = Tenant.objects.get(id=claim.tenant_id)
            bulk = head.priority == Job.Priority.BULK
            batch = Batch(tenant, head.subject_id, source_ids, head.tries, bulk=bulk, jobs=claim.jobs)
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
        if blame_disk(error):
            postpone_jobs(claim, settings.SHIRUBE_BACKOFF_MS / 1000)
            return False
        retry_after, final = (error.retry_after, error.final) if isinstance(error, JobError) else (0, False)
        fail_jobs(claim, describe_failure(error), retry_after=retry_after, final=final)
    else:
        return not (prepared.failed or prepared.fallback_ids)
    return False


def describe_failure(error: Exception) -> str:
    """An exception's message can quote the text that it choked on, and jobs hold no text."""
    if isinstance(error, JobError):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    failure = f"{type(error).__name__} in {frame.name} ({Path(frame.filename).name}:{frame.lineno})"
    # Django has one class for a full disk, a deadlock and a lost connection. The driver's tells them apart.
    return f"{failure}, from {type(error.__cause__).__name__}" if getattr(error.__cause__, "sqlstate", "") else failure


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
