"""Counts how often each memory is recalled. A read only adds to a tally in this process; a thread stores it soon after.

The counts are a hint for ranking, so the few that a crash or a locked row loses are not worth a write on every read.
"""

import logging
import threading
from collections import Counter, defaultdict
from collections.abc import Iterable
from uuid import UUID

from django.db import Error, connection
from django.db.models import F

from memory.models import Memory, Source
from memory.tenancy.scope import tenant_scope

logger = logging.getLogger("shirube.recall")

STORE_AFTER_SECONDS = 1.0

_tallies: dict[UUID, Counter[UUID]] = {}
_lock = threading.Lock()
# Held from taking a tally until it is stored, so that no reader finds the tally gone and its counts not yet there.
_storing = threading.Lock()


def count_accesses(sources: Iterable[Source]) -> None:
    with _lock:
        was_empty = not _tallies
        for source in sources:
            if isinstance(source, Memory):
                _tallies.setdefault(source.tenant_id, Counter())[source.id] += 1
        if was_empty and _tallies:
            timer = threading.Timer(STORE_AFTER_SECONDS, store_all_accesses)
            timer.daemon = True
            timer.start()


def store_accesses(tenant_id: UUID) -> None:
    with _storing:
        with _lock:
            tally = _tallies.pop(tenant_id, None)
        if tally:
            _store(tenant_id, tally)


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
    try:
        with _storing:
            with _lock:
                tallies = dict(_tallies)
                _tallies.clear()
            for tenant_id, tally in tallies.items():
                _store(tenant_id, tally)
    except Error:
        logger.warning("Some access counts could not be stored.")
    finally:
        connection.close()
