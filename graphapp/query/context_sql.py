"""The SQL that choosing a context's facts runs. Everything here runs inside a tenant scope."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np

from graphapp.models import Edge, Node
from memory.lib.prepared_sql import Columns, fetch, write_array
from memory.models import Subject
from memory.recall.embedders import baseline_of
from memory.recall.vectors import write_vector

MAX_SEEDS, MAX_FACTS = 8, 40
# Short names that have nothing to do with a query seldom come closer than this.
LEAST_SIMILARITY = 0.35

_END = ("id", "tenant", "subject", "type", "person", "name", "keys")
_SHOWN = (
    *("id", "tenant", "subject", "from_node", "type", "to_node", "detail", "properties", "confidence", "mentions"),
    *("pinned", "valid_from", "valid_to", "earlier", "last_said_at"),
)
_EDGE, _FROM, _TO = Columns(Edge, "edge", *_SHOWN), Columns(Node, "source", *_END), Columns(Node, "target", *_END)

_OWN_TYPES = "SELECT edge_types FROM graphapp_graphsettings"
_CANDIDATES = """
    SELECT json_agg(json_build_array(id, person_id, name, aliases, confidence, mentions)) FROM graphapp_node
    WHERE subject_id = ANY(%(subjects)s) AND mentions > 0 AND (terms && %(words)s OR person_id = ANY(%(subjects)s))
"""
# In a CASE, because the database could otherwise measure a vector of another size before it tests the model.
# Of a large shared scope, only the nodes that the recalled sources speak of are measured.
_CLOSEST = f"""
    WITH measured AS MATERIALIZED (
        SELECT node_id, CASE WHEN model = %(model)s THEN vector <=> %(vector)s::halfvec END AS distance FROM (
            SELECT node_id, model, vector FROM graphapp_nodevector WHERE subject_id = ANY(%(small)s)
            UNION ALL SELECT found.* FROM (
                SELECT DISTINCT unnest(ARRAY[from_node_id, to_node_id]) AS wanted FROM graphapp_assertion
                WHERE %(has_large)s AND subject_id = tenant_id
                  AND (message_id = ANY(%(sources)s) OR memory_id = ANY(%(sources)s))
            ) stated, LATERAL (
                SELECT node_id, model, vector FROM graphapp_nodevector WHERE node_id = wanted LIMIT 1
            ) found
        ) vectors WHERE %(vector)s::halfvec IS NOT NULL)
    SELECT json_object_agg(node_id, distance)
    FROM (SELECT * FROM measured WHERE distance <= %(furthest)s ORDER BY distance LIMIT {MAX_SEEDS}) closest
"""
_OUTDATED = """
    SELECT json_object_agg(source_id, facts) FROM (
        SELECT coalesce(message_id, memory_id) AS source_id,
               json_agg(json_build_array(type, to_name, start, "end", ended, rejected_at IS NOT NULL)) AS facts
        FROM graphapp_assertion stated, coalesce((
            SELECT valid_to IS NOT NULL FROM graphapp_edge edge
            WHERE (from_node_id, type, to_node_id) = (stated.from_node_id, stated.type, stated.to_node_id)
        ), false) ended
        WHERE (message_id = ANY(%(sources)s) OR memory_id = ANY(%(sources)s)) AND holds AND to_node_id IS NOT NULL
        GROUP BY source_id HAVING bool_or(ended OR rejected_at IS NOT NULL)
    ) outdated
"""
_SURVEY = f"SELECT ({_OWN_TYPES}), ({_CANDIDATES}), ({_CLOSEST}), ({_OUTDATED})"
_ENDS = """
    CROSS JOIN LATERAL (SELECT * FROM graphapp_node WHERE id = edge.from_node_id LIMIT 1) source
    CROSS JOIN LATERAL (SELECT * FROM graphapp_node WHERE id = edge.to_node_id LIMIT 1) target
"""
_EDGES_OF_TYPES = f"""
    SELECT {_EDGE}, {_FROM}, {_TO} FROM graphapp_edge edge {_ENDS}
    WHERE edge.subject_id = %(subject)s AND edge.type = ANY(%(types)s) AND valid_to IS NULL
    ORDER BY array_position(%(types)s, edge.type), source.name, target.name LIMIT {MAX_FACTS}
