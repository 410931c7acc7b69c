"""What the postings say of every indexed passage: its share of a query's keywords, its speaker and its dates."""

from datetime import date

import numpy as np

from memory.lib.prepared_sql import fetch, write_array
from memory.models import LargeScope
from memory.recall.query import Query
from memory.recall.ranking import MEMORY_WEIGHTS
from memory.recall.signals import ANNOUNCED_WITHIN_DAYS, TOLD_WITHIN_DAYS, place_period, rarity, weigh_days

# A keyword's key is its hash. `shirube_list_postings` adds these to a speaker's hash and to the ordinals of days.
SPEAKER, SAID_ON, ABOUT = 2**32, 2 * 2**32, 3 * 2**32
# How far back a date without a year is looked for.
YEARS = 10
MOST_DAYS = 1000
# The weight of a day that is three of its fading times away from the period.
LEAST_DAY_WEIGHT = 0.05

# An array's binary form has a header of 20 bytes, and then a length before each number.
_READ_POSTINGS = """
    SELECT wanted, found FROM unnest(%(keys)s::bigint[]) wanted, LATERAL (
        SELECT string_agg(substring(array_send(numbers) FROM 21), '') AS found
        FROM memory_posting WHERE scope_id = %(scope)s AND key = wanted
    ) postings WHERE found IS NOT NULL
"""
_NONE = np.zeros(0, np.int32)


class Clues:
    """Passages are known by their numbers."""

    def __init__(self, scope: LargeScope, query: Query) -> None:
        weights = _weigh_keys(query)
        keys = {*query.wanted_terms, *(key for signal in weights for key in signal)}
        rows = fetch(_READ_POSTINGS, scope=scope.id, keys=write_array(keys)) if keys else []
        postings = {key: np.frombuffer(packed, ">i4")[1::2].astype(np.int32) for key, packed in rows}
        # The worker may have numbered more since the scope was read. The last place stands for those of no clue.
        size = max([scope.last_number, *(numbers.max() for numbers in postings.values())]) + 2

        # For each of the query's terms, those that hold it or a word of its family.
        self._holders = [
            _unite([postings[key] for key in (term, *relatives) if key in postings])
            for term, relatives in zip(query.terms, query.relatives, strict=True)
        ]
        rarities = [rarity(len(holders), max(scope.passages - scope.asides, len(holders))) for holders in self._holders]
        self._coverage = np.zeros(size, np.float32)
        for holders, share in zip(self._holders, rarities, strict=True):
            self._coverage[holders] += np.float32(share / sum(rarities))
        self._best_coverage = max(self._coverage.max(), 1e-9)

        self._others = np.zeros(size, np.float32)
        for signal in weights:
            if held := sorted(signal.keys() & postings.keys(), key=signal.__getitem__):
                strongest = np.zeros(size, np.float32)
                for key in held:
                    strongest[postings[key]] = signal[key]
                self._others += strongest

    def measure(self, numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each passage's coverage, and about what all but its meaning adds to its log-odds."""
        coverage = self._coverage.take(numbers, mode="clip")
        linear = MEMORY_WEIGHTS["coverage"] + MEMORY_WEIGHTS["keywords"] / self._best_coverage
        by_keywords = coverage * (linear + MEMORY_WEIGHTS["full_coverage"] * coverage)
        return coverage, by_keywords + self._others.take(numbers, mode="clip")

    def count_holders(self, *, without: list[int]) -> list[int]:
        left_out = np.zeros(len(self._coverage), bool)
        left_out.put(without, True, mode="clip")
        return [len(holders) - int(left_out[holders].sum()) for holders in self._holders]

    def find_best(self, count: int) -> np.ndarray:
        """Of those that are alike, the newest."""
        numbers = np.flatnonzero((self._coverage > 0) | (self._others > 0))
        if len(numbers) <= count:
            return numbers
        _, odds = self.measure(numbers)
        return numbers[np.argpartition(odds + numbers * 1e-12, -count)[-count:]]


def _unite(postings: list[np.ndarray]) -> np.ndarray:
    if len(postings) < 2:
        return postings[0] if postings else _NONE
    numbers = np.sort(np.concatenate(postings))
    return numbers[np.diff(numbers, prepend=0) > 0]


def _weigh_keys(query: Query) -> list[dict[int, float]]:
    """For each signal but the keywords, what its keys add to the log-odds."""
    weight = MEMORY_WEIGHTS["speaker"]
    speakers = {SPEAKER + speaker: weight / 2 if place else weight for place, speaker in enumerate(query.speakers)}
    said_on: dict[int, float] = {}
    about: dict[int, float] = {}
    today = query.now.date()
    for period in query.periods:
        days = _list_recent_days(today) if period.any_year else _list_days(period.first, period.last)
        closeness = weigh_days(period, days, today=today)
        near = np.flatnonzero(closeness >= LEAST_DAY_WEIGHT)[-MOST_DAYS:]
        for day, share in zip(days[near].tolist(), closeness[near].tolist(), strict=True):
            said_on[SAID_ON + day] = max(said_on.get(SAID_ON + day, 0), share * MEMORY_WEIGHTS["said_then"])
        first, last = place_period(period, days)
        within = days[(first <= days) & (days <= last)][-MOST_DAYS:]
        about |= dict.fromkeys((ABOUT + within).tolist(), MEMORY_WEIGHTS["about_then"])
    return [speakers | dict.fromkeys(query.name_terms, weight), said_on, about]


def _list_days(first: date, last: date) -> np.ndarray:
    return np.arange(first.toordinal() - 3 * ANNOUNCED_WITHIN_DAYS, last.toordinal() + 3 * TOLD_WITHIN_DAYS + 1)


def _list_recent_days(today: date) -> np.ndarray:
    return today.toordinal() + np.arange(-366 * YEARS, 366)
