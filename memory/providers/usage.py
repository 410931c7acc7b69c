"""Counting each tenant's calls and tokens."""

from collections.abc import Mapping
from datetime import UTC, date, datetime, time, timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models import F, Sum
from django.utils import timezone

from memory.lib.errors import Invalid, TooMany
from memory.models import Tenant, TokenUse
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope

DEFAULT_DAYS = 30
COUNTS = ("calls", "prompt_tokens", "completion_tokens", "total_tokens")
TOTAL = F("prompt_tokens") + F("completion_tokens") + F("other_tokens")


def read_token_counts(usage: Mapping[str, Any]) -> dict[str, int]:
    """The total can be more than its two parts: Gemini counts reasoning in neither."""
    prompt, completion, total = (min(max(int(usage.get(name) or 0), 0), 2**31) for name in COUNTS[1:])
    return {"prompt_tokens": prompt, "completion_tokens": completion, "total_tokens": max(total, prompt + completion)}


def split_total(usage: Mapping[str, Any]) -> dict[str, int]:
    """The counts as they are stored, which add up to the total."""
    counts = read_token_counts(usage)
    total = counts.pop("total_tokens")
    return counts | {"other_tokens": total - sum(counts.values())}


def count_call(tenant_id: UUID, purpose: str, model: str, usage: Mapping[str, int]) -> None:
    """In a transaction of its own: tokens are paid for whether or not their answer is ever stored."""
    key = {"day": timezone.now().date(), "purpose": purpose, "model": model}
    with tenant_scope(tenant_id):
        TokenUse.objects.bulk_create([TokenUse(**key)], ignore_conflicts=True)
        added = {name: F(name) + tokens for name, tokens in split_total(usage).items()}
        TokenUse.objects.filter(**key).update(calls=F("calls") + 1, **added)


def check_token_quota(tenant: Tenant) -> None:
    """Before a call. Its size is not known yet, so the calls that are under way can go past the quota."""
    quota = settings.SHIRUBE_MAX_DAILY_TOKENS if tenant.max_daily_tokens is None else tenant.max_daily_tokens
    if not quota:
        return
    now = timezone.now()
    with tenant_scope(tenant.id):
        used = TokenUse.objects.filter(day=now.date()).aggregate(tokens=Sum(TOTAL, default=0))
    if used["tokens"] >= quota:
        raise TooMany(
            f"This tenant's quota of {quota:,} model tokens a day is used up. It starts again at midnight UTC.",
            retry_after=(datetime.combine(now.date() + timedelta(1), time(), UTC) - now).total_seconds(),
            code="token_quota_exceeded",
        )


def read_usage(*, actor: Actor, since: date | None = None, until: date | None = None) -> dict[str, Any]:
    until = until or timezone.now().date()
    since = since or max(until, date.min + timedelta(DEFAULT_DAYS)) - timedelta(DEFAULT_DAYS - 1)
    if since > until:
        raise Invalid.field("since", "This is later than until.")
    with tenant_scope(actor.tenant.id):
        rows = list(
            TokenUse.objects.filter(day__range=(since, until))
            .annotate(total_tokens=TOTAL)
            .order_by("-day", "purpose", "model")
            .values("day", "purpose", "model", *COUNTS)
        )
    return {"results": rows, "next": None, "totals": {name: sum(row[name] for row in rows) for name in COUNTS}}
