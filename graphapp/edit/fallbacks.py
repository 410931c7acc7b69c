"""What the LLM should have read and did not: how much there is, why, and giving it another chance."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import F, Sum
from django.db.models.functions import Coalesce, NullIf

from graphapp.edit.reextraction import Amount, reextract, select_fallen
from graphapp.models import GraphSettings
from memory.lib.causes import NO_PROVIDER, OVER_QUOTA, TOO_LONG, Cause, explain
from memory.lib.errors import Conflict, TooMany
from memory.models import PENDING, Job
from memory.providers.chat import has_provider
from memory.providers.usage import check_token_quota
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope


@dataclass(frozen=True)
class Fallbacks:
    # Those that reading again can cure.
    by_cause: dict[Cause, Amount]
    too_long: int = 0
    # Sources that have been queued again, and not yet read.
    waiting: int = 0


def read_fallbacks(*, actor: Actor) -> Fallbacks:
    """There are none while LLM extraction is off: the local extractor is then the one that the tenant wants."""
    with tenant_scope(actor.tenant.id):
        if not GraphSettings.load().llm_extraction:
            return Fallbacks({})
        jobs = Job.objects.exclude(fallback="")
        unread, wordings = jobs.filter(redone=False), defaultdict(list)
        for wording in unread.values_list("fallback", flat=True).distinct().order_by("fallback"):
            wordings[explain(wording)].append(wording)
        amounts = {
            cause: Amount(*(rows.count() for rows in select_fallen(unread.filter(fallback__in=alike))))
            for cause, alike in wordings.items()
        }
        too_long = amounts.pop(explain(TOO_LONG), Amount()).total
        again = Job.objects.filter(stage="extract", status__in=PENDING, ticket__in=jobs.values("redone_by"))
        waiting = again.aggregate(left=Sum(Coalesce(NullIf(F("left_ids__len"), 0), F("source_ids__len")), default=0))
    return Fallbacks({cause: amount for cause, amount in amounts.items() if amount.total}, too_long, waiting["left"])


def redo_fallbacks(*, actor: Actor) -> Amount:
    """Refuses where the model is sure not to be asked."""
    with tenant_scope(actor.tenant.id):
        if not GraphSettings.load().llm_extraction:
            raise Conflict("Nothing was queued, because LLM extraction is off. An owner can turn it on under Policies.")
    if not has_provider():
        raise Conflict(f"Nothing was queued. {NO_PROVIDER}")
    try:
        check_token_quota(actor.tenant)
    except TooMany:
        raise Conflict(f"Nothing was queued. {OVER_QUOTA}") from None
    return reextract(actor=actor, fallbacks_only=True)[1]
