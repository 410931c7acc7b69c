"""Each worker is a django-q2 cluster of its own, so that one that fails or hangs cannot hold up another."""

import multiprocessing
import os
import signal
import threading
import uuid
from multiprocessing.process import BaseProcess

from django_q.cluster import Sentinel
from django_q.conf import Conf
from django_q.models import Schedule

from memory.jobs.runner import get_stop_flag
from memory.jobs.stages import HOUSEKEEPING, STAGES
from memory.models import Heartbeat

# Where workers share cores with the web server, requests go first.
NICENESS = 10


def worker_names() -> list[str]:
    return [*STAGES, HOUSEKEEPING]


def install_schedules() -> None:
    for name in worker_names():
        Schedule.objects.update_or_create(
            name=f"shirube.{name}",
            defaults={
                "func": "memory.jobs.runner.sweep",
                "args": repr((name,)),
                "cluster": name,
                "schedule_type": Schedule.MINUTES,
                "minutes": 1,
            },
        )


def forget_heartbeats() -> None:
    """Or the workers of the last run would seem ready for a while."""
    Heartbeat.objects.all().delete()


class _Sentinel(Sentinel):
    def reincarnate(self, process: BaseProcess) -> None:
        """Give up, so that the supervisor starts the whole cluster afresh.

        An idle worker holds the lock of the task queue. If it is killed, a replacement would wait for that for ever.
        """
        for child in multiprocessing.active_children():
            child.kill()
        raise SystemExit(f"A process of the {Conf.CLUSTER_NAME} worker died.")


def run_cluster(name: str) -> None:
    """Run one worker until SIGTERM or SIGINT. Call it in a process of its own."""
    # django-q2 reads its cluster's name when it is imported, which was before this process was forked.
    Conf.CLUSTER_NAME = name
    os.nice(NICENESS)
    stop, stop_claiming = threading.Event(), get_stop_flag()
    sentinel = _Sentinel(stop, threading.Event(), uuid.uuid4(), start=False)
    sentinel.spawn_cluster()

    def ask_to_stop(*_: object) -> None:
        stop_claiming.value = True
        # From a thread: the handler may interrupt a wait on this very event, which holds its lock.
        threading.Thread(target=stop.set).start()

    for signum in (signal.SIGTERM, signal.SIGINT):
        signal.signal(signum, ask_to_stop)

    def notice_death(*_: object) -> None:
        """At once, so that django-q2's own check, which keeps an idle server awake, can be rare."""
        for child in (*sentinel.pool, sentinel.monitor, sentinel.pusher):
            if not stop_claiming.value and not child.is_alive():
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                sentinel.reincarnate(child)

    signal.signal(signal.SIGCHLD, notice_death)
    sentinel.guard()
