"""The quota on a tenant's waiting jobs. Live writes and imports each have the whole of it to themselves.

Counting takes longer the longer the backlog is, so a server counts seldom: it admits an eighth of the room that it
found before it counts again, and trusts a count for a time that grows with it. Writes that are under way at the same
moment cannot see each other, and can pass the quota by their own number.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from uuid import UUID

import numpy as np
from django.conf import settings
from django.db import connection

from memory.jobs.stages import STAGES
from memory.lib.errors import TooMany
from memory.lib.siblings import share_array
from memory.models import Job

SHARE_OF_ROOM = 8
TRUST_SECONDS = 1.0
TRUST_SECONDS_PER_JOB = 50e-6
RETRY_SECONDS = 5

# A write has a job in the graph's stages and another outside them. Its backlog is the longer of the two lines.
COUNT_BACKLOG = """
    SELECT quota, (
        SELECT greatest(count(*) FILTER (WHERE stage = ANY(%(graph)s)), count(*) FILTER (WHERE stage <> ALL(%(graph)s)))
        FROM memory_job
        WHERE stage = ANY(%(stages)s) AND tenant_id = %(tenant)s AND priority = %(priority)s
          AND status IN ('queued', 'running') AND quota > 0)
    FROM memory_tenant, coalesce(max_backlog, %(default)s) quota WHERE id = %(tenant)s
"""


@dataclass
class _Count:
    quota: int
    is_full: bool
    # How far the tally may rise before it must be counted again, and until when it is trusted.
    good_up_to: float
    good_until: float


_counts: dict[tuple[UUID, int], _Count] = {}
# The writes that all of a server's processes were asked for. Tenants that share a tally only count more often.
_tallies = share_array(4096, np.int64)
_lock = threading.Lock()
_exempt: ContextVar[bool] = ContextVar("exempt_from_quota", default=False)


@contextmanager
def exempt_from_quota() -> Iterator[None]:
    """For workers: what they queue follows from a write that was already accepted."""
    token = _exempt.set(True)
    try:
        yield
    finally:
        _exempt.reset(token)


def check_backlog(tenant_id: UUID, priority: int = Job.Priority.LIVE) -> None:
    """Raise `TooMany` unless the tenant has room for one more write."""
    if _exempt.get():
        return
    key = (tenant_id, priority)
    with _lock:
        _tallies[hash(key) % len(_tallies)] += 1
        tally, count = int(_tallies[hash(key) % len(_tallies)]), _counts.get(key)
    if not (count and time.monotonic() < count.good_until and (count.is_full or tally <= count.good_up_to)):
        count = _counts[key] = _count_backlog(tenant_id, priority, tally)
    if count.is_full:
        kind = "imported" if priority == Job.Priority.BULK else "live"
        raise TooMany(
            f"This tenant's backlog is at its quota of {count.quota} {kind} writes, so nothing was stored. "
            "Try again when the workers have caught up, and resume the graph if it is paused.",
            retry_after=RETRY_SECONDS,
            code="backlog_quota",
        )


def forget_backlog_counts() -> None:
    _counts.clear()


def _count_backlog(tenant_id: UUID, priority: int, tally: int) -> _Count:
    with connection.cursor() as cursor:
        cursor.execute(
            COUNT_BACKLOG,
            {
                "tenant": tenant_id,
                "priority": int(priority),
                "default": settings.SHIRUBE_MAX_BACKLOG,
                "stages": list(STAGES),
                "graph": [stage.name for stage in STAGES.values() if stage.graph],
            },
        )
        quota, waiting = cursor.fetchone() or (0, 0)
    is_full = 0 < quota <= waiting
    allowance = (quota - waiting - 1) // SHARE_OF_ROOM if quota else float("inf")
    # A refusal is trusted for less long, so that room which has opened is soon found.
    trust = waiting * TRUST_SECONDS_PER_JOB + (0 if is_full else TRUST_SECONDS)
    return _Count(quota, is_full, tally + allowance, time.monotonic() + trust)
