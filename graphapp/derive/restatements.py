"""An operator's pin or ending is about a fact that others state. Only a pin that is in force outlasts them."""

from collections.abc import Collection

from django.db.models import Exists, OuterRef, Q, QuerySet

from graphapp.models import OPERATOR, Assertion, Edge
from memory.content.guards import UNHELD

_SAME_FACT = {name: OuterRef(name) for name in ("from_node", "type", "to_node")}


def _select_operators(facts: Collection[Assertion | Edge]) -> QuerySet[Assertion]:
    """Their assertions about these facts, and a few more."""
    ends = {"from_node__in": {row.from_node_id for row in facts}, "to_node__in": {row.to_node_id for row in facts}}
    return Assertion.objects.filter(extractor=OPERATOR, **ends)


def mark_restatements(facts: Collection[Assertion | Edge]) -> None:
    """An import's pins and the first release's look like corrections. Call it while what they repeat is still there.

    A pin repeats an earlier assertion, detail and all. A correction has the date of the assertion that it corrects.
    """
    earlier = Assertion.objects.filter(**_SAME_FACT, holds=True, rejected_at=None, said_at__lt=OuterRef("said_at"))
    dated_alike = Q(said_at=OuterRef("said_at")) | Q(happened_at=OuterRef("said_at"))
    corrected = Assertion.objects.filter(dated_alike, subject=OuterRef("subject"), rejected_at__isnull=False)
    unmarked = _select_operators(facts).filter(restates=None, holds=True)
    unmarked.filter(Exists(earlier.filter(detail=OuterRef("detail"))), ~Exists(corrected)).update(restates=True)


def drop_leftovers(removed: Collection[Assertion]) -> None:
    """Of facts that nobody states any more. Call it before their edges are derived again."""
    in_force = Q(Exists(Edge.objects.filter(**_SAME_FACT, pinned=True)), pinned=True)
    stating = Assertion.objects.filter(Q(restates=False) | Q(restates=None), **_SAME_FACT, holds=True)
    leftovers = _select_operators(removed).filter(UNHELD)
    leftovers.filter(~in_force, ~Exists(stating.filter(rejected_at=None)), restates=True).delete()
    leftovers.filter(~Exists(Assertion.objects.filter(**_SAME_FACT, holds=True)), holds=False).delete()
