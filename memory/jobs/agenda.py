"""Which tenants a worker's chores must visit, so that a tenant with nothing due costs no query.

Row-level security hides when a tenant's rows fall due, so that is copied to reminders, which hold only a time.

Invariants:
- Each chore says when it next has work. A visit asks them all, and leaves a reminder for the earliest.
- A change to a table that they read leaves a reminder that is due at once, in its own transaction: see
  `RemindsWorkers`. No service has to remember that, and a restore brings back the reminders with the data.
- A reminder that is due stays so until a visit finds nothing to do. A chore that fails, or is cut short, runs again.
- The safety net is a routine visit, which runs every chore without asking. A tenant that has none planned, because it
  is new or upgraded, gets one at once.
"""

import random
from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from django.db import connection
from django.db.models import Q
from django.db.models.functions import Now

from memory.jobs.stages import Chore
from memory.models import Reminder, Tenant
from memory.tenancy.scope import tenant_scope

LONGEST_REST = timedelta(days=1)

# A transaction that relies on a reminder being due holds this lock, shared, until it ends. Neither side waits for it.
MAY_REPLACE = "SELECT pg_try_advisory_xact_lock(hashtextextended(%s, 0)), now()"


def list_visits(worker: str) -> list[tuple[UUID, bool]]:
    """Each tenant that is due, and whether for a routine visit.

    They are shuffled, so that a round which is cut short does not always miss the same ones.
    """
    reminders = Reminder.across_tenants.filter(worker=worker)
    planned = reminders.filter(routine=True, due_at__gt=Now()).values("tenant")
    routine = set(Tenant.objects.values_list("id", flat=True).difference(planned))
    due = list(routine.union(reminders.filter(due_at__lte=Now()).values_list("tenant", flat=True)))
    random.shuffle(due)
    return [(tenant_id, tenant_id in routine) for tenant_id in due]


def plan_visit(worker: str, tenant_id: UUID, chores: Sequence[Chore]) -> list[Chore]:
    """Note when the tenant is next due. Returns the chores that have work already."""
    with tenant_scope(tenant_id), connection.cursor() as cursor:
        cursor.execute(MAY_REPLACE, [f"reminders/{worker}/{tenant_id}"])
        may_replace, now = cursor.fetchone()
        # First, so that what is read below holds every change whose reminder has gone.
        if may_replace:
            Reminder.objects.filter(worker=worker, routine=False).delete()
        if not (tenant := Tenant.objects.filter(id=tenant_id).first()):
            return []
        times = {chore: min([*chore.find_times(tenant), now + LONGEST_REST]) for chore in chores}
        if may_replace:
            Reminder.objects.create(worker=worker, due_at=min(times.values()))
    return [chore for chore, time in times.items() if time <= now]


def plan_routine_visit(worker: str, tenant_id: UUID) -> None:
    """At a random time, so that tenants which were upgraded together do not stay together."""
    with tenant_scope(tenant_id):
        Reminder.objects.filter(worker=worker, routine=True).delete()
        Reminder.objects.create(worker=worker, routine=True, due_at=Now() + LONGEST_REST * random.uniform(0.5, 1))


def list_resting(worker: str) -> dict[UUID, UUID]:
    """For each tenant with nothing due, an id that lasts until a table that reminds this worker changes."""
    reminders = Reminder.across_tenants.filter(worker=worker, routine=False)
    stirred = Q(tenant__in=reminders.filter(due_at__lte=Now()).values("tenant"))
    return dict(reminders.exclude(stirred).values_list("tenant", "id"))
