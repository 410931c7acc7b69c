"""Telling a slow query from a silent server, for a process in which someone waits for an answer.

A server that is frozen or cut off refuses nothing: it just never answers, and no time-out on statements can tell that
from honest work. So when no query has ended for a while, a thread asks the server something trivial on a new
connection. If that gets no answer either, it shuts the process's sockets, which fails the queries that wait. New
connections are then refused at once, until the server answers the thread again.
"""

import logging
import os
import socket
import threading
import time
from contextlib import suppress
from typing import Any

import psycopg
from psycopg.pq import TransactionStatus

logger = logging.getLogger("shirube.database")

LOOK_SECONDS = 0.6


def _copy_socket(connection: psycopg.Connection[Any]) -> socket.socket:
    """The connection's own descriptor could be closed, and its number reused, just before it is shut."""
    return socket.socket(fileno=os.dup(connection.fileno()))


def _shut(copy: socket.socket) -> None:
    with suppress(OSError):
        copy.shutdown(socket.SHUT_RDWR)


class Watchdog:
    """It does nothing until it is started. A worker needs none, since it can only wait for the server anyway."""

    def __init__(self) -> None:
        self.is_silent = False
        self._parameters: dict[str, Any] = {}
        self._sockets: dict[psycopg.Connection[Any], socket.socket] = {}

    def start(self, parameters: dict[str, Any]) -> None:
        """In a process that will not fork."""
        if not self._parameters:
            self._parameters = parameters | {"autocommit": True}
            threading.Thread(target=self._keep_watch, daemon=True).start()

    def watch(self, connection: psycopg.Connection[Any]) -> None:
        if self._parameters:
            self._sockets[connection] = _copy_socket(connection)

    def note_silence(self) -> None:
        if self._parameters and not self.is_silent:
            logger.warning("The database does not answer; failing its queries until it does")
            self.is_silent = True

    def _keep_watch(self) -> None:
        waiting: set[psycopg.Connection[Any]] = set()
        while True:
            time.sleep(LOOK_SECONDS)
            for closed in [connection for connection in list(self._sockets) if connection.closed]:
                self._sockets.pop(closed).close()
            waited, waiting = waiting, {each for each in list(self._sockets) if _is_waiting(each)}
            if not (self.is_silent or (waited and waited <= waiting)):
                continue
            if self._answers():
                self.is_silent = False
            else:
                self.note_silence()
                for copy in list(self._sockets.values()):
                    _shut(copy)

    def _answers(self) -> bool:
        """A refusal is an answer too: it keeps nobody waiting, and may only mean that there are too many clients."""
        try:
            probe = psycopg.connect(**self._parameters)
        except psycopg.OperationalError as error:
            return not isinstance(error, psycopg.errors.ConnectionTimeout)
        # A pooler lets a client in whether or not it has a server, so only a query tells.
        try:
            with probe, _copy_socket(probe) as copy:
                deadline = threading.Timer(float(self._parameters["connect_timeout"]), _shut, [copy])
                deadline.start()
                probe.execute("SELECT 1")
                deadline.cancel()
        except (psycopg.Error, OSError):
            return False
        return True


def _is_waiting(connection: psycopg.Connection[Any]) -> bool:
    return connection.info.transaction_status == TransactionStatus.ACTIVE


WATCHDOG = Watchdog()
