"""Whose turn it is. Every worker asks this before every claim, so its cost must not grow with anybody's backlog."""

from collections.abc import Collection
from uuid import UUID

from django.db import connection

from memory.jobs.stages import Stage
from memory.models import Job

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
        LIMIT 1 {{locking}}
    ) job
    ORDER BY queue.priority, queue.last_run_at NULLS FIRST LIMIT 1
"""


def find_next_job(stage: Stage, *, lock: bool, skip_tenants: Collection[UUID] = (), least_age: float = 0) -> Job | None:
    sql = NEXT_JOB.format(locking="FOR UPDATE OF job SKIP LOCKED" if lock else "")
    params = {"stage": stage.name, "pausable": stage.graph, "skipped": list(skip_tenants), "age": least_age}
    return next(iter(Job.across_tenants.raw(sql, params)), None)


def has_work(stage: Stage) -> bool:
    with connection.cursor() as cursor:
        # An idle worker asks every second, and this is much cheaper to plan. The order keeps it on the index.
        cursor.execute(f"SELECT 1 FROM memory_job WHERE {IN_STAGE} ORDER BY tenant_id LIMIT 1", {"stage": stage.name})
        return bool(cursor.rowcount) and find_next_job(stage, lock=False) is not None
