"""Counting what a stage has done for a tenant, in one round trip, while the subject is still locked."""

import time
from uuid import UUID

from django.db import connection

# The claim has made the row. If the graph was reset since, its jobs went too, and there is nothing to count.
ADD = """
    UPDATE memory_stagestats SET last_run_at = statement_timestamp(), processed = processed + %(processed)s,
        failed = failed + %(failed)s, fallbacks = fallbacks + %(fallbacks)s, dropped = dropped + %(dropped)s,
        by_minute = (
            SELECT coalesce(jsonb_object_agg(key, value), '{}') FROM jsonb_each(by_minute)
            WHERE key::bigint > %(minute)s - 60
        ) || jsonb_build_object(%(minute)s, coalesce((by_minute ->> %(minute)s::text)::bigint, 0) + %(processed)s)
    WHERE tenant_id = %(tenant)s AND stage = %(stage)s
"""


def add_to_tally(
    tenant_id: UUID, stage: str, *, processed: int = 0, failed: int = 0, fallbacks: int = 0, dropped: int = 0
) -> None:
    """Add to these columns of `StageStats`, and note that the tenant has had its turn."""
    counts = {"processed": processed, "failed": failed, "fallbacks": fallbacks, "dropped": dropped}
    with connection.cursor() as cursor:
        cursor.execute(ADD, counts | {"tenant": tenant_id, "stage": stage, "minute": int(time.time() // 60)})
