"""Holding each key to its rate, across every process: a token bucket in Redis, or else in the database.

Without Redis a process draws a hundredth of the limit at a time, so that few requests pay for a write. The bucket
remembers what it has lent and refills only to the limit less that, so the loans can never add to the limit.
"""

import math
import threading
import time
import uuid
from datetime import timedelta
from functools import lru_cache

from django.conf import settings
from django.db import connection

from memory.jobs.redis_link import RedisAway, get_redis
from memory.lib.disk import skipped_if_full
from memory.lib.errors import TooMany
from memory.lib.limits import Rate
from memory.models import RateBucket
from memory.tenancy.actors import Actor

DRAWS_PER_LIMIT = 100
LARGEST_DRAW = 200
KEEP_IDLE_BUCKETS = timedelta(days=1)

TAKE_IN_REDIS = """
    local limit, seconds = tonumber(ARGV[1]), tonumber(ARGV[2])
    local clock = redis.call('TIME')
    local now = clock[1] + clock[2] / 1e6
    local old = redis.call('HMGET', KEYS[1], 'tokens', 'counted_at')
    local tokens = math.min(limit, (old[1] or limit) + math.max(0, now - (old[2] or now)) * limit / seconds)
    if tokens < 1 then return tostring((1 - tokens) * seconds / limit) end
    redis.call('HSET', KEYS[1], 'tokens', tokens - 1, 'counted_at', now)
    redis.call('EXPIRE', KEYS[1], seconds)
    return '0'
"""

# One statement, so that no process can stall while it holds the row. A loan is good for one period and is remembered
# for two, by when the bucket would have refilled anyway. The first token of a draw is spent at once, and is not lent.
DRAW_FROM_DATABASE = """
    INSERT INTO memory_ratebucket AS bucket (caller, tokens, counted_at, last_drawn, loans)
    SELECT %(caller)s, %(limit)s - %(wanted)s, now, %(wanted)s,
        jsonb_build_object(%(purse)s::text, ARRAY[%(wanted)s - 1, now + 2 * %(seconds)s])
    FROM date_part('epoch', clock_timestamp()) now
    ON CONFLICT (caller) DO UPDATE SET (tokens, counted_at, last_drawn, loans) = (
        SELECT level - drawn, now, drawn,
            others || jsonb_build_object(%(purse)s::text, ARRAY[greatest(0, drawn - 1), now + 2 * %(seconds)s])
        FROM greatest(excluded.counted_at, bucket.counted_at) now,
        LATERAL (
            SELECT coalesce(sum((value ->> 0)::float), 0) AS lent,
                coalesce(jsonb_object_agg(key, value), '{}') AS others
            FROM jsonb_each(bucket.loans) WHERE (value ->> 1)::float > now
        ) loans,
        least(%(limit)s - lent, bucket.tokens + (now - bucket.counted_at) * %(limit)s / %(seconds)s) level,
        greatest(0, least(%(wanted)s, floor(level))) drawn
    )
    RETURNING last_drawn, tokens
"""


class Purse:
    """The tokens of one caller that this process has drawn from the database."""

    def __init__(self, caller: str, rate: Rate) -> None:
        self._caller, self._rate = caller, rate
        self._name = uuid.uuid4().hex[:12]
        self._lock = threading.Lock()
        self._tokens = 0
        self._good_until = self._empty_until = -math.inf

    def take(self) -> float:
        """Zero if the request may go ahead, or else the seconds until one may."""
        with self._lock:
            now = time.monotonic()
            if now >= self._empty_until and (not self._tokens or now >= self._good_until):
                self._draw(now)
            if not self._tokens:
                return self._empty_until - now
            self._tokens -= 1
            return 0

    def _draw(self, now: float) -> None:
        limit, seconds = self._rate.requests, self._rate.seconds
        wanted = max(1, min(limit // DRAWS_PER_LIMIT, LARGEST_DRAW))
        drawn = wanted, 0  # What a full disk cannot count is let through, so that reads go on.
        with skipped_if_full(), connection.cursor() as cursor:
            cursor.execute(
                DRAW_FROM_DATABASE,
                {"caller": self._caller, "purse": self._name, "limit": limit, "seconds": seconds, "wanted": wanted},
            )
            drawn = cursor.fetchone()
        self._tokens, left = drawn
        self._good_until = now + seconds
        if not self._tokens:
            self._empty_until = now + max(0.001, (1 - left) * seconds / limit)


_find_purse = lru_cache(maxsize=10_000)(Purse)


def _take_in_redis(caller: str, rate: Rate) -> float:
    link = get_redis()
    key = f"{link.prefix}:rate:{caller}"
    return float(
        link.call(lambda redis: redis.execute_command("EVAL", TAKE_IN_REDIS, 1, key, rate.requests, rate.seconds))
    )


def count_request(actor: Actor) -> None:
    rate = settings.SHIRUBE_RATE_LIMIT
    if not rate:
        return
    # A new limit starts a new bucket.
    caller = f"{actor.label}:{rate.requests}/{rate.seconds}"
    try:
        wait = _take_in_redis(caller, rate)
    except RedisAway:
        wait = _find_purse(caller, rate).take()
    if wait:
        raise TooMany(f"Over the limit of {rate.requests} in {rate.seconds} s.", retry_after=wait)


def delete_idle_buckets() -> None:
    RateBucket.objects.filter(counted_at__lt=time.time() - KEEP_IDLE_BUCKETS.total_seconds()).delete()
