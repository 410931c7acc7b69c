"""The statements that choosing a context's facts runs. Everything here runs inside a tenant scope."""

from collections.abc import Collection, Sequence
from uuid import UUID

from graphapp.models import Edge, Node
from memory.models import Subject
from memory.statements import Columns, fetch

_CANDIDATE = Columns(Node, "node", "id", "person", "aliases", "confidence", "mentions")
_END = ("id", "tenant", "subject", "type", "person", "name", "keys")
_EDGE, _FROM, _TO = Columns(Edge, "edge"), Columns(Node, "source", *_END), Columns(Node, "target", *_END)

_CANDIDATES = f"""
    SELECT {_CANDIDATE} FROM graphapp_node node
    WHERE subject_id = ANY(%(subjects)s) AND mentions > 0 AND (terms && %(words)s OR person_id = ANY(%(subjects)s))
"""
_CURRENT_EDGES = f"""
    SELECT {_EDGE}, {_FROM}, {_TO} FROM (
        SELECT *, type <> ALL(%(types)s) AS unasked FROM graphapp_edge
        WHERE (from_node_id = ANY(%(starts)s) OR to_node_id = ANY(%(ends)s)) AND valid_to IS NULL
          AND (from_node_id = ANY(%(wholly)s) OR to_node_id = ANY(%(wholly)s) OR type = ANY(%(types)s))
        ORDER BY unasked, pinned DESC, confidence DESC, last_said_at DESC, id LIMIT %(limit)s
    ) edge
    CROSS JOIN LATERAL (SELECT * FROM graphapp_node WHERE id = edge.from_node_id LIMIT 1) source
    CROSS JOIN LATERAL (SELECT * FROM graphapp_node WHERE id = edge.to_node_id LIMIT 1) target
    ORDER BY unasked, edge.pinned DESC, edge.confidence DESC, edge.last_said_at DESC, edge.id
"""
_STATED_FACTS = """
    SELECT coalesce(message_id, memory_id), type, rejected_at IS NOT NULL, coalesce((
        SELECT valid_to IS NOT NULL FROM graphapp_edge edge
        WHERE (edge.from_node_id, edge.type, edge.to_node_id) = (stated.from_node_id, stated.type, stated.to_node_id)
    ), false)
    FROM graphapp_assertion stated
    WHERE (message_id = ANY(%(ids)s) OR memory_id = ANY(%(ids)s)) AND holds AND to_node_id IS NOT NULL
"""


def read_candidates(subjects: Sequence[Subject], words: Collection[str]) -> list[Node]:
    """The visible nodes that have one of the words in a name, and the subjects' own."""
    rows = fetch(_CANDIDATES, subjects=[subject.id for subject in subjects], words=list(words))
    return [_CANDIDATE.build(row) for row in rows]


def read_current_edges(
    *,
    wholly: Collection[UUID] = (),
    partly: Collection[UUID] = (),
    types: Collection[str] = (),
    outward: bool = False,
    limit: int,
) -> list[Edge]:
    """Every fact of the nodes in `wholly`, and those of `types`, which come first, of the nodes in `partly`."""
    nodes = [*wholly, *partly]
    rows = fetch(
        _CURRENT_EDGES,
        starts=nodes,
        ends=[] if outward else nodes,
        wholly=list(wholly),
        types=list(types),
        limit=limit,
    )
    at_from, at_to = len(_EDGE), len(_EDGE) + len(_FROM)
    return [_EDGE.build(row, from_node=_FROM.build(row, at_from), to_node=_TO.build(row, at_to)) for row in rows]


def read_stated_facts(source_ids: Collection[UUID]) -> list[tuple[UUID, str, bool, bool]]:
    """For each fact that a source states: the source, the fact's type, and whether it was rejected and has ended."""
    return fetch(_STATED_FACTS, ids=list(source_ids))
