"""The queries that find and read a large scope's passages for one search."""

from collections.abc import Collection
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np
from django.db.models import Case, F, OuterRef, Q, Subquery, When
from django.db.models.functions import Coalesce
from pgvector import HalfVector
from pgvector.django import MaxInnerProduct

from memory.lib.prepared_sql import fetch, write_array
from memory.models import LargeScope, Passage
from memory.models.large_scope import INDEXED_DIMENSIONS
from memory.recall.index import Entry
from memory.recall.sources import Filters, select_passing
from memory.recall.vectors import write_vector

# Each lasts for the transaction. Without a sort, HNSW is the only plan, whatever the planner believes of the table.
_PREPARE_SCAN = """
    SELECT set_config('hnsw.ef_search', least(greatest(%(count)s::int, 100), 1000)::text, true),
           set_config('hnsw.iterative_scan', 'relaxed_order', true), set_config('hnsw.scan_mem_multiplier', '4', true),
           set_config('enable_sort', 'off', true)
"""
_FIND_NEAREST = """
    SELECT set_config('enable_sort', NULL, true), ARRAY(
        SELECT number FROM memory_indexedvector WHERE shard = {shard} AND model = %(model)s
        ORDER BY vector <#> %(vector)s::halfvec LIMIT %(count)s
    )
"""
_COLUMNS = """
    id, coalesce(message_id, memory_id), thread, said_at, sequence, start, "end", terms, speaker, traits, first_day,
    last_day, -CASE WHEN model = %(model)s THEN vector <#> %(vector)s::halfvec
                    WHEN next_model = %(model)s THEN next_vector <#> %(vector)s::halfvec END AS cosine, number
"""
# While the planner takes a new tenant for one row, any index on the tenant seems as good as the right one. So these
# lookups ask for a range in order, which only the right one gives.
_READ_BEST = f"""
    SELECT passage.*
    FROM unnest(%(numbers)s::int[], %(guesses)s::real[], %(bonuses)s::real[]) pool (wanted, guess, bonus),
        LATERAL (
            SELECT {_COLUMNS} FROM memory_passage WHERE number BETWEEN wanted AND wanted ORDER BY number LIMIT 1
        ) passage
    ORDER BY coalesce(cosine, guess) + bonus DESC, number DESC LIMIT %(count)s
"""
_READ_UNINDEXED = f"""
    SELECT {_COLUMNS} FROM memory_passage WHERE subject_id = %(subject)s AND revision > %(revision)s
    ORDER BY revision DESC LIMIT %(count)s
"""
_READ_OF_MESSAGES = f"""
    SELECT passage.* FROM unnest(%(ids)s::uuid[]) wanted,
        LATERAL (
            SELECT {_COLUMNS} FROM memory_passage WHERE message_id BETWEEN wanted AND wanted ORDER BY message_id
        ) passage
"""


class Found(NamedTuple):
    # Its vector is its cosine with the query, in one dimension. The database has the whole one, and measures that.
    entry: Entry
    # None until it is indexed.
    number: int | None


class Passages:
    def __init__(self, scope: LargeScope, model: str, vector: np.ndarray | None) -> None:
        self._scope, self._model, self._vector = scope, model, vector
        self._measured = {"model": model, "vector": None if vector is None else write_vector(vector)}

    def find_nearest(self, count: int) -> list[int]:
        if self._vector is None:
            return []
        vector = self._measured["vector"]
        if len(self._vector) != INDEXED_DIMENSIONS:
            padded = np.pad(self._vector, (0, -len(self._vector) % INDEXED_DIMENSIONS))
            vector = write_vector(padded.reshape(-1, INDEXED_DIMENSIONS).sum(axis=0))
        fetch(_PREPARE_SCAN, count=count)
        return fetch(_FIND_NEAREST.format(shard=self._scope.shard), model=self._model, vector=vector, count=count)[0][1]

    def keep_passing(self, numbers: Collection[int], filters: Filters) -> set[Any]:
        kinds = filters.allowed_kinds()
        sources: list[Any] = [Subquery(select_passing(kind, Q(id=OuterRef(kind)), filters)) for kind in kinds]
        among = Passage.objects.filter(number__in=numbers).alias(source=Coalesce(*sources, None))
        return set(among.filter(source__isnull=False).values_list("number", flat=True))

    def scan_passing(self, filters: Filters, count: int) -> set[int]:
        """Of each kind, the nearest that pass, found without the index. Its time grows with the scope."""
        order: list[Any] = ["-number"]
        if self._vector is not None:
            slot = Case(When(model=self._model, then=F("vector")), When(next_model=self._model, then=F("next_vector")))
            order.insert(0, MaxInnerProduct(slot, HalfVector(self._vector)))
        ordered = Passage.objects.filter(number__isnull=False).order_by(*order)
        numbers: set[Any] = set()
        for kind in filters.allowed_kinds():
            sources = select_passing(kind, Q(subject=self._scope.subject_id), filters)
            numbers.update(ordered.filter(**{f"{kind}__in": sources}).values_list("number", flat=True)[:count])
        return numbers

    def read_best(self, numbers: np.ndarray, guesses: np.ndarray, bonuses: np.ndarray, *, count: int) -> list[Found]:
        """By their cosine, or the guess where there is none, plus the bonus."""
        pool = {
            "numbers": numbers,
            "guesses": guesses.astype(float).round(3),
            "bonuses": bonuses.astype(float).round(3),
        }
        return self._read(_READ_BEST, count=count, **{name: write_array(each.tolist()) for name, each in pool.items()})

    def read_unindexed(self, count: int) -> list[Found]:
        """The latest of those that were written or embedded after the index's revision."""
        return self._read(_READ_UNINDEXED, subject=self._scope.subject_id, revision=self._scope.revision, count=count)

    def read_of_messages(self, message_ids: Collection[UUID]) -> list[Found]:
        return self._read(_READ_OF_MESSAGES, ids=write_array(message_ids)) if message_ids else []

    def _read(self, sql: str, **parameters: Any) -> list[Found]:
        return [
            Found(Entry._make([*fields, None if cosine is None else np.array([cosine])]), number)
            for *fields, cosine, number in fetch(sql, **self._measured, **parameters)
        ]
