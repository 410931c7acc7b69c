"""Which passages compete in a search: all of those in the cached indexes, and a large shared scope's candidates."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from uuid import UUID

import numpy as np
from django.db.models import Q

from memory.models import Subject
from memory.recall.cache import INDEXES, CachedIndex
from memory.recall.embedders import baseline_of
from memory.recall.index import Matches
from memory.recall.large.candidates import Candidates, LargeSearch, note_size, open_large_scope
from memory.recall.query import Query
from memory.recall.ranking import choose_rows
from memory.recall.signals import Evidence
from memory.recall.sources import Filters, find_passing


@dataclass(frozen=True)
class Matching:
    query: Query
    baseline: float
    cached: list[Matches]
    large: LargeSearch | None


class OpenIndexes:
    """The subjects' indexes, brought up to date. Make it in the tenant scope in which the subjects were read."""

    def __init__(self, subjects: Sequence[Subject], model: str, text: str) -> None:
        self._model = model
        self._cached: list[CachedIndex] = []
        self._large = None
        # Of a large scope's speakers, only those whom the text names.
        self.speakers: frozenset[int] = frozenset()
        for subject in subjects:
            scope, speakers = open_large_scope(subject, text)
            if scope:
                self._large = subject, scope
                INDEXES.forget(subject)
            else:
                self._cached.append(cached := INDEXES.get_current(subject, model))
                speakers = cached.index.speakers
                note_size(subject, len(cached.index))
            self.speakers |= speakers

    def match(self, query: Query, vector: np.ndarray | None) -> Matching | None:
        matches = [cached.match(query.wanted_terms, vector) for cached in self._cached if len(cached.index)]
        if not (matches or self._large):
            return None
        baseline = 0 if vector is None else baseline_of(self._model)
        large = self._large and LargeSearch(*self._large, query, self._model, vector, baseline)
        return Matching(query, baseline, matches, large)


class Contest:
    """The rows that compete for `depth` places. It learns which have expired or fail a filter only when it must."""

    def __init__(self, matching: Matching, subjects: Sequence[Subject], filters: Filters, depth: int) -> None:
        self.depth = depth
        self._matching, self._subjects, self._filters = matching, subjects, filters
        self._large = matching.large if any(subject.is_shared for subject in subjects) else None
        self._is_filtered = bool(filters.as_memory_condition())
        self._candidates: Candidates | None = None
        self._failed: set[UUID] = set()
        self._passing: set[UUID] | None = None
        self.evidence = self._gather(check=self._is_filtered)

    @property
    def is_checked(self) -> bool:
        return self._passing is not None

    @property
    def is_pending(self) -> bool:
        """Whether a worker has yet to make some passages fully searchable."""
        if self._candidates and self._candidates.lagging:
            return True
        return self.evidence is not None and not self.evidence.rows["embedded"].all()

    def choose_rows(self) -> np.ndarray:
        assert self.evidence is not None
        without = self._failed | self._candidates.margins if self._candidates else self._failed
        return choose_rows(self.evidence, kinds=self._filters.allowed_kinds(), sources=self._passing, without=without)

    def rule_out(self, failed: set[UUID]) -> None:
        """Unless there is a filter, these have just expired, and are most likely the only ones."""
        if self._is_filtered or self._failed:
            if self._large and not self._is_filtered:
                self.evidence = self._gather(check=True)
            self._check()
        self._failed |= failed

    def deepen(self, times: int) -> None:
        self.depth *= times
        if self._large:
            self.evidence = self._gather(check=self._is_filtered or self.is_checked)
            if self.is_checked:
                self._check()

    def _check(self) -> None:
        among = Q(subject__in=[subject for subject in self._subjects if not (self._large and subject.is_shared)])
        if self._candidates:
            among |= Q(id__in=self._candidates.source_ids)
        self._passing = find_passing(among, self._filters)

    def _gather(self, *, check: bool) -> Evidence | None:
        matches, rest = self._matching.cached, None
        if self._large:
            self._candidates = self._large.find_candidates(self.depth, self._filters, check=check)
            matches, rest = [*matches, self._candidates.matches], self._candidates.rest
        if not (matches := [each for each in matches if len(each.rows)]):
            return None
        return Evidence(
            self._matching.query, reduce(Matches.join, matches), baseline=self._matching.baseline, rest=rest
        )
