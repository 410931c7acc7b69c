"""Redis, where there is one. It holds counts and wake-ups, never content, and everything has a way to do without it."""

import logging
import math
import time
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, TypeVar
from uuid import UUID

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from memory.tenancy.datakey import keyed_hash

if TYPE_CHECKING:
    from redis import Redis

logger = logging.getLogger("shirube.redis")

T = TypeVar("T")

TIMEOUT_SECONDS = 0.25
# How long Redis is left alone after a failure, so that few requests wait for the time-out.
REST_SECONDS = 5


class RedisAway(Exception):
    """There is no Redis, or it does not answer."""


class RedisLink:
    def __init__(self, url: str) -> None:
        try:
            import redis
            from redis.backoff import NoBackoff
            from redis.retry import Retry
        except ImportError:
            raise ImproperlyConfigured(
                "REDIS_URL is set, but the redis package is missing. Install shirube[redis], or unset REDIS_URL."
            ) from None
        try:
            self._client = redis.Redis.from_url(
                url, socket_timeout=TIMEOUT_SECONDS, socket_connect_timeout=TIMEOUT_SECONDS, retry=Retry(NoBackoff(), 0)
            )
        except ValueError:  # Its message can quote the URL, which holds a password.
            raise ImproperlyConfigured("REDIS_URL must look like redis://:PASSWORD@HOST:PORT/0.") from None
        self._failures = (redis.RedisError, OSError)
        self._failed_at = -math.inf
        # Installations that share a Redis must not take each other's tasks.
        self.prefix = f"shirube:{keyed_hash(UUID(int=0), 'redis', str(settings.DATABASES['default']['NAME']))[-12:]}"

    def call(self, command: Callable[["Redis"], T]) -> T:
        if time.monotonic() - self._failed_at < REST_SECONDS:
            raise RedisAway
        was_away = self._failed_at > -math.inf
        if was_away:
            self._failed_at = time.monotonic()  # One thread finds out, while the others go on without.
        try:
            answer = command(self._client)
        except self._failures as error:
            if self._failed_at == -math.inf:
                logger.warning("Redis does not answer (%s); using the database instead", type(error).__name__)
            self._failed_at = time.monotonic()
            raise RedisAway from None
        if was_away:
            logger.warning("Redis answers again")
            self._failed_at = -math.inf
        return answer


_link_to = lru_cache(maxsize=4)(RedisLink)


def get_redis() -> RedisLink:
    """Makes no connection. The link can be shared by threads, and survives a fork."""
    if not settings.REDIS_URL:
        raise RedisAway
    return _link_to(settings.REDIS_URL)
