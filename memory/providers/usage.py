"""Counting each tenant's calls and tokens."""

from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any
from uuid import UUID

from django.db.models import F
from django.utils import timezone

from memory.errors import Invalid
from memory.models import TokenUse
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope

DEFAULT_DAYS = 30
COUNTS = ("calls", "prompt_tokens", "completion_tokens", "total_tokens")


def count_call(tenant_id: UUID, purpose: str, model: str, usage: Mapping[str, int]) -> None:
    """In a transaction of its own: tokens are paid for whether or not their answer is ever stored."""
    key = {"day": timezone.now().date(), "purpose": purpose, "model": model}
    with tenant_scope(tenant_id):
        TokenUse.objects.bulk_create([TokenUse(**key)], ignore_conflicts=True)
        TokenUse.objects.filter(**key).update(
            calls=F("calls") + 1,
            prompt_tokens=F("prompt_tokens") + usage.get("prompt_tokens", 0),
            completion_tokens=F("completion_tokens") + usage.get("completion_tokens", 0),
        )


def read_usage(*, actor: Actor, since: date | None = None, until: date | None = None) -> dict[str, Any]:
    until = until or timezone.now().date()
    since = since or max(until, date.min + timedelta(DEFAULT_DAYS)) - timedelta(DEFAULT_DAYS - 1)
    if since > until:
        raise Invalid.field("since", "This is later than until.")
    with tenant_scope(actor.tenant.id):
        rows = list(
            TokenUse.objects.filter(day__range=(since, until))
            .annotate(total_tokens=F("prompt_tokens") + F("completion_tokens"))
            .order_by("-day", "purpose", "model")
            .values("day", "purpose", "model", *COUNTS)
        )
    return {"results": rows, "next": None, "totals": {name: sum(row[name] for row in rows) for name in COUNTS}}
