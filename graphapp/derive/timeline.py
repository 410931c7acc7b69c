"""From one node's assertions to when each of its facts held. Pure, and independent of the order of arrival."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from uuid import UUID

from graphapp.extraction.names import fold
from graphapp.extraction.vocabulary import EdgeType, Vocabulary
from graphapp.models import DELIBERATE, Assertion
from memory.recall.analysis import keywords

# Each further assertion removes this share of the doubt that is left.
REPEAT_GAIN = 0.3
# A change that is this recent is news of how things are now. "I moved last week" corrects what was said yesterday.
NEWS = timedelta(days=45)

FactKey = tuple[str, UUID]


def combine_confidence(best: float, assertions: int) -> float:
    return round(1 - (1 - best) * (1 - REPEAT_GAIN) ** (assertions - 1), 9) if assertions else 0.0


@dataclass
class History:
    """One (type, target) of a node."""

    valid_from: datetime
    valid_to: datetime | None = None
    ended_by: UUID | None = None
    earlier: list[tuple[datetime, datetime]] = field(default_factory=list)
    assertions: list[Assertion] = field(default_factory=list)
    # Those of them that fall between `valid_from` and `valid_to`.
    period: list[Assertion] = field(default_factory=list)
    detail: str = ""
    pinned: bool = False

    @property
    def latest(self) -> Assertion:
        return self.assertions[-1]

    @property
    def support(self) -> float:
        return combine_confidence(max(assertion.confidence for assertion in self.assertions), len(self.assertions))

    def add(self, assertion: Assertion, at: datetime) -> None:
        if self.valid_to is not None:
            self.earlier.append((self.valid_from, self.valid_to))
            self.valid_from, self.valid_to, self.ended_by, self.detail = max(at, self.valid_to), None, None, ""
            self.period = []
        self.assertions.append(assertion)
        self.period.append(assertion)
        self.detail = assertion.detail or self.detail
        self.pinned |= assertion.pinned


def moment_of(assertion: Assertion) -> datetime:
    """The latest time at which it is known to have been true."""
    happened_at = assertion.happened_at
    return happened_at if happened_at and assertion.said_at - happened_at > NEWS else assertion.said_at


def order_of(assertion: Assertion) -> tuple[datetime, datetime, int, int]:
    return moment_of(assertion), assertion.said_at, assertion.sequence, assertion.position


def _find_ended(assertion: Assertion, edge_type: EdgeType, current: dict[FactKey, History]) -> list[FactKey]:
    target = assertion.to_node_id

    # Only where it is needed, since going through all of a node's facts for each of them is quadratic.
    def list_alike() -> list[tuple[FactKey, History]]:
        return [(fact, history) for fact, history in current.items() if fact[0] == assertion.type]

    def find_current(type: str | None) -> list[FactKey]:
        return [(type, target)] if type and target and (type, target) in current else []

    if assertion.holds:
        may_displace = edge_type.one_at_a_time or edge_type.one_among or (edge_type.one_per_detail and assertion.detail)
        alike = list_alike() if may_displace else []
        rivals = [fact for fact, history in alike if fact[1] != target and _displaces(assertion, edge_type, history)]
        return rivals + find_current(edge_type.contradicts)
    named = find_current(assertion.type) if target else [fact for fact, _ in list_alike()]
    if named or not edge_type.ends_by_short_name:
        return named
    words = set(keywords(assertion.to_name))
    fitting = [fact for fact, history in list_alike() if words and words <= set(keywords(history.latest.to_name))]
    return fitting if len(fitting) == 1 else []


def _displaces(assertion: Assertion, edge_type: EdgeType, other: History) -> bool:
    if edge_type.one_at_a_time:
        return True
    if edge_type.one_per_detail:
        rivals = bool(assertion.detail) and fold(assertion.detail) == fold(other.detail)
    else:
        rivals = bool(edge_type.one_among) and all(
            any(word.startswith(edge_type.one_among) for word in fold(row.to_name).split())
            for row in (assertion, other.latest)
        )
    # "My favourite bands are Blur and Pulp" gives two.
    return rivals and sentence_of(assertion) != sentence_of(other.latest)


def sentence_of(assertion: Assertion) -> tuple[datetime, int, int]:
    return assertion.said_at, assertion.sequence, assertion.start


def trace_facts(assertions: Iterable[Assertion], vocabulary: Vocabulary) -> dict[FactKey, History]:
    facts: dict[FactKey, History] = {}
    current: dict[FactKey, History] = {}
    for assertion in sorted(assertions, key=order_of):
        ended = _find_ended(assertion, vocabulary.edge_type(assertion.type), current)
        if assertion.extractor not in DELIBERATE and any(current[fact].pinned for fact in ended):
            continue  # It counts again if the pin is taken out.
        # A fact cannot end before it was last known to be true.
        at = max([assertion.happened_at or assertion.said_at, *(moment_of(current[fact].latest) for fact in ended)])
        for fact in ended:
            history = current.pop(fact)
            history.valid_to, history.ended_by, history.pinned = at, assertion.id, False
        if assertion.holds and assertion.to_node_id:
            fact = (assertion.type, assertion.to_node_id)
            current[fact] = facts.setdefault(fact, History(at))
            current[fact].add(assertion, at)
    return facts
