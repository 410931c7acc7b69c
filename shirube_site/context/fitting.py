"""Choosing what goes into a context when not everything fits, and saying nothing twice."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from uuid import UUID

from graphapp.query.context_facts import ALLERGY, RankedFact
from memory.lib.categories import Category
from memory.models import Memory
from memory.recall.quotes import list_quoted
from memory.recall.search import Hit
from shirube_site.context import layout
from shirube_site.context.entries import Entry
from shirube_site.context.offers import Offer, list_offers

PROFILE_SHARE = 0.2
# The graph and the session go first, but up to these shares only. They get more if the rest leaves room.
GRAPH_SHARE = 0.08
SESSION_SHARE = 0.3
SHORTEST_LINE_TOKENS = 20
TRUNCATED, PROFILE_TRUNCATED = "truncated", "profile_truncated"


class Placed(StrEnum):
    """Why something is in a context, whether or not it matches the query."""

    STANDING = "standing"
    SESSION = "session"
    BESIDE_MATCH = "beside_match"
    RECAP = "recap"
    OVERVIEW = "overview"


@dataclass(frozen=True)
class Profile:
    name: str = ""
    # The most important first.
    memories: Sequence[Memory] = ()
    facts: Sequence[RankedFact] = ()


@dataclass
class Context:
    text: str = ""
    tokens: int = 0
    facts: list[RankedFact] = field(default_factory=list)
    items: list[Hit] = field(default_factory=list)
    # By the id of an item or a fact. One that is here only for its match has no entry.
    placed: dict[UUID, Placed] = field(default_factory=dict)
    # The items that were matched by their keywords alone, for want of a vector.
    unembedded: Collection[UUID] = ()
    # Whether the profile has the subject's name.
    named: bool = False
    warnings: list[str] = field(default_factory=list)


class _Fitter:
    def __init__(self, max_tokens: int, printer: layout.Printer) -> None:
        self.printer = printer
        self.budget = layout.Budget(max_tokens)
        self.standing: dict[UUID, Entry] = {}
        self.standing_facts: list[RankedFact] = []
        self.facts: dict[tuple[str, str], RankedFact] = {}
        self.entries: dict[UUID, Entry] = {}
        self.named = self.left_out = False
        self._lines: dict[str, list[str]] = defaultdict(list)
        self._sentences: set[tuple[str, str]] = set()
        # By the id of a message, those of the memories that quote it and have been put in.
        self._quoting: dict[UUID, set[UUID]] = defaultdict(set)

    def add_profile(self, profile: Profile, tokens: float) -> bool:
        """Whether all of it is in. Nothing here depends on the query, so its text is the same from turn to turn."""
        until, whole = int(tokens), True
        if profile.name:
            whole = self.named = self._add_standing_line(layout.name_line(profile.name), until)
        # A fact that a memory names needs no line of its own. For the others, room is kept: for an allergy ahead
        # of all but what is pinned, and for any of them ahead of other remarks about health.
        facts = {layout.standing_line(fact): fact for fact in profile.facts}
        for memory in profile.memories:
            entry = Entry(Hit.whole(memory), layout.PROFILE)
            if entry.sentences <= self._sentences:
                continue
            unsaid = {line: fact for line, fact in facts.items() if not entry.holds(fact.edge.to_node.name)}
            is_remark = memory.category == Category.HEALTH and len(unsaid) == len(facts)
            ahead = (line for line, fact in unsaid.items() if is_remark or fact.edge.type == ALLERGY)
            kept = 0 if memory.pinned else sum(map(layout.count_tokens, ahead))
            if self._put(entry, most=until - self.budget.spent - kept, partly=memory.pinned):
                facts = unsaid
            whole &= memory.id in self.standing and not self.standing[memory.id].is_cut
        self.standing_facts = [fact for line, fact in facts.items() if self._add_standing_line(line, until)]
        return whole and len(self.standing_facts) == len(facts)

    def _add_standing_line(self, line: str, until: int) -> bool:
        tokens = layout.count_tokens(line)
        fits = self.budget.spent + self.budget.cost(layout.PROFILE) + tokens <= until
        if fits := fits and self.budget.take(tokens, layout.PROFILE):
            self._lines[layout.PROFILE].append(line)
        return fits

    def add_today(self) -> None:
        line = self.printer.write_today()
        if self.budget.take(layout.count_tokens(line) + 1):
            self._lines[layout.TODAY].append(line)

    def add_facts(self, facts: Sequence[RankedFact], tokens: float) -> bool:
        """Whether all of them are in."""
        until = self.budget.spent + tokens
        for fact in facts:
            node_line, line = lines = layout.fact_lines(fact, self.printer.now)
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
        while latest:
            entry = Entry(latest[-1], layout.SESSION)
            is_first = not self._has(layout.SESSION)
            if not self._put(entry, most=int(until - self.budget.spent), partly=is_first):
                return
            latest.pop()

    def add_offers(self, offers: Sequence[Offer]) -> None:
        entries = [Entry(offer.hit, layout.heading_of(offer.hit)) for offer in offers]
        # A saved memory goes in rather than a message that only says the same, however the two ranked.
        saved = {each for entry in entries if isinstance(entry.hit.source, Memory) for each in entry.sentences}
        too_long = []
        for offer, entry in zip(offers, entries, strict=True):
            source = offer.hit.source
            if offer.needs and offer.needs not in self.entries:
                continue
            if source.id in self.entries:
                if not self._widen(self.entries[source.id], offer.hit):
                    too_long.append(offer.hit)
            elif self.left_out and self._lacks_room(entry):
                continue  # Most offers end here. Whether this one repeats another would change nothing.
            elif offer.is_paired or not self._repeats(entry, saved):
                # Part of the best is better than nothing under its heading, and part of a reply than none.
                self.left_out |= not self._put(entry, partly=bool(offer.needs) or not self._has(entry.heading))
        for hit in too_long[:1]:
            self._widen(self.entries[hit.source.id], hit, partly=True)

    def _lacks_room(self, entry: Entry) -> bool:
        """Even for a part of it, and with the room of the quotations that it could replace."""
        room = self.budget.room(entry.heading) + sum(quote.tokens for quote in self.find_quotes(entry.hit.source.id))
        return room < SHORTEST_LINE_TOKENS and room < layout.count_least_tokens(entry.hit)

    def _has(self, heading: str) -> bool:
        return any(entry.heading == heading for entry in self.entries.values())

    def _repeats(self, entry: Entry, saved: Collection[tuple[str, str]]) -> bool:
        source = entry.hit.source
        if entry.sentences <= self._sentences:
            return True
        if isinstance(source, Memory):
            return any(entry.point in self.entries[each].words for each in list_quoted(source) if each in self.entries)
        return all(each in saved for each in entry.sentences) or any(
            entry.words in quote.words for quote in self.find_quotes(source.id)
        )

    def find_quotes(self, message_id: UUID) -> list[Entry]:
        keys = self._quoting.get(message_id, ())
        return [entries[key] for key in keys for entries in (self.standing, self.entries) if key in entries]

    def _widen(self, entry: Entry, wanted: Hit, *, partly: bool = False) -> bool:
        """Towards the wanted stretch of its text. With `partly`, what follows its start is as much as fits."""
        start = entry.hit.start if partly else min(entry.hit.start, wanted.start)
        wider = replace(entry.hit, start=start, end=max(entry.hit.end, wanted.end))
        if wider.text == entry.hit.text:
            return True
        return self._put(Entry(wider, entry.heading), partly=partly)

    def _put(self, entry: Entry, *, most: int | None = None, partly: bool = False) -> bool:
        """It takes the place of an earlier entry of its source, and of quotations from it that are not standing."""
        source_id, entries = entry.hit.source.id, self.standing if entry.heading == layout.PROFILE else self.entries
        earlier = [entries[source_id]] if source_id in entries else []
        quotes = [entries[key] for key in self._quoting.get(source_id, ()) if key in entries]
        gone = [*earlier, *(each for each in quotes if each.point in entry.words)]
        freed = sum(each.tokens for each in gone)
        room = self.budget.room(entry.heading)
        room = freed + (room if most is None else min(room, most - self.budget.cost(entry.heading)))
        if not (line := self.printer.fit(entry.hit, room, partly=partly and room >= SHORTEST_LINE_TOKENS)):
            return False
        if line.hit is not entry.hit:
            entry, gone = Entry(line.hit, entry.heading), earlier
        entry.line, entry.tokens = line.text, line.tokens
        if not self.budget.take(entry.tokens - sum(each.tokens for each in gone), entry.heading):
            return False
        for quote in gone[len(earlier) :]:
            del entries[quote.hit.source.id]
        entries[source_id] = entry
        self._sentences |= entry.sentences
        for message_id in list_quoted(entry.hit.source):
            self._quoting[message_id].add(source_id)
        return True

    def write(self) -> str:
        sections = defaultdict(list, {name: list(lines) for name, lines in self._lines.items()})
        sections[layout.GRAPH] = layout.graph_lines(self.facts)
        recalled = sorted(self.entries.values(), key=lambda entry: layout.reading_order(entry.hit, entry.heading))
        for entry in (*self.standing.values(), *recalled):
            sections[entry.heading].append(entry.line)
        return layout.join_sections(sections)


def fit_context(
    *,
    profile: Profile,
    facts: Sequence[RankedFact],
    hits: Sequence[Hit],
    latest: Sequence[Hit],
    printer: layout.Printer,
    max_tokens: int,
    dated: bool = False,
) -> Context:
    """A `dated` context says which day it is."""
    fitter, waiting = _Fitter(max_tokens, printer), list(latest)
    profile_fits = fitter.add_profile(profile, PROFILE_SHARE * max_tokens)
    if dated and (facts or hits):
        fitter.add_today()
    fitter.add_facts(facts, GRAPH_SHARE * max_tokens)
    fitter.add_latest(waiting, SESSION_SHARE * max_tokens)
    fitter.add_offers(list_offers(hits))
    facts_fit = fitter.add_facts(facts, max_tokens)
    waiting = [hit for hit in waiting if hit.source.id not in fitter.entries and not fitter.find_quotes(hit.source.id)]
    fitter.add_latest(waiting, max_tokens)
    entries, ranked = (fitter.standing | fitter.entries).values(), {hit.source.id: hit for hit in hits}
    is_whole = profile_fits and facts_fit and not (fitter.left_out or waiting or any(entry.is_cut for entry in entries))
    matched = {fact.edge.id: fact for fact in fitter.facts.values()}
    standing_facts = {fact.edge.id: fact for fact in fitter.standing_facts}
    placed = dict.fromkeys(fitter.entries.keys() - ranked.keys(), Placed.BESIDE_MATCH)
    placed |= {key: Placed.SESSION for key, entry in fitter.entries.items() if entry.heading == layout.SESSION}
    return Context(
        text=fitter.write(),
        tokens=fitter.budget.spent,
        # A standing fact or memory that also matched has its score.
        facts=[matched.get(key, fact) for key, fact in (matched | standing_facts).items()],
        items=[ranked.get(entry.hit.source.id, entry.hit) for entry in entries],
        placed=placed | dict.fromkeys([*fitter.standing, *standing_facts], Placed.STANDING),
        named=fitter.named,
        warnings=[TRUNCATED] * (not is_whole) + [PROFILE_TRUNCATED] * (not profile_fits),
    )
