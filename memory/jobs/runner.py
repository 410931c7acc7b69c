"""What a worker process does when it is woken. `wake`, `pulse` and `sweep` are the only django-q2 tasks.

None lets an exception out: django-q2 would log and store its message, which can quote stored text.
"""

import logging
import time
from collections.abc import Iterator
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

from memory.jobs.chores import do_chores
from memory.jobs.heartbeats import beat
from memory.jobs.lanes import Lanes
from memory.jobs.setbacks import delete_old_setbacks
from memory.jobs.stages import HOUSEKEEPING, STAGES, Stage

logger = logging.getLogger("shirube.jobs")

# A run hands back to django-q2 well before its timeout. If work is left, the next wake-up follows at once.
LONGEST_RUN_SECONDS = 20
KEEP_FAILED_TASKS = timedelta(days=7)


@cache
def get_stop_flag() -> c_bool:
    """Shared with the processes that are forked after the first call. Once it is set, they claim no more jobs."""
    return RawValue(c_bool, False)


def wake(worker: str) -> None:
    pulse(worker)
    if stage := STAGES.get(worker):
        with _logging_failures(worker):
            _run_jobs(stage)


def pulse(worker: str) -> None:
    """Shows that the worker could take a job."""
    with _logging_failures(worker):
        # django-q2's own time-out cannot see work that outlasts its task. This exception has it end the process.
        if worker in STAGES and _open_lanes(STAGES[worker]).longest_seconds > Conf.TIMEOUT:
            raise TimeoutException(f"{worker} has been stuck on one piece of work for {Conf.TIMEOUT} seconds.")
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
        delete_old_setbacks()
        Task.objects.filter(stopped__lt=timezone.now() - KEEP_FAILED_TASKS).delete()
    do_chores(worker, lambda: get_stop_flag().value)


@contextmanager
def _logging_failures(worker: str) -> Iterator[None]:
    try:
        yield
    except (OperationalError, InterfaceError) as error:
        logger.warning("%s lost the database (%s); it goes on at the next wake-up", worker, type(error).__name__)
        connection.close()
    except Exception:  # The worker's boundary.
        logger.exception("%s failed", worker)
