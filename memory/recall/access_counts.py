"""Counts how often each memory is recalled. A read only adds to a tally, and a thread stores that soon after.

A server's processes share the tally, so whichever is asked for a count can bring it up to date.
The counts are a hint for ranking, so the few that a crash or a locked row loses are not worth a write on every read.
"""

import logging
import threading
from collections import Counter, defaultdict
from collections.abc import Iterable
from uuid import UUID

import numpy as np
from django.db import Error, connection
from django.db.models import F

from memory.lib.siblings import Slots, share_array
from memory.models import Memory, Source
from memory.tenancy.scope import tenant_scope

logger = logging.getLogger("shirube.recall")

STORE_AFTER_SECONDS = 5.0
# Far more than the reads of that time recall. Any beyond it are not counted.
MAX_WAITING = 100_000

# The bytes of a tenant's id and of a memory's, for each access that has not been stored.
_waiting = share_array(MAX_WAITING, [("tenant", "V16"), ("memory", "V16")])
_length = share_array(1, np.int64)
_changing = Slots("access tally")
# Held from taking a tally until it is stored, so that no reader finds the tally gone and its counts not yet there.
_storing = Slots("access counts")
_timer_is_set = False


def count_accesses(sources: Iterable[Source]) -> None:
    global _timer_is_set
    rows = [(source.tenant_id.bytes, source.id.bytes) for source in sources if isinstance(source, Memory)]
    if not rows:
        return
    with _changing.hold():
        free = _waiting[_length[0] :][: len(rows)]
        free[:] = rows[: len(free)]
        _length[0] += len(free)
        if not _timer_is_set:
            timer = threading.Timer(STORE_AFTER_SECONDS, store_all_accesses)
            timer.daemon = True
            timer.start()
            _timer_is_set = True


def store_accesses(tenant_id: UUID | None = None) -> None:
    """Those that any process has counted, for one tenant or for all."""
    tallies: dict[UUID, Counter[UUID]] = defaultdict(Counter)
    with _storing.hold():
        with _changing.hold():
            rows = _waiting[: _length[0]].copy()
            is_taken = rows["tenant"] == np.void(tenant_id.bytes) if tenant_id else np.ones(len(rows), bool)
            _length[0] = np.count_nonzero(~is_taken)
            _waiting[: _length[0]] = rows[~is_taken]
        for tenant, memory in rows[is_taken].tolist():
            tallies[UUID(bytes=tenant)][UUID(bytes=memory)] += 1
        for owner, tally in tallies.items():
            _store(owner, tally)


def _store(tenant_id: UUID, tally: Counter[UUID]) -> None:
    with tenant_scope(tenant_id):
        # Waiting for a row that is being edited or erased could deadlock.
        free = Memory.objects.filter(id__in=tally).select_for_update(no_key=True, skip_locked=True)
        by_count = defaultdict(list)
        for memory_id in free.values_list("id", flat=True):
            by_count[tally[memory_id]].append(memory_id)
        for count, ids in by_count.items():
            Memory.objects.filter(id__in=ids).update(access_count=F("access_count") + count)


def store_all_accesses() -> None:
    """For a thread of its own, whose connection it closes."""
    global _timer_is_set
    _timer_is_set = False
    try:
        store_accesses()
    except Error:
        logger.warning("Some access counts could not be stored.")
    finally:
        connection.close()
