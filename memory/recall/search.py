"""The search service: ranks a subject's own and shared sources, then reads the best from the database."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import reduce
from typing import Any
from uuid import UUID

import numpy as np
from django.db.models import Q, QuerySet
from django.utils import timezone

from memory.content import unexpired
from memory.models import Memory, Message, Subject, Tenant
from memory.recall.cache import INDEXES, Key
from memory.recall.embedders import EmbedderError, baseline_of
from memory.recall.index import Matches
from memory.recall.pieces import find_speakers
from memory.recall.query import Query, parse_query
from memory.recall.ranking import Ranked, choose_rows, credit_accesses, rank
from memory.recall.signals import Evidence
from memory.recall.topics import embed_topic
from memory.subjects import hash_user_id, readable_subjects
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope

logger = logging.getLogger("shirube.recall")

KINDS = ("memory", "message")
KEYWORDS_ONLY = "keywords_only"
# Some of the subject's text has no vector yet, and can be found only by its keywords.
EMBEDDING_PENDING = "embedding_pending"


@dataclass(frozen=True)
class Filters:
    """None lets everything through, and an empty list nothing. Messages count as episodic. Both times are included."""

    kinds: Sequence[str] | None = None
    types: Sequence[str] | None = None
    agent_id: str | None = None
    since: datetime | None = None
    until: datetime | None = None
    metadata: dict[str, Any] | None = None

    def allowed_kinds(self) -> set[str]:
        kinds = set(KINDS if self.kinds is None else self.kinds)
        if self.types is not None and Memory.Type.EPISODIC not in self.types:
            kinds.discard("message")
        return kinds

    def as_condition(self) -> Q:
        lookups = {
            "agent_id": self.agent_id,
            "created_at__gte": self.since,
            "created_at__lte": self.until,
            "metadata__contains": self.metadata,
        }
        return Q(**{lookup: value for lookup, value in lookups.items() if value is not None})


NO_FILTERS = Filters()


@dataclass(frozen=True)
class Hit:
    source: Message | Memory
    score: float
    # They add up to the log-odds of `score`.
    parts: dict[str, float]
    # Where the best piece is in the source's content.
    start: int
    end: int
    # Whether it is worth a place in a prompt.
    relevant: bool


@dataclass(frozen=True)
class Recall:
    hits: list[Hit]
    warnings: list[str]
    # The query's, so that whoever else needs it does not embed it again.
    vector: np.ndarray | None = None


def search(
    *,
    actor: Actor,
    user_id: str | None,
    query: str,
    limit: int = 10,
    filters: Filters = NO_FILTERS,
    min_score: float | None = None,
) -> Recall:
    """The best `limit` sources for a scrubbed query. It embeds the query, so call it outside any transaction."""
    actor.require("read")
    tenant, today = actor.tenant, timezone.now().date()
    keys: list[Key] = [(tenant.id, None)]
    if user_id is not None:
        keys.append((tenant.id, hash_user_id(tenant.id, user_id)))

    # What is embedded depends on who the speakers are. Guessing them from the cache lets one transaction do the rest.
    parsed = parse_query(query, speakers=INDEXES.guess_speakers(keys), today=today)
    guessed = True
    while True:
        vector = _try_embedding(tenant.embedding_model, parsed)
        with tenant_scope(tenant.id):
            subjects = readable_subjects(user_id)
            indexes = [INDEXES.get_current(subject, tenant.embedding_model) for subject in subjects]
            speakers = frozenset().union(*(cached.index.speakers for cached in indexes))
            if guessed and find_speakers(query, speakers) != parsed.speakers:
                parsed, guessed = parse_query(query, speakers=speakers, today=today), False
                continue
            warnings = [KEYWORDS_ONLY] if vector is None else []
            matches = [cached.match(parsed.wanted_terms, vector) for cached in indexes if len(cached.index)]
            if not matches or limit < 1:
                return Recall([], warnings, vector)
            baseline = 0 if vector is None else baseline_of(tenant.embedding_model)
            evidence = Evidence(parsed, reduce(Matches.join, matches), baseline=baseline)
            if vector is not None and not evidence.rows["embedded"].all():
                warnings.append(EMBEDDING_PENDING)
            return Recall(_find_hits(evidence, subjects, filters, limit, min_score or 0), warnings, vector)


def embed_query(tenant: Tenant, query: str) -> Recall:
    """A search's vector and warnings, without the search."""
    vector = _try_embedding(tenant.embedding_model, parse_query(query, speakers=(), today=timezone.now().date()))
    return Recall([], [KEYWORDS_ONLY] if vector is None else [], vector)


def _try_embedding(model: str, query: Query) -> np.ndarray | None:
    try:
        return embed_topic(model, query.topic)
    except EmbedderError as error:
        logger.warning("Searching by keywords only. %s", error)
        return None


def _find_hits(
    evidence: Evidence, subjects: list[Subject], filters: Filters, limit: int, min_score: float
) -> list[Hit]:
    kinds = filters.allowed_kinds()

    def find_best(sources: set[UUID] | None) -> list[Ranked]:
        ranked = rank(evidence, choose_rows(evidence, kinds=kinds, sources=sources), limit=limit)
        return [each for each in ranked if each.score >= min_score]

    best = find_best(None)
    hits = _read_hits(best, subjects, filters)
    if len(hits) < len(best):
        # Some have expired or fail a filter, which only the database knows. Ask it which would pass, and rank those.
        passing = (_select(kind, filters).filter(subject__in=subjects).values_list("id", flat=True) for kind in kinds)
        hits = _read_hits(find_best({source_id for ids in passing for source_id in ids}), subjects, filters)
    return hits


def _select(kind: str, filters: Filters) -> QuerySet[Message] | QuerySet[Memory]:
    condition = unexpired() & filters.as_condition()
    if kind == "message":
        return Message.objects.filter(condition).select_related("session")
    return Memory.objects.filter(condition if filters.types is None else condition & Q(type__in=filters.types))


def _read_hits(ranked: list[Ranked], subjects: list[Subject], filters: Filters) -> list[Hit]:
    readable = {subject.id for subject in subjects}
    sources: dict[UUID, Message | Memory] = {}
    for kind in KINDS:
        if ids := [each.source_id for each in ranked if each.is_memory == (kind == "memory")]:
            # The subject is checked here, because in the query it tempts the planner away from the primary key.
            rows = _select(kind, filters).filter(id__in=ids)
            sources.update((row.id, row) for row in rows if row.subject_id in readable)
    hits = [_make_hit(each, sources[each.source_id]) for each in ranked if each.source_id in sources]
    return sorted(hits, key=lambda hit: -hit.score)


def _make_hit(ranked: Ranked, source: Message | Memory) -> Hit:
    if isinstance(source, Memory):
        ranked = credit_accesses(ranked, source.access_count)
    return Hit(source, ranked.score, ranked.parts, ranked.start, ranked.end, ranked.relevant)
