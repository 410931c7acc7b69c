"""A worker's round of chores, among the tenants that have something due."""

import logging
from collections.abc import Callable
from functools import partial
from uuid import UUID

from memory.jobs.agenda import list_visits, plan_routine_visit, plan_visit
from memory.jobs.attempts import describe_failure
from memory.jobs.heartbeats import beat
from memory.jobs.setbacks import note_setback
from memory.jobs.stages import CHORES, HOUSEKEEPING, INSTANCE_CHORES
from memory.models import Tenant

logger = logging.getLogger("shirube.jobs")


def do_chores(worker: str, should_stop: Callable[[], bool]) -> None:
    for instance_chore in INSTANCE_CHORES if worker == HOUSEKEEPING else ():
        _attempt(worker, instance_chore.__name__, instance_chore)
    for tenant_id, is_routine in list_visits(worker) if CHORES.get(worker) else ():
        if should_stop():
            return
        _visit(worker, tenant_id, is_routine=is_routine)
        beat(worker)


def _visit(worker: str, tenant_id: UUID, *, is_routine: bool) -> None:
    # If it cannot be told what is due, everything is.
    due = CHORES[worker]

    def plan() -> None:
        nonlocal due
        due = plan_visit(worker, tenant_id, CHORES[worker])

    if not is_routine:
        _attempt(worker, "find_what_is_due", plan, tenant_id)
    if not due or not (tenant := Tenant.objects.filter(id=tenant_id).first()):
        return
    succeeded = [_attempt(worker, chore.run.__name__, partial(chore.run, tenant), tenant_id) for chore in due]
    if is_routine and all(succeeded) and _attempt(worker, "find_what_is_due", plan, tenant_id):
        _attempt(worker, "plan_routine_visit", partial(plan_routine_visit, worker, tenant_id), tenant_id)


def _attempt(worker: str, task: str, work: Callable[[], object], tenant_id: UUID | None = None) -> bool:
    try:
        work()
    except Exception as error:  # One chore's trouble, or one tenant's, must not stop the others.
        logger.exception("chore %s failed for tenant %s", task, tenant_id)
        note_setback(worker, task, describe_failure(error), affects=str(tenant_id or ""))
        return False
    return True
