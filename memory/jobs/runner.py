"""What a worker process does when it is woken. `wake` and `sweep` are the only django-q2 tasks.

Neither lets an exception out: django-q2 would log and store its message, which can quote stored text.
"""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import c_bool
from datetime import timedelta
from functools import cache, partial
from multiprocessing.sharedctypes import RawValue

from django.db import InterfaceError, OperationalError, connection
from django.utils import timezone
from django_q.conf import Conf
from django_q.exceptions import TimeoutException
from django_q.models import Task

from memory.jobs.attempts import describe_failure
from memory.jobs.heartbeats import beat
from memory.jobs.lanes import Lanes
from memory.jobs.setbacks import delete_old_setbacks, note_setback
from memory.jobs.stages import CHORES, HOUSEKEEPING, INSTANCE_CHORES, STAGES, Stage
from memory.models import Tenant

logger = logging.getLogger("shirube.jobs")

# A run hands back to django-q2 well before its timeout. If work is left, the next wake-up follows at once.
LONGEST_RUN_SECONDS = 20
KEEP_FAILED_TASKS = timedelta(days=7)


@cache
def get_stop_flag() -> c_bool:
    """Shared with the processes that are forked after the first call. Once it is set, they claim no more jobs."""
    return RawValue(c_bool, False)


def wake(worker: str) -> None:
    with _logging_failures(worker):
        if stage := STAGES.get(worker):
            _run_jobs(stage)
        else:
            beat(worker)


def sweep(worker: str) -> None:
    """Runs on the worker's schedule: its chores, and the safety net for a lost wake-up."""
    logger.info("%s sweeps", worker)
    with _logging_failures(worker):
        if stage := STAGES.get(worker):
            _open_lanes(stage).start_chores(partial(_do_chores, worker))
        else:
            _do_chores(worker)
    wake(worker)


def _run_jobs(stage: Stage) -> None:
    lanes = _open_lanes(stage)
    # django-q2's own time-out cannot see work that outlasts its task. This exception has it end the process.
    if lanes.longest_seconds > Conf.TIMEOUT:
        raise TimeoutException(f"{stage.name} has been stuck on one piece of work for {Conf.TIMEOUT} seconds.")
    beat(stage.name)
    started = time.monotonic()
    lanes.drain(lambda: get_stop_flag().value or time.monotonic() - started > LONGEST_RUN_SECONDS)
    if get_stop_flag().value:
        lanes.finish()


@cache
def _open_lanes(stage: Stage) -> Lanes:
    if stage.warm_up:
        try:
            stage.warm_up()
        except Exception:  # The stage's jobs will fail in the same way, where an operator can see them.
            logger.exception("%s could not warm up", stage.name)
    return Lanes(stage)


def _do_chores(worker: str) -> None:
    if worker == HOUSEKEEPING:
        for instance_chore in INSTANCE_CHORES:
            _do_chore(worker, instance_chore)
        delete_old_setbacks()
        Task.objects.filter(stopped__lt=timezone.now() - KEEP_FAILED_TASKS).delete()
    # In a new order each time, so that a round which is cut short does not always miss the same tenants.
    for tenant in Tenant.objects.order_by("?") if CHORES.get(worker) else ():
        if get_stop_flag().value:
            return
        for chore in CHORES[worker]:
            _do_chore(worker, chore, tenant)
        beat(worker)


def _do_chore(worker: str, chore: Callable[..., object], *tenant: Tenant) -> None:
    try:
        chore(*tenant)
    except Exception as error:  # One chore's trouble, or one tenant's, must not stop the others.
        logger.exception("chore %s failed for tenant %s", chore.__name__, tenant[0].id if tenant else None)
        note_setback(worker, chore.__name__, describe_failure(error), affects=str(tenant[0].id) if tenant else "")


@contextmanager
def _logging_failures(worker: str) -> Iterator[None]:
    try:
        yield
    except (OperationalError, InterfaceError) as error:
        logger.warning("%s lost the database (%s); it goes on at the next wake-up", worker, type(error).__name__)
        connection.close()
    except Exception:  # The worker's boundary.
        logger.exception("%s failed", worker)
