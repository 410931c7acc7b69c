"""Failures that no job records: of a scheduled task, or of an embedding model that something went on without.

Nothing clears one, so success costs no query. A failure that lasts is noted again, and one that does not is forgotten.
"""

from contextlib import suppress
from datetime import timedelta

from django.db import Error as DatabaseError
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from memory.models import Setback, Tenant

# Scheduled tasks run about once a minute.
REMEMBERED = timedelta(minutes=5)
SEARCH = "search"


def note_setback(worker: str, task: str, error: str, *, affects: str = "") -> None:
    """`affects` is a tenant's id, an embedding model's name, or empty for everyone. `error` quotes no stored text."""
    with suppress(DatabaseError), transaction.atomic():
        Setback.objects.bulk_create(
            [Setback(worker=worker, task=task, affects=affects, error=error, seen_at=Now())],
            update_conflicts=True,
            update_fields=["error", "seen_at"],
            unique_fields=["worker", "task", "affects"],
        )


def select_setbacks(tenant: Tenant) -> QuerySet[Setback]:
    recent = Setback.objects.filter(seen_at__gt=Now() - REMEMBERED)
    return recent.filter(affects__in=["", str(tenant.id), tenant.embedding_model]).order_by("task")


def delete_old_setbacks() -> None:
    Setback.objects.filter(seen_at__lte=Now() - REMEMBERED).delete()
