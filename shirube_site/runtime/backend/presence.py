"""Telling a slow query from a silent server.

A server that is frozen or cut off refuses nothing: it just never answers, and no time-out on statements can tell that
from honest work. So a query that has waited a while asks the server something trivial on a new connection. If that
gets no answer either, every query of the process fails at once, until a thread that keeps asking gets one.
"""

import logging
import math
import os
import threading
import time
from collections.abc import Callable, Generator
from typing import Any, TypeVar

import psycopg

logger = logging.getLogger("shirube.database")

T = TypeVar("T")

# How long a query waits before the server is asked, and how long a good answer is trusted.
PATIENCE_SECONDS = 1.2
ASK_AGAIN_SECONDS = 0.5


class WatchedConnection(psycopg.Connection[Any]):
    """Calls `keep_waiting` about ten times a second while the server owes an answer, with the seconds waited."""

    keep_waiting: Callable[[float], bool] | None = None
    presence: "Presence"

    def wait(self, gen: Any, *args: Any, **kwargs: Any) -> Any:
        return super().wait(self._watch(gen), *args, **kwargs)

    def _watch(self, steps: Generator[Any, Any, T]) -> Generator[Any, Any, T]:
        heard_at = time.monotonic()
        try:
            wanted = next(steps)
            while True:
                if ready := (yield wanted):
                    heard_at = time.monotonic()
                elif self.keep_waiting and not self.keep_waiting(time.monotonic() - heard_at):
                    self.close()
                    raise psycopg.OperationalError("the database does not answer")
                wanted = steps.send(ready)
        except StopIteration as finished:
            return finished.value


class Presence:
    """What this process knows of whether the server answers."""

    def __init__(self, parameters: dict[str, Any]) -> None:
        self._parameters: dict[str, Any] = parameters | {"autocommit": True}
        self._asking = threading.Lock()
        self._answered_at = -math.inf
        self._searching = threading.Lock()

    @property
    def is_silent(self) -> bool:
        return self._searching.locked()

    def is_worth_waiting(self, waited: float) -> bool:
        """One of the threads that wait asks, for all of them."""
        if waited < PATIENCE_SECONDS:
            return True
        is_due = not self.is_silent and time.monotonic() - self._answered_at > PATIENCE_SECONDS
        if is_due and self._asking.acquire(blocking=False):
            try:
                if not self._answers():
                    self.note_silence()
            finally:
                self._asking.release()
        return not self.is_silent

    def note_silence(self) -> None:
        if self._searching.acquire(blocking=False):
            logger.warning("The database does not answer; failing its queries until it does")
            threading.Thread(target=self._search, daemon=True).start()

    def _search(self) -> None:
        try:
            while not self._answers():
                time.sleep(ASK_AGAIN_SECONDS)
        finally:
            self._searching.release()

    def _answers(self) -> bool:
        """A refusal is an answer too: it keeps nobody waiting, and may only mean that there are too many clients."""
        limit = float(self._parameters["connect_timeout"])
        try:
            probe = WatchedConnection.connect(**self._parameters)
        except psycopg.errors.ConnectionTimeout:
            return False
        except psycopg.OperationalError:
            self._answered_at = time.monotonic()
            return True
        # A pooler lets a client in whether or not it has a server, so only a query tells.
        probe.keep_waiting = lambda waited: waited < limit
        try:
            probe.execute("SELECT 1")
        except psycopg.Error:
            return False
        finally:
            probe.close()
        self._answered_at = time.monotonic()
        return True


_presences: dict[str, Presence] = {}
os.register_at_fork(after_in_child=_presences.clear)  # A child has none of the threads that hold their locks.


def get_presence(parameters: dict[str, Any]) -> Presence:
    address = repr([parameters.get(name) for name in ("host", "port", "dbname", "user")])
    return _presences.setdefault(address, Presence(parameters))
