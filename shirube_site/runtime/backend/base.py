import math
import select
import time
from types import SimpleNamespace
from typing import Any

import psycopg
from django.db.backends.postgresql import base

from shirube_site.runtime.backend.presence import WatchedConnection, get_presence

# No server goes away and comes back faster than this.
LOOK_AGAIN_SECONDS = 0.02


def _connect(**parameters: Any) -> WatchedConnection:
    presence = get_presence(parameters)
    if presence.is_silent:
        raise psycopg.OperationalError("the database does not answer")
    try:
        opened = WatchedConnection.connect(**parameters)
    except psycopg.errors.ConnectionTimeout:
        presence.note_silence()
        raise
    opened.presence = presence
    opened.keep_waiting = presence.is_worth_waiting
    return opened


class DatabaseWrapper(base.DatabaseWrapper):
    # Django knows its driver as a module, of which only `connect` changes.
    Database: Any = SimpleNamespace(**vars(psycopg) | {"connect": _connect})

    _looked_at = -math.inf

    def close_if_health_check_failed(self) -> None:
        """Between transactions, drop a connection that the server has ended, so that the next query opens another.

        CONN_HEALTH_CHECKS would cost each request a round trip. An idle connection has nothing to read unless the
        server has said goodbye, so a look at the socket is enough.
        """
        if self.connection is None or self.in_atomic_block or not self.autocommit:
            return
        now = time.monotonic()
        if now - self._looked_at < LOOK_AGAIN_SECONDS:
            return
        self._looked_at = now
        if self.connection.closed or self.connection.presence.is_silent or (self._has_news() and not self.is_usable()):
            self.close()

    def _has_news(self) -> bool:
        poller = select.poll()
        poller.register(self.connection.fileno(), select.POLLIN)
        return bool(poller.poll(0))
