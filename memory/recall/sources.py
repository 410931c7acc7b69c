"""Reading ranked messages and memories from the database, which alone has their text and knows what has expired."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from memory.lib.prepared_sql import Columns, fetch, write_array
from memory.models import UNEXPIRED_SQL, Memory, Message, Session, Subject, unexpired
from memory.models.content import ALLERGY_WORDS

KINDS = ("memory", "message")

_MEMORY, _MESSAGE = Columns(Memory, "source"), Columns(Message, "source")
_SESSION = Columns(Session, "session", "id", "tenant", "sealed_id")

_WANTED = f"source.id = ANY(%(ids)s) AND {UNEXPIRED_SQL}"
# The two arrays are those of `with_links`.
_SELECT_MEMORIES = f"""
    SELECT {_MEMORY}, ARRAY(
        SELECT message_id FROM memory_inference inference
        WHERE source.extractor <> '' AND memory_id = source.id AND message_id IS NOT NULL
        ORDER BY (SELECT sequence FROM memory_message WHERE id = inference.message_id)
    ), ARRAY(SELECT id FROM memory_memory WHERE replaced_by_id = source.id ORDER BY sequence)
"""
_READ_MEMORIES = f"{_SELECT_MEMORIES} FROM memory_memory source WHERE {_WANTED}"
# Its first condition is that of the index `memory_standing`.
_READ_STANDING = f"""
    {_SELECT_MEMORIES} FROM (
        SELECT * FROM memory_memory WHERE subject_id = %(own)s
            AND (pinned OR category IN ('health', 'instruction') OR content ~* '{ALLERGY_WORDS}')
        UNION ALL SELECT * FROM memory_memory WHERE subject_id = %(shared)s AND pinned
    ) source, LATERAL (SELECT CASE
        WHEN pinned THEN 1
        WHEN type <> 'long_term' OR metadata ? '{Memory.SAID_BY}' THEN NULL
        WHEN content ~* '{ALLERGY_WORDS}' THEN 2
        WHEN category = 'instruction' THEN 3
        WHEN category = 'health' THEN 4
    END AS place) standing
    WHERE place IS NOT NULL AND replaced_by_id IS NULL AND {UNEXPIRED_SQL}
      AND (%(passing)s::uuid[] IS NULL OR id = ANY(%(passing)s))
    ORDER BY place, coalesce(restated_at, created_at) DESC, sequence DESC LIMIT %(limit)s
"""
_READ_MESSAGES = f"""
    SELECT {_MESSAGE}, {_SESSION} FROM memory_message source
    CROSS JOIN LATERAL (SELECT * FROM memory_session WHERE id = source.session_id LIMIT 1) session WHERE {_WANTED}
"""


@dataclass(frozen=True)
class Filters:
    """None lets everything through, and an empty list nothing. Messages count as episodic. Both times are included.

    Messages have no category.
    """

    kinds: Sequence[str] | None = None
    types: Sequence[str] | None = None
    category: str | None = None
    agent_id: str | None = None
    since: datetime | None = None
    until: datetime | None = None
    metadata: dict[str, Any] | None = None

    def allowed_kinds(self) -> set[str]:
        kinds = set(KINDS if self.kinds is None else self.kinds)
        if self.category or (self.types is not None and Memory.Type.EPISODIC not in self.types):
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

    def as_memory_condition(self) -> Q:
        lookups = {"type__in": self.types, "category": self.category}
        return self.as_condition() & Q(**{lookup: value for lookup, value in lookups.items() if value is not None})


NO_FILTERS = Filters()


def read_sources(
    subjects: Sequence[Subject], filters: Filters, memory_ids: list[UUID], message_ids: list[UUID]
) -> dict[UUID, Message | Memory]:
    """Those of them that are still there, belong to one of the subjects and pass the filters."""
    sources: list[Message | Memory] = []
    if memory_ids:
        sources += map(_build_memory, fetch(_READ_MEMORIES, ids=write_array(memory_ids), now=timezone.now()))
    if message_ids:
        sources += _build_messages(fetch(_READ_MESSAGES, ids=write_array(message_ids), now=timezone.now()))
    if sources and filters.as_memory_condition():
        passing = find_passing(Q(id__in=[source.id for source in sources]), filters)
        sources = [source for source in sources if source.id in passing]
    # The subject is checked here, because in the query it tempts the planner away from the primary key.
    readable = {subject.id for subject in subjects}
    return {source.id: source for source in sources if source.subject_id in readable}


def read_standing_memories(subjects: Sequence[Subject], filters: Filters, *, limit: int) -> list[Memory]:
    """Those that matter whatever is asked: pinned ones, allergies, instructions, and then the rest about health.

    Of the shared scope, only the pinned ones.
    """
    own = next((subject.id for subject in subjects if not subject.is_shared), None)
    shared = next((subject.id for subject in subjects if subject.is_shared), None)
    among = Q(subject=own) | Q(subject=shared, pinned=True)
    passing = list(find_passing(among, replace(filters, kinds=["memory"]))) if filters.as_memory_condition() else None
    rows = fetch(_READ_STANDING, own=own, shared=shared, passing=passing, limit=limit, now=timezone.now())
    return list(map(_build_memory, rows))


def _build_memory(row: tuple[Any, ...]) -> Memory:
    memory = _MEMORY.build(row)
    memory.source_ids, memory.replaced_ids = row[len(_MEMORY) :]
    return memory


def _build_messages(rows: Iterable[tuple[Any, ...]]) -> Iterable[Message]:
    sessions: dict[UUID, Session] = {}
    for row in rows:
        session = sessions.get(row[len(_MESSAGE)]) or _SESSION.build(row, len(_MESSAGE))
        sessions[session.id] = session
        yield _MESSAGE.build(row, session=session)


def select_passing(kind: str, among: Q, filters: Filters) -> QuerySet[Any, UUID]:
    """The ids of the sources of one kind that are unexpired and pass the filters."""
    if kind == "message":
        return Message.objects.filter(among, unexpired(), filters.as_condition()).values_list("id", flat=True)
    return Memory.objects.filter(among, unexpired(), filters.as_memory_condition()).values_list("id", flat=True)


def find_passing(among: Q, filters: Filters) -> set[UUID]:
    return {source_id for kind in filters.allowed_kinds() for source_id in select_passing(kind, among, filters)}
