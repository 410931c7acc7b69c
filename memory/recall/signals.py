"""The evidence that a passage answers a query: one array for each named signal, most of them between 0 and 1."""

from datetime import date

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
TOLD_WITHIN_DAYS = 7


def _rarity(holders: np.ndarray, total: int) -> np.ndarray:
    return np.log1p((total + UNSEEN_ROWS - holders + 0.5) / (holders + 0.5))


def _saturate(counts: np.ndarray, relative_length: np.ndarray | float) -> np.ndarray:
    return counts * (K1 + 1) / (counts + K1 * (1 - B + B * relative_length))


def _share_of_best(scores: np.ndarray) -> np.ndarray:
    return scores / max(scores.max(initial=0), 1e-9)


class Evidence:
    """Measures every row cheaply, once; `describe` then looks closely at some of them."""

    def __init__(self, query: Query, matches: Matches) -> None:
        self.query = query
        self.rows = rows = matches.rows
        self.is_memory = rows["thread"] == NO_THREAD
        self._match_keywords(matches.postings)
        self.meaning = np.where(rows["embedded"], matches.cosines, COSINE_OF_FULL_MATCH * self.coverage)
        self.speaker = rows["speaker"] == query.speakers[0] if query.speakers else np.zeros(len(rows), bool)
        self.said_then, self.about_then = self._match_dates()

    def _match_keywords(self, postings: list[np.ndarray]) -> None:
        """BM25, and the share of the query's weight that a row holds, which can be compared between queries."""
        size = len(self.rows)
        mean_length = max(self.rows["length"].mean(), 1)
        self.counts = np.zeros((len(postings), size), np.uint8)
        self.weights = np.zeros(len(postings))
        self.thread_keywords = np.zeros(self.rows["thread"].max() + 2)
        scores, held = np.zeros(size), np.zeros(size)
        for term, posting in enumerate(postings):
            is_name = term >= len(self.query.terms)
            holders, counts = np.unique(posting[self.is_memory[posting]] if is_name else posting, return_counts=True)
            weight = _rarity(np.array(len(holders)), size)
            scores[holders] += weight * _saturate(counts, self.rows["length"][holders] / mean_length)
            if is_name:
                continue
            held[holders] += weight
            self.counts[term, holders] = np.minimum(counts, 255)
            self.weights[term] = weight
            threads, counts = np.unique(self.rows["thread"][holders], return_counts=True)
            self.thread_keywords[threads] += _rarity(np.array(len(threads)), len(self.thread_keywords)) * _saturate(
                counts, 1
            )
        self.thread_keywords[NO_THREAD] = 0
        self.weights /= (total := max(self.weights.sum(), 1e-9))
        self.keywords = _share_of_best(scores)
        self.coverage = held / total

    def _match_dates(self) -> tuple[np.ndarray, np.ndarray]:
        """Whether a row was said in a period that the query names, or soon after; and whether it speaks of one."""
        said_then, about_then = np.zeros(len(self.rows)), np.zeros(len(self.rows))
        for period in self.query.periods:
            said = np.floor(self.rows["said"])
            first, last = _place_period(period, said)
            fading = np.exp(-np.maximum(said - last, 0) / TOLD_WITHIN_DAYS - np.maximum(first - said, 0) / 2)
            said_then = np.maximum(said_then, fading)
            first, last = _place_period(period, self.rows["first_day"])
            overlap = np.minimum(last, self.rows["last_day"]) - np.maximum(first, self.rows["first_day"]) + 1
            share = np.maximum(overlap, 0) / (self.rows["last_day"] - self.rows["first_day"] + 1)
            about_then = np.maximum(about_then, np.sqrt(share) * (self.rows["first_day"] > 0))
        return said_then, about_then

    def estimate(self) -> np.ndarray:
        """A rough score, good enough to choose which rows deserve a closer look."""
        return 2 * self.meaning + self.keywords + 0.3 * self.speaker + 0.6 * self.said_then

    def step(self, positions: np.ndarray, direction: str) -> np.ndarray:
        """The neighbour "before" or "after" each row, or the row itself where it has none."""
        return positions + self.rows[direction][positions]

    def describe(self, at: np.ndarray) -> dict[str, np.ndarray]:
        rows = self.rows
        traits = rows["traits"][at]
        tells_time = traits & Trait.TELLS_TIME > 0
        age = np.maximum(date.toordinal(self.query.today) + 1 - rows["said"][at], 0)
        return {
            "meaning": self.meaning[at],
            "keywords": self.keywords[at],
            "coverage": self.coverage[at],
            **self._describe_surroundings(at),
            "speaker": self.speaker[at],
            "said_then": self.said_then[at],
            "about_then": self.about_then[at],
            "tells_time": tells_time,
            "tells_when": tells_time & self.query.asks_when,
            "length": np.log1p(np.minimum(rows["length"][at], 40)) / np.log1p(40),
            "asks": traits & Trait.ENDS_ASKING > 0,
            "first_person": traits & Trait.FIRST_PERSON > 0,
            "second_person": traits & Trait.SECOND_PERSON > 0,
            "names_something": traits & Trait.NAMES_SOMETHING > 0,
            "recency": 0.5 ** (age / RECENCY_HALF_LIFE_DAYS),
        }

    def _describe_surroundings(self, at: np.ndarray) -> dict[str, np.ndarray]:
        """A turn often leaves its topic unsaid, because the turns around it have said it."""
        before, after = self.step(at, "before"), self.step(at, "after")
        earlier, later = self.step(before, "before"), self.step(after, "after")
        window = np.stack([at, before, after, earlier, later])
        distinct = np.stack([at == at, before != at, after != at, earlier != before, later != after])
        counts = (self.counts[:, window] * distinct).sum(axis=1)
        answers = (before != at) & (self.rows["traits"][before] & Trait.ASKS > 0)
        thread_meaning = np.zeros(len(self.thread_keywords))
        np.maximum.at(thread_meaning, self.rows["thread"][at], self.meaning[at])
        return {
            "nearby_keywords": _share_of_best(self.weights @ _saturate(counts, 1)),
            "nearby_meaning": self.meaning[window].max(axis=0),
            "question_keywords": answers * self.keywords[before],
            "question_meaning": answers * self.meaning[before],
            "reply_meaning": self.meaning[after],
            "session_keywords": _share_of_best(self.thread_keywords)[self.rows["thread"][at]],
            "session_meaning": thread_meaning[self.rows["thread"][at]],
        }


def _place_period(period: Period, days: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The period's first and last day. One without a year is moved to the year that is nearest to each of `days`."""
    first, last = period.first.toordinal(), period.last.toordinal()
    shift = np.rint(np.rint((days - first) / DAYS_A_YEAR) * DAYS_A_YEAR) * period.any_year
    return first + shift, last + shift
