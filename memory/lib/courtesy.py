"""Letting reads go ahead of a large write in the same process.

Threads share one interpreter. A read lets go of it dozens of times, and beside a thread that is busy scrubbing it must
win it back each time, which makes it slower. So scrubbing a batch pauses while a read is under way. docs/benchmarks.md
has what that buys.
"""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from django.db import connection

T = TypeVar("T")

# A loop pauses for at most this many times as long as it has worked, so steady reads slow it but cannot stop it.
PAUSE_PER_WORK = 4
LONGEST_PAUSE_SECONDS = 0.03

_reads = 0
_no_reads = threading.Condition()


@contextmanager
def going_first() -> Iterator[None]:
    global _reads
    with _no_reads:
        _reads += 1
    try:
        yield
    finally:
        with _no_reads:
            _reads -= 1
            if not _reads:
                _no_reads.notify_all()


def giving_way(items: Iterable[T]) -> Iterator[T]:
    """The items, with pauses between them. There are none in a transaction, which may hold a lock."""
    earned = 0.0
    for item in items:
        if _reads and earned > 0 and not connection.in_atomic_block:
            paused_at = time.monotonic()
            with _no_reads:
                _no_reads.wait_for(lambda: not _reads, earned)
            earned -= time.monotonic() - paused_at
        started = time.monotonic()
        yield item
        earned = min(earned + PAUSE_PER_WORK * (time.monotonic() - started), LONGEST_PAUSE_SECONDS)