"""
_CURRENT_EDGES = f"""
    SELECT {_EDGE}, {_FROM}, {_TO} FROM (
        SELECT *, type <> ALL(%(types)s) AS unasked FROM graphapp_edge
        WHERE (from_node_id = ANY(%(starts)s) OR to_node_id = ANY(%(ends)s)) AND valid_to IS NULL
          AND (from_node_id = ANY(%(wholly)s) OR to_node_id = ANY(%(wholly)s) OR type = ANY(%(types)s))
        ORDER BY unasked, pinned DESC, confidence DESC, last_said_at DESC, id LIMIT %(limit)s
    ) edge {_ENDS}
    ORDER BY unasked, edge.pinned DESC, edge.confidence DESC, edge.last_said_at DESC, edge.id
"""


class Stated(NamedTuple):
    """A fact as a source states it, between `start` and `end`."""

    type: str
    target: str
    start: int
    end: int
    ended: bool
    rejected: bool = False


# All the facts of each source that states an ended or rejected one.
Outdated = dict[UUID, list[Stated]]


class Candidate(NamedTuple):
    """A visible node that has one of the query's words in a name, or is a subject's own."""

    id: UUID
    person_id: UUID | None
    name: str
    aliases: list[str]
    confidence: float
    mentions: int


class Survey(NamedTuple):
    own_types: list[str]
    candidates: list[Candidate]
    # The nodes that are closest to the query in meaning, with their similarity.
    meant: dict[UUID, float]
    outdated: Outdated


def survey_graph(
    subjects: Sequence[Subject], *, words: Iterable[str], model: str, vector: np.ndarray | None, source_ids: list[UUID]
) -> Survey:
    """What the graph has on a query and on the sources that it found, in one round trip."""
    baseline = 0 if vector is None else baseline_of(model)
    [(own_types, nodes, distances, outdated)] = fetch(
        _SURVEY,
        subjects=write_array(subject.id for subject in subjects),
        small=write_array(subject.id for subject in subjects if not subject.is_large),
        has_large=any(subject.is_large for subject in subjects),
        words=list(words),
        model=model,
        vector=None if vector is None else write_vector(vector),
        furthest=(1 - LEAST_SIMILARITY) * (1 - baseline),
        sources=write_array(set(source_ids)),
    )
    return Survey(
        own_types=[own["name"] for own in own_types or ()],
        candidates=[Candidate(UUID(id), person and UUID(person), *rest) for id, person, *rest in nodes or ()],
        meant={UUID(id): 1 - far / (1 - baseline) for id, far in (distances or {}).items()},
        outdated=_read_outdated(outdated),
    )


def find_outdated(source_ids: list[UUID]) -> Outdated:
    return _read_outdated(fetch(_OUTDATED, sources=source_ids)[0][0])


def _read_outdated(found: dict[str, list[Any]] | None) -> Outdated:
    return {UUID(id): list(map(Stated._make, facts)) for id, facts in (found or {}).items()}


def read_current_edges(
    *,
    wholly: Collection[UUID] = (),
    partly: Collection[UUID] = (),
    types: Collection[str] = (),
    outward: bool = False,
    limit: int,
) -> list[Edge]:
    """Every fact of the nodes in `wholly`, and those of `types`, which come first, of the nodes in `partly`."""
    nodes = write_array([*wholly, *partly])
    rows = fetch(
        _CURRENT_EDGES,
        starts=nodes,
        ends=write_array([]) if outward else nodes,
        wholly=write_array(wholly),
        types=list(types),
        limit=limit,
    )
    return _build_edges(rows)


def read_edges_of_types(subject: Subject, types: list[str]) -> list[Edge]:
    """The current ones, in the order of `types`. Not by confidence, which changes as facts age."""
    return _build_edges(fetch(_EDGES_OF_TYPES, subject=subject.id, types=types))


def _build_edges(rows: Iterable[tuple[Any, ...]]) -> list[Edge]:
    at_from, at_to = len(_EDGE), len(_EDGE) + len(_FROM)
    return [_EDGE.build(row, from_node=_FROM.build(row, at_from), to_node=_TO.build(row, at_to)) for row in rows]
