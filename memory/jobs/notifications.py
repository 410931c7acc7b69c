"""How a worker learns at once that there is work. A notice holds nothing, and a lost one costs a few seconds.

They travel by Redis if it answers, and else by PostgreSQL's LISTEN, for which a trigger on the job table sends them.
A pooler does not pass those on, so behind one the worker polls.
"""

import select
from collections.abc import Collection
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.db import connection, transaction

from memory.jobs.redis_link import RedisAway, get_redis

if TYPE_CHECKING:
    from redis import Redis


def notify_on_commit(workers: Collection[str]) -> None:
    if settings.REDIS_URL:
        transaction.on_commit(lambda: _publish(workers))


def notify_of_task(worker: str) -> None:
    """A scheduled task is no job, so no trigger tells of it."""
    notify_on_commit([worker])
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_notify(%s, '')", [f"shirube_{worker}"])


def _publish(workers: Collection[str]) -> None:
    def send(redis: "Redis") -> None:
        batch = redis.pipeline(transaction=False)
        for worker in workers:
            batch.publish(_name_channel(worker), "")
        batch.execute()

    with suppress(RedisAway):
        get_redis().call(send)


def _name_channel(worker: str) -> str:
    return f"{get_redis().prefix}:wake:{worker}"


class Listener:
    def __init__(self, worker: str) -> None:
        self._worker = worker
        self._subscription: Any = None
        # The database connection that was last looked at, and whether it listens.
        self._session: Any = None
        self._listens = False

    def wait(self, seconds: float) -> bool | None:
        """Whether a notice came, or may have been missed. None at once, where none can come."""
        try:
            return get_redis().call(lambda redis: self._wait_on_redis(redis, seconds))
        except RedisAway:
            if self._subscription:
                self._subscription.close()
                self._subscription = None
        return self._wait_on_database(seconds)

    def _wait_on_redis(self, redis: "Redis", seconds: float) -> bool:
        if self._subscription is None:
            self._subscription = redis.pubsub()
            self._subscription.subscribe(_name_channel(self._worker))
        if not self._subscription.get_message(timeout=seconds):
            return False
        if self._listens:  # Or notices that nobody reads would pile up.
            connection.close()
            self._listens = False
        # Every notice that has piled up is read, and answered with one wake-up.
        while self._subscription.get_message(timeout=0):
            pass
        return True

    def _wait_on_database(self, seconds: float) -> bool | None:
        connection.ensure_connection()
        session = connection.connection
        if session is not self._session:
            # A pooler makes up the process id that it gives its clients.
            self._listens = session.execute("SELECT pg_backend_pid()").fetchone()[0] == session.info.backend_pid
            if self._listens:
                session.execute(f'LISTEN "shirube_{self._worker}"')
            self._session = session
            return True
        if not self._listens:
            return None
        return _read_notices(session) or (_await_news(session, seconds) and _read_notices(session))


def _read_notices(session: Any) -> bool:
    """Those that came during a query are handed over first, and the socket is read only by a second call."""
    return bool([*session.notifies(timeout=0), *session.notifies(timeout=0)])


def _await_news(session: Any, seconds: float) -> bool:
    """psycopg's own wait wakes ten times a second, which shows in an idle server's use of the processor."""
    poller = select.poll()
    poller.register(session.fileno(), select.POLLIN)
    return bool(poller.poll(seconds * 1000))
