"""Keeps the web server, the workers and the embedded database running until told to stop.

Children are forked, so that they share the memory of one imported program. That is safe only while the supervisor has
no thread and no open database connection: anything that may start a thread, such as a download, runs in a child.
"""

import gc
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from multiprocessing.process import BaseProcess

from django.db import connections

from memory.lib.allocator import return_free_memory
from shirube_site.runtime.postgres import EmbeddedPostgres

STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM}
POLL_SECONDS = 0.5
# Work that is cut off after this is not lost: its job is still in the database.
GRACE_SECONDS = 5
FIRST_DELAY_SECONDS = 0.25
LONGEST_DELAY_SECONDS = 30


class Backoff:
    """Spaces out the restarts of something that keeps dying. One that has run for a while restarts at once."""

    def __init__(self) -> None:
        self.delay = FIRST_DELAY_SECONDS
        self.last_start = time.monotonic()

    def is_due(self) -> bool:
        return time.monotonic() - self.last_start >= self.delay

    def note_restart(self) -> None:
        was_steady = time.monotonic() - self.last_start > 2 * LONGEST_DELAY_SECONDS
        self.delay = FIRST_DELAY_SECONDS if was_steady else min(2 * self.delay, LONGEST_DELAY_SECONDS)
        self.last_start = time.monotonic()


def fork_child(name: str, target: Callable[[], None]) -> BaseProcess:
    """Run `target` in a process group of its own, so that Ctrl-C reaches only the supervisor."""

    def run() -> None:
        os.setpgid(0, 0)
        for signum in STOP_SIGNALS:
            signal.signal(signum, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
        target()

    connections.close_all()
    child = multiprocessing.get_context("fork").Process(target=run, name=name)
    # Blocked across the fork, or the child could run the supervisor's handler.
    signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        child.start()
    finally:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
    return child


def stop_children(children: Iterable[BaseProcess]) -> None:
    running = [child for child in children if child.is_alive()]
    try:
        for child in running:
            child.terminate()
        deadline = time.monotonic() + GRACE_SECONDS
        while any(child.is_alive() for child in running) and time.monotonic() < deadline:
            time.sleep(0.02)
    finally:  # A second Ctrl-C cuts the wait short.
        for child in running:
            _kill_group(child)
            child.join()


def supervise(
    services: dict[str, Callable[[], None]], *, database: EmbeddedPostgres | None, announce: Callable[[], None]
) -> None:
    """Run each service in a child, and `announce` once beside them. Ends only when a signal handler raises."""
    # The collector writes to every object it visits, which would copy the shared pages into each child.
    gc.collect()
    gc.freeze()
    return_free_memory()
    children: dict[str, BaseProcess] = {}
    backoffs = {name: Backoff() for name in services}
    database_backoff = Backoff()
    try:
        for name, target in (services | {"announce": announce}).items():
            children[name] = fork_child(name, target)
        while True:
            time.sleep(POLL_SECONDS)
            if database is not None and database_backoff.is_due() and database.launch_if_absent():
                database_backoff.note_restart()
                _report("The embedded database stopped; starting it again.")
            for name, child in list(children.items()):
                if not child.is_alive():
                    _kill_group(child)
                    del children[name]
                    if name in services:
                        _report(f"The {name} {_describe_exit(child)}; starting it again.")
            for name, target in services.items():
                if name not in children and backoffs[name].is_due():
                    backoffs[name].note_restart()
                    children[name] = fork_child(name, target)
    finally:
        stop_children(children.values())


def _kill_group(child: BaseProcess) -> None:
    assert child.pid is not None
    child.kill()  # It may not have made its group yet.
    with suppress(ProcessLookupError, PermissionError):  # macOS raises the second for a group of zombies.
        os.killpg(child.pid, signal.SIGKILL)


def _describe_exit(child: BaseProcess) -> str:
    code = child.exitcode or 0
    return f"was killed by signal {-code}" if code < 0 else f"exited with status {code}"


def _report(message: str) -> None:
    print(f"shirube: {message}", file=sys.stderr, flush=True)
