"""The search service: ranks a subject's own and shared sources, then reads the best from the database."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import islice, takewhile
from typing import NamedTuple, Self
from uuid import UUID

import numpy as np
from django.utils import timezone

from memory.models import Memory, Message, Subject
from memory.recall.cache import INDEXES, Key
from memory.recall.contest import Contest, OpenIndexes
from memory.recall.pieces import find_speakers
from memory.recall.query import Query, parse_query
from memory.recall.query_vector import QueryVector
from memory.recall.quotes import find_echoes
from memory.recall.ranking import Ranked, credit_accesses, rank
from memory.recall.signals import Evidence
from memory.recall.sources import NO_FILTERS, Filters, read_sources
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import hash_user_id, readable_subjects

KEYWORDS_ONLY = "keywords_only"
# Some of the subject's text has no vector yet, and can be found only by its keywords.
EMBEDDING_PENDING = "embedding_pending"
# How many turns are read on each side of a message: its question, its reply, and the answer if that asks something.
SURROUNDINGS = {"before": 1, "after": 2}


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
    # How well it matches in itself, whatever its surroundings.
    match: float = 0
    # The turns on either side of a message, the nearest first, where they were asked for.
    before: Sequence[Message] = ()
    after: Sequence[Message] = ()

    @classmethod
    def part(cls, source: Message | Memory, start: int, end: int) -> Self:
        """Something that is there for what it is, not for how it matches."""
        return cls(source, score=1.0, parts={}, start=start, end=end, relevant=True)

    @classmethod
    def whole(cls, source: Message | Memory) -> Self:
        return cls.part(source, 0, len(source.content))

    @property
    def is_whole(self) -> bool:
        return self.end - self.start == len(self.source.content)

    @property
    def text(self) -> str:
        return self.source.content[self.start : self.end]


@dataclass(frozen=True)
class Recall:
    hits: list[Hit]
    warnings: list[str]


class _Asked(NamedTuple):
    query: Query
    vector: QueryVector
    indexes: OpenIndexes


@dataclass
class Lookup:
    """A query, inside the transaction that is to read its results. `vector` and `find_hits` wait for its embedding."""

    subjects: list[Subject]
    # None if there is no query.
    asked: _Asked | None = None
    # What `find_hits` ranked, if there was anything.
    evidence: Evidence | None = None
    _is_pending: bool = False

    @property
    def vector(self) -> np.ndarray | None:
        return self.asked.vector.value if self.asked else None

    @property
    def warnings(self) -> list[str]:
        if self.asked and self.vector is None:
            return [KEYWORDS_ONLY]
        return [EMBEDDING_PENDING] if self._is_pending else []

    def find_hits(
        self, limit: int, filters: Filters, *, keep: Callable[[Ranked], bool], echoes: bool = True, surrounded: int = 0
    ) -> list[Hit]:
        """Of the best `limit` sources that pass the filters, those to `keep`. The others are not read.

        Without `echoes`, a quotation and a message that it holds whole take one place, which the better one gets.
        The best `surrounded` messages come with the turns on either side.
        """
        matching = self.asked.indexes.match(self.asked.query, self.vector) if self.asked else None
        if matching is None or limit < 1:
            return []
        # An echo is known only once it has been read, so those that could take its place are read with it.
        depth = limit if echoes or len(filters.allowed_kinds()) < 2 else 2 * limit
        contest = Contest(matching, self.subjects, filters, depth)
        hits: list[Hit] = []
        while evidence := contest.evidence:
            best = list(filter(keep, rank(evidence, contest.choose_rows(), limit=contest.depth)))
            if len({each.is_memory for each in best[:limit]}) < 2:
                best = best[:limit]
            read = make_hits(evidence, best, partial(read_sources, self.subjects, filters), surrounded=surrounded)
            needless = set() if echoes else find_echoes(hit.source for hit in read)
            hits = [hit for hit in read if hit.source.id not in needless]
            if len(hits) < limit and len(read) < len(best) and not contest.is_checked:
                # Some have expired or fail a filter, which only the database knows.
                contest.rule_out({each.source_id for each in best} - {hit.source.id for hit in read})
            elif len(hits) < limit and needless and len(best) == contest.depth:
                # Something was said so often that its echoes took every spare place.
                contest.deepen(4)
            else:
                break
        self.evidence, self._is_pending = contest.evidence, contest.is_pending
        return sorted(hits[:limit], key=lambda hit: -hit.score)


def search(
    *,
    actor: Actor,
    user_id: str | None,
    query: str,
    limit: int = 10,
    filters: Filters = NO_FILTERS,
    min_score: float | None = None,
    now: datetime | None = None,
) -> Recall:
    """The best `limit` sources for a scrubbed query. It embeds the query, so call it outside any transaction."""
    with look_up(actor, user_id, query, now=now) as lookup:
        hits = lookup.find_hits(limit, filters, keep=lambda ranked: ranked.score >= (min_score or 0), echoes=False)
    return Recall(hits, lookup.warnings)


@contextmanager
def look_up(
    actor: Actor, user_id: str | None, query: str | None, *, ranked: bool = True, now: datetime | None = None
) -> Iterator[Lookup]:
    """Start to embed a scrubbed query, and open the tenant's scope. Unless `ranked`, no index is loaded or matched.

    The query's dates are read against `now`, in its time zone. What has expired is still a matter for the real clock.
    """
    actor.require("read")
    tenant, now = actor.tenant, now or timezone.localtime(timezone=actor.tenant.zone)
    if query is None:
        with tenant_scope(tenant.id):
            yield Lookup(readable_subjects(user_id))
        return
    keys: list[Key] = [(tenant.id, None)]
    if user_id is not None:
        keys.append((tenant.id, hash_user_id(tenant.id, user_id)))

    # What is embedded depends on who the speakers are. Guessing them from the cache lets one transaction do the rest.
    parsed = parse_query(query, speakers=INDEXES.guess_speakers(keys) if ranked else (), now=now)
    guessed = True
    while True:
        vector = QueryVector(tenant.embedding_model, parsed.topic)
        with tenant_scope(tenant.id):
            subjects = readable_subjects(user_id)
            indexes = OpenIndexes(subjects if ranked else [], tenant.embedding_model, query)
            if guessed and find_speakers(query, indexes.speakers) != parsed.speakers:
                parsed, guessed = parse_query(query, speakers=indexes.speakers, now=now), False
                continue
            yield Lookup(subjects, _Asked(parsed, vector, indexes))
            return


def make_hits(
    evidence: Evidence,
    ranked: list[Ranked],
    read: Callable[[list[UUID], list[UUID]], Mapping[UUID, Message | Memory]],
    *,
    surrounded: int,
) -> list[Hit]:
    """`read` takes the ids of memories and of messages, and gives those that may be returned."""
    messages = [each for each in ranked if not each.is_memory]
    around = {
        each.row: [list(islice(evidence.follow_thread(each.row, way), count)) for way, count in SURROUNDINGS.items()]
        for each in messages[:surrounded]
    }
    neighbours = (key for sides in around.values() for side in sides for key in side)
    memory_ids = [each.source_id for each in ranked if each.is_memory]
    sources = read(memory_ids, [*(each.source_id for each in messages), *neighbours])

    def list_turns(ids: list[UUID]) -> list[Message]:
        return [turn for turn in takewhile(bool, map(sources.get, ids)) if isinstance(turn, Message)]

    return [
        _make_hit(each, source, *map(list_turns, around.get(each.row, ())))
        for each in ranked
        if (source := sources.get(each.source_id))
    ]


def _make_hit(ranked: Ranked, source: Message | Memory, *around: list[Message]) -> Hit:
    if isinstance(source, Memory):
        ranked = credit_accesses(ranked, source.access_count)
    return Hit(source, ranked.score, ranked.parts, ranked.start, ranked.end, ranked.relevant, ranked.match, *around)
