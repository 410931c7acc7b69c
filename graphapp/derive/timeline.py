"""From one node's assertions to when each of its facts held. Pure, and independent of the order of arrival."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID

from graphapp.extraction.vocabulary import EdgeType, Vocabulary
from graphapp.models import DELIBERATE, Assertion

# Each further assertion removes this share of the doubt that is left.
REPEAT_GAIN = 0.3

FactKey = tuple[str, UUID]


def combine_confidence(best: float, assertions: int) -> float:
    return round(1 - (1 - best) * (1 - REPEAT_GAIN) ** (assertions - 1), 9) if assertions else 0.0


@dataclass
class History:
    """One (type, target) of a node."""

    valid_from: datetime
    valid_to: datetime | None = None
    earlier: list[tuple[datetime, datetime]] = field(default_factory=list)
    assertions: list[Assertion] = field(default_factory=list)
    pinned: bool = False

    @property
    def support(self) -> float:
        return combine_confidence(max(assertion.confidence for assertion in self.assertions), len(self.assertions))


def order_said(assertion: Assertion) -> tuple[datetime, int, int]:
    return assertion.said_at, assertion.sequence, assertion.position


def _ends(assertion: Assertion, edge_type: EdgeType, fact: FactKey) -> bool:
    type_name, target = fact
    if not assertion.holds:
        return type_name == assertion.type and assertion.to_node_id in (target, None)
    if target == assertion.to_node_id:
        return type_name == edge_type.contradicts
    return type_name == assertion.type and edge_type.one_at_a_time


def trace_facts(assertions: Iterable[Assertion], vocabulary: Vocabulary) -> dict[FactKey, History]:
    facts: dict[FactKey, History] = {}
    current: dict[FactKey, History] = {}
    for assertion in sorted(assertions, key=order_said):
        edge_type = vocabulary.edge_type(assertion.type)
        ended = [fact for fact in current if _ends(assertion, edge_type, fact)]
        if assertion.extractor not in DELIBERATE and any(current[fact].pinned for fact in ended):
            continue  # It counts again if the pin is taken out.
        for fact in ended:
            history = current.pop(fact)
            history.valid_to, history.pinned = assertion.said_at, False
        if not assertion.holds or assertion.to_node_id is None:
            continue
        fact = (assertion.type, assertion.to_node_id)
        history = current[fact] = facts.setdefault(fact, History(assertion.said_at))
        if history.valid_to is not None:
            history.earlier.append((history.valid_from, history.valid_to))
            history.valid_from, history.valid_to = assertion.said_at, None
        history.assertions.append(assertion)
        history.pinned |= assertion.pinned
    return facts
