"""Waiting for jobs: what can be waited for, and the one query that tells which of many waits are not over."""

import json
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any
from uuid import UUID

from django.db import InterfaceError, OperationalError, connection

from memory.jobs.stages import STAGES
from memory.models import Job

WAIT_SECONDS = 30
SHORTEST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 0.005, 0.1
# Between those, the pause before the next look is this share of the time waited, so a short wait is not made long.
PAUSE_PER_WAITED = 0.15

# Jobs have no row-level security. All the tickets are looked up together, so that a poor plan scans the table once, and
# not once for each. The other branches ask for an index's order, so that they stop at the first job of a long queue.
UNFINISHED = """
    SELECT wait.position
    FROM ROWS FROM (
        json_to_recordset(%(waits)s) AS (tenant uuid, stages text[], ticket uuid, subjects uuid[], until timestamptz)
    ) WITH ORDINALITY wait (tenant, stages, ticket, subjects, until, position)
    JOIN memory_tenant tenant ON tenant.id = wait.tenant
    WHERE EXISTS (
        SELECT FROM unnest(wait.stages) awaited (stage)
        WHERE NOT (tenant.graph_paused AND awaited.stage = ANY(%(pausable)s)) AND CASE
            WHEN wait.ticket IS NOT NULL THEN (wait.tenant, wait.ticket, awaited.stage) IN (
                SELECT tenant_id, ticket, stage FROM memory_job
                WHERE tenant_id = ANY(%(tenants)s::uuid[]) AND ticket = ANY(%(tickets)s::uuid[])
                    AND status IN ('queued', 'running')
            )
            WHEN wait.until IS NOT NULL THEN (
                SELECT true FROM memory_job job
                WHERE stage = awaited.stage AND tenant_id = wait.tenant AND status IN ('queued', 'running') AND (
                    created_at <= wait.until OR wait.until >= (
                        SELECT min(created_at) FROM memory_job WHERE tenant_id = wait.tenant AND ticket = job.ticket
                    )
                )
                ORDER BY priority, created_at LIMIT 1
            )
            ELSE (
                SELECT true FROM memory_job
                WHERE stage = awaited.stage AND tenant_id = wait.tenant AND status IN ('queued', 'running')
                    AND priority = %(live)s AND subject_id = ANY(wait.subjects)
                ORDER BY subject_id, created_at LIMIT 1
            )
        END
    )
"""


@dataclass(frozen=True, eq=False)
class Wait:
    """It is over once none of its jobs is pending in any of `stages` that can move, or after `seconds`."""

    tenant_id: UUID
    stages: Collection[str]
    seconds: float
    # Its jobs are those of one write,
    ticket: UUID | None = None
    # or all that were queued until then, with what follows from them,
    until: datetime | None = None
    # or the live writes of some subjects.
    subject_ids: Collection[UUID] = ()
    begun: float = field(default_factory=time.monotonic)

    @property
    def seconds_left(self) -> float:
        return max(0, self.begun + self.seconds - time.monotonic())

    def choose_pause(self) -> float:
        return min(SHORTEST_PAUSE_SECONDS + PAUSE_PER_WAITED * (time.monotonic() - self.begun), LONGEST_PAUSE_SECONDS)

    @cached_property
    def as_json(self) -> str:
        jobs = {"ticket": self.ticket, "until": self.until, "subjects": list(self.subject_ids)}
        return json.dumps({"tenant": self.tenant_id, "stages": list(self.stages), **jobs}, default=str)


def find_unfinished(waits: Sequence[Wait]) -> set[Wait]:
    """All of them while the database is away: jobs outlast its restart, and so should a wait for them."""
    parameters: dict[str, Any] = {
        "waits": f"[{','.join(wait.as_json for wait in waits)}]",
        "tenants": list({wait.tenant_id for wait in waits}),
        "tickets": [wait.ticket for wait in waits if wait.ticket],
        "pausable": [name for name, stage in STAGES.items() if stage.graph],
        "live": Job.Priority.LIVE.value,
    }
    try:
        with connection.cursor() as cursor:
            cursor.execute(UNFINISHED, parameters)
            return {waits[position - 1] for (position,) in cursor.fetchall()}
    except (OperationalError, InterfaceError):
        connection.close()
        return set(waits)


def sleep_through(wait: Wait) -> None:
    """This holds the thread and its connection. A view calls `memory.api.waiting.answer_after` instead."""
    while wait.seconds_left and find_unfinished([wait]):
        time.sleep(min(wait.choose_pause(), wait.seconds_left))
