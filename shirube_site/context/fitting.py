"""Choosing what goes into a context when not everything fits, and saying nothing twice."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from uuid import UUID

from django.utils.functional import cached_property

from graphapp.query.context_facts import RankedFact
from memory.models import Memory
from memory.recall.analysis import fold
from memory.recall.quotes import list_quoted, read_words
from memory.recall.search import Hit
from shirube_site.context import layout

# The graph and the session go first, but up to these shares only. They get more if the rest leaves room.
GRAPH_SHARE = 0.35
SESSION_SHARE = 0.3
SHORTEST_LINE_TOKENS = 20
TRUNCATED = "truncated"

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")


@dataclass
class Context:
    text: str = ""
    tokens: int = 0
    facts: list[RankedFact] = field(default_factory=list)
    items: list[Hit] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class _Item:
    def __init__(self, hit: Hit) -> None:
        self.hit = hit
        self.is_memory = isinstance(hit.source, Memory)
        self.text = layout.excerpt(hit)
        self.quoted = list_quoted(hit.source)

    @cached_property
    def words(self) -> str:
        return read_words(self.text)

    @cached_property
    def point(self) -> str:
        """Its last sentence. In a quotation, what stands before that is only there to explain it."""
        return read_words(_SENTENCE_END.split(self.text)[-1])

    @cached_property
    def sentences(self) -> set[tuple[str, str]]:
        """With who said them and, for an event, when: "I won!" from two people, or on two days, is two things."""
        source = self.hit.source
        if isinstance(source, Memory):
            day = source.created_at.date().isoformat() if source.type == Memory.Type.EPISODIC else ""
            origin = layout.read_said_by(source) + source.speaker + day
        else:
            origin = source.name
        return {(origin, sentence.rstrip(".!")) for sentence in _SENTENCE_END.split(fold(self.text))}


class _Fitter:
    def __init__(self, max_tokens: int, outdated: Collection[UUID]) -> None:
        self.outdated = outdated
        self.budget = layout.Budget(max_tokens)
        self.facts: dict[tuple[str, str], RankedFact] = {}
        self.items: list[tuple[Hit, str, str]] = []
        self.cut = False
        self._headings: set[str] = set()
        self._sentences: set[tuple[str, str]] = set()
        self._lines: dict[UUID, str] = {}
        self._quoted: set[UUID] = set()

    def add_facts(self, facts: Sequence[RankedFact], tokens: float) -> bool:
        """Whether all of them are in."""
        until = self.budget.spent + tokens
        for fact in facts:
            node_line, line = lines = layout.fact_lines(fact)
            if lines not in self.facts:
                if self.budget.spent >= until or not self.budget.take(
                    layout.count_tokens(line), layout.GRAPH, node_line
                ):
                    return False
                self.facts[lines] = fact
        return True

    def add_latest(self, latest: list[Hit], tokens: float) -> None:
        """Takes them from the end of the list, and stops at the first that does not fit, so that there is no gap."""
        until = self.budget.spent + tokens
        while latest and self._add(_Item(latest[-1]), layout.SESSION, most=int(until - self.budget.spent)):
            latest.pop()

    def add_hits(self, hits: Sequence[Hit]) -> None:
        # A saved memory goes in rather than a message that only says the same, however the two ranked.
        items = _order_quotes([_Item(hit) for hit in hits])
        saved = {sentence for item in items if item.is_memory for sentence in item.sentences}
        for item in items:
            heading = layout.heading_of(item.hit)
            # Once the context is known to be cut, what plainly does not fit needs no closer look.
            if self.cut and heading in self._headings and layout.least_tokens(item.text) > self.budget.room(heading):
                continue
            if item.sentences <= self._sentences or (item.sentences <= saved and not item.is_memory):
                continue
            if not any(item.point in read_words(self._lines[each]) for each in item.quoted if each in self._lines):
                self.cut |= not self._add(item, heading)

    def has_said(self, message: Hit) -> bool:
        """Whether it is in, or an inferred memory that quotes it."""
        return message.source.id in self._lines or message.source.id in self._quoted

    def _add(self, item: _Item, heading: str, most: int | None = None) -> bool:
        line = layout.hit_line(item.hit, item.text, outdated=item.hit.source.id in self.outdated)
        tokens, room = layout.count_tokens(line), self.budget.room(heading)
        room = room if most is None else min(room, most)
        if tokens > room:
            # Part of the best is better than nothing under its heading.
            if room < SHORTEST_LINE_TOKENS or heading in self._headings:
                return False
            line, self.cut = layout.shorten(line, room), True
            tokens = layout.count_tokens(line)
        self.budget.take(tokens, heading)
        self.items.append((item.hit, heading, line))
        self._lines[item.hit.source.id] = line
        self._quoted.update(item.quoted)
        self._headings.add(heading)
        self._sentences |= item.sentences
        return True

    def write(self) -> str:
        sections = defaultdict(list, {layout.GRAPH: layout.graph_lines(self.facts)})
        for _, heading, line in sorted(self.items, key=lambda item: _reading_order(item[0])):
            sections[heading].append(line)
        return layout.join_sections(sections)


def _order_quotes(items: list[_Item]) -> list[_Item]:
    """Of an inferred memory and a message that it quotes, only one is printed: the message, if it says more.

    That message is moved ahead of the memory, which then goes in only if the message did not fit.
    """
    by_id = {item.hit.source.id: item for item in items}
    ordered, needless = [], set()
    for item in items:
        for message in filter(None, map(by_id.get, item.quoted)):
            if message.words in item.words:
                needless.add(message)
            elif item.point in message.words:
                ordered.append(message)
        ordered.append(item)
    return [item for item in dict.fromkeys(ordered) if item not in needless]


def _reading_order(hit: Hit) -> tuple[float, int]:
    """Memories stay best first, and messages go as they were said."""
    source = hit.source
    return (0, 0) if isinstance(source, Memory) else (source.created_at.timestamp(), source.sequence)


def fit_context(
    *,
    facts: Sequence[RankedFact],
    hits: Sequence[Hit],
    latest: Sequence[Hit],
    outdated: Collection[UUID],
    max_tokens: int,
) -> Context:
    """`outdated` names the sources that state something which no longer holds."""
    fitter, waiting = _Fitter(max_tokens, outdated), list(latest)
    fitter.add_facts(facts, GRAPH_SHARE * max_tokens)
    fitter.add_latest(waiting, SESSION_SHARE * max_tokens)
    fitter.add_hits(hits)
    whole = fitter.add_facts(facts, max_tokens)
    waiting = [hit for hit in waiting if not fitter.has_said(hit)]
    fitter.add_latest(waiting, max_tokens)
    return Context(
        text=fitter.write(),
        tokens=fitter.budget.spent,
        facts=list(fitter.facts.values()),
        items=[hit for hit, _, _ in fitter.items],
        warnings=[TRUNCATED] if fitter.cut or waiting or not whole else [],
    )
