"""Whose turn it is. Every worker asks this before every claim, so its cost must not grow with anybody's backlog."""

from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.db import connection

from memory.jobs.stages import Stage

OLDEST_JOBS = 50

IN_STAGE = "stage = %(stage)s AND status IN ('queued', 'running')"
IN_QUEUE = f"{IN_STAGE} AND tenant_id = queue.tenant_id AND priority = queue.priority"

# A queue is a tenant's live or bulk jobs. Live queues go first, and then the tenant that has waited longest. A queue
# offers the oldest job that is first in its subject's line. If its oldest are all held up, it offers the first job of
# any other subject. Both recursions hop along an index, and nothing is evaluated beyond the first job that is found.
NEXT_JOB = f"""
    WITH RECURSIVE waiting AS (
        (SELECT tenant_id, priority FROM memory_job WHERE {IN_STAGE} ORDER BY tenant_id, priority LIMIT 1)
        UNION ALL
        SELECT following.* FROM waiting, LATERAL (
            SELECT tenant_id, priority FROM memory_job
            WHERE {IN_STAGE} AND (tenant_id, priority) > (waiting.tenant_id, waiting.priority)
            ORDER BY tenant_id, priority LIMIT 1
        ) following
    )
    SELECT job.* FROM (
        SELECT waiting.*, turn.last_run_at FROM waiting
        JOIN memory_tenant tenant ON tenant.id = waiting.tenant_id
        LEFT JOIN memory_stagestats turn ON turn.tenant_id = tenant.id AND turn.stage = %(stage)s
        WHERE NOT (%(pausable)s AND tenant.graph_paused) AND tenant.id <> ALL(%(skipped)s::uuid[])
        ORDER BY waiting.priority, turn.last_run_at NULLS FIRST OFFSET 0
    ) queue, LATERAL (
        WITH RECURSIVE head AS (
            (SELECT id, subject_id FROM memory_job WHERE {IN_QUEUE} ORDER BY subject_id, created_at LIMIT 1)
            UNION ALL
            SELECT following.* FROM head, LATERAL (
                SELECT id, subject_id FROM memory_job WHERE {IN_QUEUE} AND subject_id > head.subject_id
                ORDER BY subject_id, created_at LIMIT 1
            ) following
        )
        (SELECT id FROM memory_job WHERE {IN_QUEUE} ORDER BY created_at LIMIT {OLDEST_JOBS})
        UNION ALL SELECT id FROM head
    ) candidate, LATERAL (
        SELECT * FROM memory_job job
        WHERE id = candidate.id AND {IN_STAGE} AND available_at <= statement_timestamp()
          AND created_at <= statement_timestamp() - %(age)s * interval '1 second' AND id = (
            SELECT id FROM memory_job WHERE {IN_QUEUE} AND subject_id = job.subject_id ORDER BY created_at, id LIMIT 1)
          AND subject_id <> ALL(%(skipped_subjects)s::uuid[])
        LIMIT 1 {{locking}}
    ) job
    ORDER BY queue.priority, queue.last_run_at NULLS FIRST LIMIT 1
"""


def describe_search(
    stage: Stage, skip_tenants: Collection[UUID] = (), skip_subjects: Collection[UUID] = (), least_age: float = 0
) -> dict[str, Any]:
    """The parameters of NEXT_JOB."""
    skipped = {"skipped": list(skip_tenants), "skipped_subjects": list(skip_subjects)}
    return {"stage": stage.name, "pausable": stage.graph, "age": least_age} | skipped


def has_pending(stage: Stage) -> bool:
    """Whether any job is in the stage, even one that cannot be claimed yet. This is much cheaper than `has_work`."""
    with connection.cursor() as cursor:
        # The order keeps it on the index.
        cursor.execute(f"SELECT 1 FROM memory_job WHERE {IN_STAGE} ORDER BY tenant_id LIMIT 1", {"stage": stage.name})
        return bool(cursor.rowcount)


def has_work(stage: Stage) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(NEXT_JOB.format(locking=""), describe_search(stage))
        return bool(cursor.rowcount)
