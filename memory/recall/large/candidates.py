"""Chooses the few passages of a large scope that are worth ranking for a query."""

from dataclasses import dataclass
from uuid import UUID

import numpy as np
from django.conf import settings
from django.utils.functional import cached_property

from memory.lib.prepared_sql import Columns, fetch, write_array
from memory.models import LargeScope, Subject
from memory.models.large_scope import INDEXED_DIMENSIONS
from memory.recall.index import Index, Matches
from memory.recall.large.building import is_worth_keeping, request_indexing
from memory.recall.large.clues import SPEAKER, Clues
from memory.recall.large.passages import Found, Passages
from memory.recall.large.threads import find_stretches
from memory.recall.pieces import TERM_TYPE, Trait, hash_words
from memory.recall.query import Query
from memory.recall.ranking import MEMORY_WEIGHTS
from memory.recall.signals import COSINE_OF_FULL_MATCH, Rest
from memory.recall.sources import Filters

# How many are measured for being nearest to the query, and how many for their clues.
NEAREST, BY_CLUES = 150, 300
# How many more passages are ranked than there are sources to find.
SPARE = 20
# The search is made again with this many times as many if a filter, or a few long texts, leave too few sources.
WIDER = 8
# A vector that was folded to fit the index is a rougher guide.
WIDER_IF_FOLDED = 3
# Many passages share a date, and only their meaning tells them apart.
WIDER_IF_DATED = 4
# How many of the passages that the worker has yet to index are looked at.
MOST_UNINDEXED = 1000

_SCOPE = Columns(LargeScope, "scope")
_OPEN = f"""
    SELECT {_SCOPE}, ARRAY(
        SELECT word FROM unnest(%(words)s::bigint[]) word,
            LATERAL (SELECT FROM memory_posting WHERE scope_id = scope.id AND key = word + {SPEAKER} LIMIT 1) posting
    ) FROM memory_largescope scope WHERE subject_id = %(subject)s
"""


@dataclass(frozen=True)
class Candidates:
    matches: Matches
    rest: Rest
    source_ids: set[UUID]
    # Messages that are here only as neighbours, and must not be ranked.
    margins: set[UUID]
    # Whether the worker is so far behind that some new passages were not looked at.
    lagging: bool


def open_large_scope(shared: Subject, text: str) -> tuple[LargeScope | None, frozenset[int]]:
    """The scope's index if it is to be used, and those of its speakers whom the text names."""
    if shared.is_large:
        for row in fetch(_OPEN, subject=shared.id, words=write_array(set(hash_words(text)))):
            if is_worth_keeping(scope := _SCOPE.build(row)):
                return scope, frozenset(row[-1])
    return None, frozenset()


def note_size(subject: Subject, passages: int) -> None:
    """For a read that scores a whole scope. One that was large before an upgrade has no write to start its index."""
    if subject.is_shared and passages >= settings.SHIRUBE_LARGE_SCOPE_PASSAGES:
        request_indexing(subject)


@dataclass
class LargeSearch:
    shared: Subject
    scope: LargeScope
    query: Query
    model: str
    vector: np.ndarray | None
    baseline: float

    @cached_property
    def _clues(self) -> Clues:
        return Clues(self.scope, self.query)

    @cached_property
    def _passages(self) -> Passages:
        return Passages(self.scope, self.model, self.vector)

    def find_candidates(self, limit: int, filters: Filters, *, check: bool) -> Candidates:
        """Enough to find the best `limit` sources among. With `check`, only such as pass the filters and are unexpired.

        Neighbours and the newest passages are never checked.
        """
        of_messages = self.scope.message_passages
        held = {
            kind for kind, count in (("message", of_messages), ("memory", self.scope.passages - of_messages)) if count
        }
        kinds = filters.allowed_kinds()
        best = self._find_best(limit, filters, check=check or not held <= kinds) if held & kinds else []
        unindexed = self._passages.read_unindexed(MOST_UNINDEXED) if self.scope.revision < self.shared.revision else []
        found = [*best, *unindexed]
        stretches = find_stretches({entry.source_id for entry, _ in found if entry.thread and "message" in kinds})
        found = [each for each in found if not each.entry.thread] + [
            Found(entry._replace(thread=stretches.threads[entry.source_id]), number)
            for entry, number in self._passages.read_of_messages(stretches.threads)
        ]
        found = list({each.entry.id: each for each in found}.values())
        index = Index()
        index.add([entry for entry, _ in found])
        return Candidates(
            matches=index.match(self.query.wanted_terms, None if self.vector is None else np.ones(1, np.float32)),
            rest=self._count_rest(found),
            source_ids={entry.source_id for entry, _ in found},
            margins=stretches.margins,
            lagging=len(unindexed) == MOST_UNINDEXED,
        )

    def _find_best(self, limit: int, filters: Filters, *, check: bool) -> list[Found]:
        count = limit + SPARE
        is_folded = self.vector is not None and len(self.vector) > INDEXED_DIMENSIONS
        by_meaning = max(NEAREST, count) * (WIDER_IF_FOLDED if is_folded else 1)
        by_clues = max(BY_CLUES, count) * (WIDER_IF_DATED if self.query.periods else 1)
        for times in (1, WIDER):
            nearest = self._passages.find_nearest(times * by_meaning)
            pool = {*nearest, *self._clues.find_best(times * by_clues).tolist()}
            if check:
                pool = self._passages.keep_passing(pool, filters)
                if len(pool.intersection(nearest or pool)) < count:
                    if times < WIDER:
                        continue
                    pool |= self._passages.scan_passing(filters, WIDER * max(NEAREST, count))
            best = self._read_best(np.array(list(pool), int), times * count)
            if len({entry.source_id for entry, _ in best}) >= limit:
                break
        return best

    def _read_best(self, numbers: np.ndarray, count: int) -> list[Found]:
        coverage, odds = self._clues.measure(numbers)
        scale = 1 - self.baseline
        guesses = self.baseline + scale * COSINE_OF_FULL_MATCH * coverage
        return self._passages.read_best(numbers, guesses, scale * odds / MEMORY_WEIGHTS["meaning"], count=count)

    def _count_rest(self, found: list[Found]) -> Rest:
        counted = {number: entry for entry, number in found if number and not entry.traits & Trait.ASIDE.value}
        keywords = sum(len(entry.terms) for entry in counted.values()) // TERM_TYPE.itemsize
        return Rest(
            rows=max(self.scope.passages - self.scope.asides - len(counted), 0),
            keywords=max(self.scope.keywords - keywords, 0),
            holders=self._clues.count_holders(without=list(counted)),
        )
