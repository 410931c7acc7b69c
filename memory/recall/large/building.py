"""Keeps a large shared scope's index up to date, a page at a time, in the embed stage's own transactions."""

import random
from collections.abc import Sequence
from itertools import accumulate
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import connection
from django.db.models import F, Q

from memory.jobs.queue import enqueue
from memory.models import IndexedVector, Job, LargeScope, Passage, Subject, Tenant
from memory.models.large_scope import INDEXED_DIMENSIONS, SHARDS
from memory.recall.pieces import Trait
from memory.recall.reembedding import EMBED

# A page holds the shared scope's lock for under a second. A vector costs far more to index than keywords do.
PAGE_PASSAGES = 2000
PAGE_VECTORS = 200

_PAGE = "subject_id = %(subject)s AND revision > %(after)s AND revision <= %(upto)s"
# The numbers are looked up in an object. A join would be quadratic while the planner takes a new tenant for one row.
_ADD_KEYS = f"""
    WITH fresh AS (
        SELECT id, %(last_number)s + row_number() OVER (ORDER BY revision, sequence, start) AS number
        FROM memory_passage WHERE {_PAGE} AND number IS NULL
    ), added AS (
        UPDATE memory_passage SET number = ((SELECT jsonb_object_agg(id, number) FROM fresh) ->> id::text)::int
        WHERE {_PAGE} AND number IS NULL
        RETURNING tenant_id, number, message_id, terms, speaker, traits, said_at, first_day
    ), posted AS (
        INSERT INTO memory_posting AS posting (id, tenant_id, scope_id, key, block, numbers)
        SELECT gen_random_uuid(), tenant_id, %(scope)s, key, block, array_agg(number)
        FROM added, shirube_list_postings(number, terms, speaker, said_at, first_day) GROUP BY tenant_id, key, block
        ON CONFLICT (tenant_id, scope_id, key, block) DO UPDATE SET numbers = posting.numbers || excluded.numbers
    )
    UPDATE memory_largescope SET (revision, last_number, passages, message_passages, asides, keywords) = (
        SELECT %(upto)s, last_number + count(*), passages + count(*), message_passages + count(message_id),
               asides + count(*) FILTER (WHERE traits & {Trait.ASIDE.value} > 0),
               keywords + coalesce(sum(length(terms) / 4), 0)
        FROM added
    ) WHERE id = %(scope)s
"""
_ADD_VECTORS = f"""
    INSERT INTO memory_indexedvector (id, tenant_id, passage_id, number, shard, model, vector)
    SELECT gen_random_uuid(), tenant_id, id, number, %(shard)s, slot.model, (
        SELECT l2_normalize(sum(subvector(slot.vector || %(padding)s::halfvec, part, {INDEXED_DIMENSIONS})))
        FROM generate_series(1, vector_dims(slot.vector), {INDEXED_DIMENSIONS}) part
    )
    FROM memory_passage passage, LATERAL (VALUES (model, vector), (next_model, next_vector)) slot (model, vector)
    WHERE {_PAGE} AND slot.vector IS NOT NULL
    ON CONFLICT (tenant_id, passage_id, model) DO NOTHING
"""
_SIZE_SHARDS = "SELECT pg_relation_size('nearest_in_shard_' || shard) FROM generate_series(0, %s) shard ORDER BY shard"


def is_worth_keeping(scope: LargeScope) -> bool:
    """Down to half the size at which it is made, so that a scope near that size is not indexed over and over."""
    return 2 * scope.passages >= settings.SHIRUBE_LARGE_SCOPE_PASSAGES


def request_indexing(shared: Subject) -> None:
    """An empty job, in which the worker does the next page. A dead one is left for the administrator to retry."""
    jobs = Job.objects.filter(subject=shared, stage=EMBED, source_ids=[])
    if not jobs.filter(status__in=[Job.Status.QUEUED, Job.Status.RUNNING, Job.Status.DEAD]).exists():
        enqueue(shared, [], stages=[EMBED], priority=Job.Priority.BULK)


def keep_index(tenant: Tenant, shared: Subject, source_ids: Sequence[UUID]) -> None:
    """Make, extend or drop the index. Call it with the shared scope locked, once these sources' vectors are stored."""
    scope = LargeScope.objects.filter(subject=shared).first()
    if scope is None:
        least = settings.SHIRUBE_LARGE_SCOPE_PASSAGES
        if Passage.objects.filter(subject=shared).values("revision")[:least].count() < least:
            return
        scope = LargeScope.objects.create(subject=shared, shard=choose_shard())
    if tenant.next_embedding_model:
        passages = Passage.objects.filter(Q(message__in=source_ids) | Q(memory__in=source_ids))
        in_a_slot = Q(model=F("passage__model")) | Q(model=F("passage__next_model"))
        IndexedVector.objects.filter(passage__in=passages).exclude(in_a_slot).delete()
    index_passages(scope, upto=_find_end_of_page(scope, shared))
    if scope.revision < shared.revision:
        request_indexing(shared)
        return
    shared.is_large = is_worth_keeping(scope)
    shared.save(update_fields=["is_large"])
    if not shared.is_large:
        scope.delete()
        IndexedVector.objects.all().delete()
        Passage.objects.filter(number__isnull=False).update(number=None)


def index_passages(scope: LargeScope, *, upto: int) -> None:
    """Those that were written or embedded after the scope's revision, and up to this one."""
    page: dict[str, Any] = {"scope": scope.id, "subject": scope.subject_id, "after": scope.revision, "upto": upto}
    with connection.cursor() as cursor:
        cursor.execute(_ADD_KEYS, page | {"last_number": scope.last_number})
        cursor.execute(_ADD_VECTORS, page | {"shard": scope.shard, "padding": str([0] * INDEXED_DIMENSIONS)})
    scope.refresh_from_db()


def _find_end_of_page(scope: LargeScope, shared: Subject) -> int:
    """A page is of whole revisions, and of one more than it takes to fill it, so that it gains on a busy worker."""
    waiting = Passage.objects.filter(subject=shared, revision__gt=scope.revision).order_by("revision")
    rows = list(waiting.values_list("revision", "model")[: PAGE_PASSAGES + 1])
    vectors = accumulate(bool(model) for _, model in rows)
    for count, ((revision, _), embedded) in enumerate(zip(rows, vectors, strict=True), 1):
        if count > PAGE_PASSAGES or embedded > PAGE_VECTORS:
            later = waiting.filter(revision__gt=revision).values_list("revision", flat=True).first()
            return later or shared.revision
    return shared.revision


def choose_shard() -> int:
    """The smallest. Other tenants' rows are hidden, but the size of a file is not."""
    with connection.cursor() as cursor:
        cursor.execute(_SIZE_SHARDS, [SHARDS - 1])
        sizes = cursor.fetchall()
    return random.choice([shard for shard, size in enumerate(sizes) if size == min(sizes)])
