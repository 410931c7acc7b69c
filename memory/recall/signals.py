"""The evidence that a passage answers a query: one array for each named signal, most of them between 0 and 1."""

import numpy as np

from memory.recall.dates import Period
from memory.recall.index import NO_THREAD, Matches
from memory.recall.pieces import Trait
from memory.recall.query import Query

K1 = 1.2
B = 0.4
# As if every index held this many more rows without the term, so that a match still counts in an index of one row.
UNSEEN_ROWS = 10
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


def _rarity(holders: int, total: int) -> float:
    return np.log1p((total + UNSEEN_ROWS - holders + 0.5) / (holders + 0.5))


def _saturate(counts: np.ndarray, relative_length: np.ndarray | float = 1) -> np.ndarray:
    return counts * (K1 + 1) / (counts + K1 * (1 - B + B * relative_length))


def _share_of_best(scores: np.ndarray) -> np.ndarray:
    return scores / max(scores.max(initial=0), 1e-9)


class Evidence:
    """Measures every row cheaply, once; `describe` then looks closely at some of them."""

    def __init__(self, query: Query, matches: Matches, *, baseline: float = 0) -> None:
        self.query = query
        self.rows = rows = matches.rows
        self.is_memory = rows["thread"] == NO_THREAD
        self._match_keywords(matches.postings[: len(query.terms)])
        cosines = (matches.cosines - baseline) / (1 - baseline)
        self.meaning = np.where(rows["embedded"], cosines, COSINE_OF_FULL_MATCH * self.coverage)
        self.speaker = self._match_speakers(matches.postings[len(query.terms) :])
        self.said_then, self.about_then = self._match_dates()

    def _match_keywords(self, postings: list[np.ndarray]) -> None:
        """BM25 of rows and of sessions; and coverage, the share of the query's weight that a row holds."""
        size = len(self.rows)
        mean_length = max(self.rows["length"].mean(), 1)
        self.counts = np.zeros((len(postings), size), np.uint8)
        weights, scores, held = np.zeros(len(postings)), np.zeros(size), np.zeros(size)
        # One more place than there are threads, at the end, for NO_THREAD.
        thread_scores = np.zeros(self.rows["thread"].max() + 2)
        for term, posting in enumerate(postings):
            holders, counts = np.unique(posting, return_counts=True)
            weights[term] = _rarity(len(holders), size)
            scores[holders] += weights[term] * _saturate(counts, self.rows["length"][holders] / mean_length)
            held[holders] += weights[term]
            self.counts[term, holders] = np.minimum(counts, 255)
            threads, counts = np.unique(self.rows["thread"][holders], return_counts=True)
            thread_scores[threads] += _rarity(len(threads), len(thread_scores)) * _saturate(counts)
        thread_scores[NO_THREAD] = 0
        total = max(weights.sum(), 1e-9)
        self.term_shares = weights / total
        self.coverage = held / total
        self.keywords = _share_of_best(scores)
        self.thread_keywords = _share_of_best(thread_scores)

    def _match_speakers(self, name_postings: list[np.ndarray]) -> np.ndarray:
        """Turns by someone whom the query names, and memories that name them. A question is mostly about the first."""
        named = np.zeros(len(self.rows))
        for place, speaker in enumerate(self.query.speakers):
            named[self.rows["speaker"] == speaker] = 0.5 if place else 1
        for posting in name_postings:
            named[posting[self.is_memory[posting]]] = 1
        return named

    def _match_dates(self) -> tuple[np.ndarray, np.ndarray]:
        """Whether a row was said in or near a period that the query names; and whether it speaks of one."""
        rows = self.rows
        said_then, about_then = np.zeros(len(rows)), np.zeros(len(rows))
        for period in self.query.periods:
            said = np.floor(rows["said"])
            first, last = _place_period(period, said)
            late, early = np.maximum(said - last, 0), np.maximum(first - said, 0)
            share = 1 if period.any_year or period.last < self.query.today else UNFINISHED_PERIOD_SHARE
            said_then = np.maximum(said_then, share * np.exp(-late / TOLD_WITHIN_DAYS - early / ANNOUNCED_WITHIN_DAYS))

            dated = np.flatnonzero(rows["first_day"])
            starts, ends = rows["first_day"][dated], rows["last_day"][dated]
            first, last = _place_period(period, starts)
            overlap = np.maximum(np.minimum(last, ends) - np.maximum(first, starts) + 1, 0) / (ends - starts + 1)
            about_then[dated] = np.maximum(about_then[dated], np.sqrt(overlap))
        return said_then, about_then

    def estimate(self) -> np.ndarray:
        """A rough score, good enough to choose which rows deserve a closer look."""
        return 2 * self.meaning + self.keywords + 0.4 * self.speaker + self.said_then + 0.4 * self.about_then

    def step(self, positions: np.ndarray, direction: str) -> np.ndarray:
        """The neighbour "before" or "after" each row, or the row itself where it has none."""
        return positions + self.rows[direction][positions]

    def describe(self, at: np.ndarray) -> dict[str, np.ndarray]:
        traits = self.rows["traits"][at]
        tells_time = traits & Trait.TELLS_TIME > 0
        names_something = traits & Trait.NAMES_SOMETHING > 0
        age = np.maximum(self.query.today.toordinal() - np.floor(self.rows["said"][at]), 0)
        return {
            "meaning": self.meaning[at],
            "keywords": self.keywords[at],
            "coverage": self.coverage[at],
            **self._describe_surroundings(at),
            "speaker": self.speaker[at],
            "said_then": self.said_then[at],
            "about_then": self.about_then[at],
            "tells_when": tells_time & self.query.asks_when,
            "tells_name": names_something & self.query.asks_name,
            "tells_time": tells_time,
            "names_something": names_something,
            "first_person": traits & Trait.FIRST_PERSON > 0,
            "asks": traits & Trait.ENDS_ASKING > 0,
            "length": np.log1p(np.minimum(self.rows["length"][at], FULL_LENGTH)) / np.log1p(FULL_LENGTH),
            "recency": 0.5 ** (age / RECENCY_HALF_LIFE_DAYS),
            "restated": self._find_restated(at),
        }

    def _describe_surroundings(self, at: np.ndarray) -> dict[str, np.ndarray]:
        """A turn often leaves its topic unsaid, because the turns around it have said it."""
        before, after = self.step(at, "before"), self.step(at, "after")
        earlier, later = self.step(before, "before"), self.step(after, "after")
        window = np.stack([at, before, earlier, after, later])
        distinct = np.stack([at == at, before != at, earlier != before, after != at, later != after])
        counts = self.counts[:, window] * distinct
        answers = (before != at) & (self.rows["traits"][before] & Trait.ASKS > 0)
        return {
            "nearby_meaning": self.meaning[window].max(axis=0),
            "nearby_keywords": _share_of_best(self.term_shares @ _saturate(counts.sum(axis=1))),
            "lead_up_coverage": self.term_shares @ counts[:, :3].any(axis=1),
            "question_meaning": answers * self.meaning[before],
            "session_keywords": self.thread_keywords[self.rows["thread"][at]],
            # News is told first.
            "opens_session": earlier == before,
        }

    def _find_restated(self, at: np.ndarray) -> np.ndarray:
        """Memories whose keywords a later one repeats, as "is not allowed" does those of "is allowed"."""
        places = np.flatnonzero(self.is_memory[at] & (self.rows["length"][at] > 0))
        rows = self.rows[at[places]]
        order = np.lexsort([rows["sequence"], rows["said"], rows["wording"]])
        restated = np.zeros(len(at), bool)
        restated[places[order[:-1]]] = np.diff(rows["wording"][order]) == 0
        return restated


def _place_period(period: Period, days: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The period's first and last day. One without a year is moved to the year that is nearest to each of `days`."""
    first, last = period.first.toordinal(), period.last.toordinal()
    shift = np.rint(np.rint((days - first) / DAYS_A_YEAR) * DAYS_A_YEAR) * period.any_year
    return first + shift, last + shift
