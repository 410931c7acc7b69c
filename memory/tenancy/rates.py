"""Holding each key to its rate."""

import threading
import time
from collections.abc import Hashable

from django.conf import settings

from memory.errors import TooMany
from memory.tenancy.actors import Actor
from memory.tenancy.limits import Rate


class RateLimiter:
    """A token bucket for each caller, within this process."""

    def __init__(self) -> None:
        self._buckets: dict[Hashable, tuple[float, float]] = {}
        self._lock = threading.Lock()

    def take(self, caller: Hashable, rate: Rate) -> float:
        """Zero if the request may go ahead, or else the seconds until one may."""
        per_second = rate.requests / rate.seconds
        with self._lock:
            now = time.monotonic()
            tokens, seen = self._buckets.get(caller, (rate.requests, now))
            tokens = min(rate.requests, tokens + (now - seen) * per_second)
            allowed = tokens >= 1
            self._buckets[caller] = (tokens - allowed, now)
        return 0 if allowed else (1 - tokens) / per_second


_limiter = RateLimiter()


def count_request(actor: Actor) -> None:
    rate = settings.SHIRUBE_RATE_LIMIT
    if rate and (wait := _limiter.take(actor.label, rate)):
        raise TooMany(f"Over the limit of {rate.requests} in {rate.seconds} s.", retry_after=wait)
