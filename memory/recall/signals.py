"""The evidence that a passage answers a query: one array for each named signal, most of them between 0 and 1."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from typing import NamedTuple
from uuid import UUID

import numpy as np

from memory.recall.dates import Period
from memory.recall.index import NO_THREAD, Matches, is_among
from memory.recall.pieces import Trait
from memory.recall.query import Query

K1 = 1.2
B = 0.4
# As if every index held this many more rows without the term, so that a match still counts in an index of one row.
UNSEEN_ROWS = 10
# What a word of the same family counts for in BM25, beside the word itself.
RELATIVE_FREQUENCY = 0.5
# The cosine that a passage with all of a query's keywords usually has. It stands in where there is no vector.
COSINE_OF_FULL_MATCH = 0.6
DAYS_A_YEAR = 365.2425
RECENCY_HALF_LIFE_DAYS = 30
# People tell of an event for some days after it, and announce it for fewer before.
TOLD_WITHIN_DAYS = 7
ANNOUNCED_WITHIN_DAYS = 2
# "What shall I cook today?" is seldom a request for what was said today.
UNFINISHED_PERIOD_SHARE = 0.2
FULL_LENGTH = 40
# How much of a keyword's weight is left one turn after it was said, and one turn before.
LINGERING = 0.85
ANTICIPATION = 0.7
# The weight of about six rare keywords. A longer query is no more telling than that.
FULL_QUERY_WEIGHT = 30
# So far that nothing lingers from one thread into the next.
TURNS_BETWEEN_THREADS = 2**32


class Rest(NamedTuple):
    """Counts of the rows that were not matched, where only candidates were. They still say how rare a word is."""

    rows: int
    keywords: int
    # For each of the query's terms, how many of those rows hold it.
    holders: Sequence[int]


def rarity(holders: int, total: int) -> float:
    return np.log1p((total + UNSEEN_ROWS - holders + 0.5) / (holders + 0.5))


def _saturate(counts: np.ndarray, relative_length: np.ndarray) -> np.ndarray:
    return counts * (K1 + 1) / (counts + K1 * (1 - B + B * relative_length))


def _has(traits: np.ndarray, trait: Trait) -> np.ndarray:
    return traits & trait.value > 0


def _share_of_best(scores: np.ndarray) -> np.ndarray:
    return scores / max(scores.max(initial=0), 1e-9)


class Evidence:
    """Measures every row cheaply, once; `describe` then looks closely at some of them."""

    def __init__(self, query: Query, matches: Matches, *, baseline: float = 0, rest: Rest | None = None) -> None:
        self.query = query
        self.rows = rows = matches.rows
        self.is_memory = rows["thread"] == NO_THREAD
        self._match_keywords(matches.found, rest or Rest(0, 0, [0] * len(query.terms)))
        cosines = (matches.cosines - baseline) / (1 - baseline)
        self.meaning = np.where(rows["embedded"], cosines, COSINE_OF_FULL_MATCH * self.coverage)
        self.best_sentence = np.maximum(self.meaning, (matches.aside_cosines - baseline) / (1 - baseline))
        self.speaker = self._match_speakers(matches.found)
        self.said_then, self.about_then = self._match_dates()
        # An assistant's long turn is mostly general advice. A short one, such as a support bot's, is about this person.
        wordiness = np.where(rows["start"] > 0, 1, np.minimum(rows["length"] / FULL_LENGTH, 1))
        self._advises = wordiness * _has(rows["traits"], Trait.BY_ASSISTANT) * (not query.asks_assistant)

    def _match_keywords(self, found: np.ndarray, rest: Rest) -> None:
        """BM25; and coverage, the share of the query's weight that a row holds."""
        size, terms = len(self.rows), self.query.terms
        mean_length = max((self.rows["length"].sum() + rest.keywords) / (size + rest.rows), 1)
        self._holds = np.zeros((len(terms), size), bool)
        weights, scores, held = np.zeros(len(terms)), np.zeros(size), np.zeros(size)
        for term, (own, relatives) in enumerate(zip(terms, self.query.relatives, strict=True)):
            family = found[is_among(found["term"], [own, *relatives])]
            self._holds[term, family["row"]] = True
            holders = self._holds[term].nonzero()[0]
            counts = np.where(family["term"] == own, 1, RELATIVE_FREQUENCY)
            frequencies = np.bincount(holders.searchsorted(family["row"]), counts)
            weights[term] = rarity(len(holders) + min(rest.holders[term], rest.rows), size + rest.rows)
            scores[holders] += weights[term] * _saturate(frequencies, self.rows["length"][holders] / mean_length)
            held[holders] += weights[term]
        total = max(weights.sum(), 1e-9)
        self.term_shares = weights / total
        self._query_weight = min(total / FULL_QUERY_WEIGHT, 1)
        self.coverage = held / total
        self.keywords = _share_of_best(scores)

    def _match_speakers(self, found: np.ndarray) -> np.ndarray:
        """Turns by someone whom the query names, and memories that name them. A question is mostly about the first."""
        named = np.zeros(len(self.rows))
        for place, speaker in enumerate(self.query.speakers):
            named[self.rows["speaker"] == speaker] = 0.5 if place else 1
        naming = found["row"][is_among(found["term"], self.query.name_terms)]
        named[naming[self.is_memory[naming]]] = 1
        return named

    def _match_dates(self) -> tuple[np.ndarray, np.ndarray]:
        """Whether a row was said in or near a period that the query names; and whether it speaks of one."""
        rows = self.rows
        said_then, about_then = np.zeros(len(rows)), np.zeros(len(rows))
        for period in self.query.periods:
            said = self._find_local_days(rows["said"], near=period.first)
            said_then = np.maximum(said_then, weigh_days(period, said, today=self.query.now.date()))

            dated = np.flatnonzero(rows["first_day"])
            starts, ends = rows["first_day"][dated], rows["last_day"][dated]
            first, last = place_period(period, starts)
            overlap = np.maximum(np.minimum(last, ends) - np.maximum(first, starts) + 1, 0) / (ends - starts + 1)
            about_then[dated] = np.maximum(about_then[dated], np.sqrt(overlap))
        return said_then, about_then

    def _find_local_days(self, said: np.ndarray, *, near: date) -> np.ndarray:
        """The offset of one day serves for all: summer time matters only around that day."""
        offset = datetime.combine(near, time(12), self.query.now.tzinfo).utcoffset() or timedelta()
        return np.floor(said + offset / timedelta(days=1))

    def estimate(self) -> np.ndarray:
        """A rough score, good enough to choose which rows deserve a closer look."""
        dated = self.said_then + 0.4 * self.about_then
        return 2 * self.best_sentence + self.keywords + 0.4 * self.speaker + dated - 0.4 * self._advises

    def step(self, positions: np.ndarray, direction: str) -> np.ndarray:
        """The neighbour "before" or "after" each row, or the row itself where it has none."""
        return positions + self.rows[direction][positions]

    def follow_thread(self, row: int, direction: str) -> Iterator[UUID]:
        """The ids of the messages "before" or "after" the one that this row is a piece of, the nearest first."""
        sources = self.rows["source"]
        while gap := self.rows[direction][row]:
            row += gap
            if sources[row] != sources[row - gap]:
                yield UUID(bytes=sources[row].tobytes())

    def describe(self, at: np.ndarray) -> dict[str, np.ndarray]:
        traits = self.rows["traits"][at]
        by_assistant, today = _has(traits, Trait.BY_ASSISTANT), self.query.now.date()
        age = np.maximum(today.toordinal() - self._find_local_days(self.rows["said"][at], near=today), 0)
        meaning, restated = self._join_restatements(at)
        return {
            "meaning": meaning,
            "best_sentence": self.best_sentence[at],
            "keywords": self.keywords[at],
            "coverage": self.coverage[at],
            # Several of the query's words together say more than one rare word does.
            "full_coverage": self.coverage[at] ** 2,
            **self._describe_surroundings(at),
            "speaker": self.speaker[at],
            "said_then": self.said_then[at],
            "about_then": self.about_then[at],
            "tells_when": _has(traits, Trait.TELLS_TIME) & self.query.asks_when,
            "tells_name": _has(traits, Trait.NAMES_SOMETHING) & self.query.asks_name,
            "tells_number": _has(traits, Trait.TELLS_NUMBER) & self.query.asks_number,
            "assistant": self._advises[at],
            "assistant_asked": by_assistant & self.query.asks_assistant,
            "first_person": _has(traits, Trait.FIRST_PERSON) & ~by_assistant,
            "length": np.log1p(np.minimum(self.rows["length"][at], FULL_LENGTH)) / np.log1p(FULL_LENGTH),
            "recency": 0.5 ** (age / RECENCY_HALF_LIFE_DAYS),
            "restated": restated,
        }

    def _describe_surroundings(self, at: np.ndarray) -> dict[str, np.ndarray]:
        """A turn often leaves its topic unsaid, because the turns around it have said it."""
        before, after = self.step(at, "before"), self.step(at, "after")
        earlier, later = self.step(before, "before"), self.step(after, "after")
        window = np.stack([at, before, earlier, after, later])
        answers = (before != at) & _has(self.rows["traits"][before], Trait.ASKS)
        return {
            "nearby_meaning": self.meaning[window].max(axis=0),
            "lead_up_coverage": self.term_shares @ self._holds[:, window[:3]].any(axis=1),
            "topic": self._follow_topic(at),
            "question_meaning": answers * self.meaning[before],
            # News is told first.
            "opens_session": (earlier == before) & ~_has(self.rows["traits"][at], Trait.BY_ASSISTANT),
        }

    def _follow_topic(self, at: np.ndarray) -> np.ndarray:
        """The weight of the query's keywords, each fading with the distance to the nearest turn that holds it."""

        def locate(positions: np.ndarray) -> np.ndarray:
            return self.rows["thread"][positions] * float(TURNS_BETWEEN_THREADS) + self.rows["turn"][positions]

        here, topic = locate(at), np.zeros(len(at))
        for share, holds in zip(self.term_shares, self._holds, strict=True):
            said = np.concatenate([[-np.inf], np.sort(locate(np.flatnonzero(holds))), [np.inf]])
            following = np.searchsorted(said, here)
            since, until = here - said[following - 1], said[following] - here
            topic += share * np.exp(np.maximum(since * np.log(LINGERING), until * np.log(ANTICIPATION)))
        return self._query_weight * topic

    def _join_restatements(self, at: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Memories with the same keywords, such as "is allowed" and "is not allowed", answer the same questions.

        Returns each row's meaning, which is at least that of what it restates; and whether a later one restates it.
        """
        meaning, restated = self.meaning[at], np.zeros(len(at), bool)
        places = np.flatnonzero(self.is_memory[at] & (self.rows["length"][at] > 0))
        if len(places) < 2:
            return meaning, restated
        rows = self.rows[at[places]]
        order = np.lexsort([rows["sequence"], rows["said"], rows["wording"]])
        repeats = np.diff(rows["wording"][order]) == 0
        for earlier, later in zip(places[order[:-1]][repeats], places[order[1:]][repeats], strict=True):
            meaning[later], restated[earlier] = max(meaning[later], meaning[earlier]), True
        return meaning, restated


def weigh_days(period: Period, days: np.ndarray, *, today: date) -> np.ndarray:
    """How likely what was said on each day is to be about the period."""
    first, last = place_period(period, days)
    late, early = np.maximum(days - last, 0), np.maximum(first - days, 0)
    share = 1 if period.any_year or period.last < today else UNFINISHED_PERIOD_SHARE
    return share * np.exp(-late / TOLD_WITHIN_DAYS - early / ANNOUNCED_WITHIN_DAYS)


def place_period(period: Period, days: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The period's first and last day. One without a year is moved to the year that is nearest to each of `days`."""
    first, last = period.first.toordinal(), period.last.toordinal()
    shift = np.rint(np.rint((days - first) / DAYS_A_YEAR) * DAYS_A_YEAR) * period.any_year
    return first + shift, last + shift
