"""Tells a live worker from a dead one, across machines."""

import math
import time
from datetime import timedelta

from django.db.models.functions import Now

from memory.models import Heartbeat

BEAT_SECONDS = 10
SILENT_SECONDS = 3 * BEAT_SECONDS

_last_beat: dict[str, float] = {}


def beat(worker: str) -> None:
    if time.monotonic() - _last_beat.get(worker, -math.inf) < BEAT_SECONDS / 2:
        return
    Heartbeat.objects.bulk_create(
        [Heartbeat(worker=worker, seen_at=Now())],
        update_conflicts=True,
        update_fields=["seen_at"],
        unique_fields=["worker"],
    )
    _last_beat[worker] = time.monotonic()


def live_workers() -> set[str]:
    recent = Heartbeat.objects.filter(seen_at__gt=Now() - timedelta(seconds=SILENT_SECONDS))
    return set(recent.values_list("worker", flat=True))
