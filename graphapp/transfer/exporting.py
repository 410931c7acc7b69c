"""A graph as one file: JSON, which can be imported again, and GraphML, for other tools."""

from collections.abc import Callable, Iterator
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet, Window
from django.db.models.functions import RowNumber
from rest_framework.renderers import JSONRenderer

from graphapp.models import Assertion, Edge, Node
from graphapp.query.graph_json import describe_assertion, describe_edge, describe_node
from memory.compliance.streaming import read_pages, read_raw_pages, snapshot_scope
from memory.content.content_json import iso, scope_name
from memory.lib.chunks import join_chunks, spool
from memory.lib.errors import found
from memory.models import Subject
from memory.privacy.audit import Action, record
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import find_scope, lock_subject

FORMAT, VERSION = "shirube-graph", 1

# A sentence, as in `timeline.sentence_of`, has the number of its last assertion. Django cannot nest the two windows.
NUMBER_SENTENCES = """
    SELECT *, max(number) OVER (PARTITION BY said_at, sequence, start) - 1 AS sentence FROM ({}) said ORDER BY number
"""

Pages = Iterator[list[dict[str, Any]]]
# "nodes", "edges" and "statements". Each is read from the database only if, and as far as, it is iterated.
Parts = dict[str, Pages]


def export_graph(
    *, actor: Actor, user_id: str | None, shared: bool = False, encode: Callable[[Parts], Iterator[bytes]]
) -> Iterator[bytes]:
    """As it was at one moment, with its history and the assertions that it derives from, but none of their sources."""
    with snapshot_scope(actor.tenant.id):
        subject = found(find_scope(user_id, shared=shared), "subject")
        standing = Assertion.objects.filter(rejected_at=None)
        used = Exists(standing.filter(from_node=OuterRef("id"))) | Exists(standing.filter(to_node=OuterRef("id")))
        nodes = Node.objects.filter(used, subject=subject).order_by("type", "name")
        edges = Edge.objects.filter(subject=subject).order_by("valid_from", "type")
        assertions = standing.filter(subject=subject)
        parts = {
            "nodes": _describe_nodes(nodes, assertions),
            "edges": (list(map(describe_edge, page)) for page in read_pages(edges)),
            "statements": _describe_statements(assertions),
        }
        chunks, counts = spool(encode(parts)), {"nodes": nodes.count(), "edges": edges.count()}
    with tenant_scope(actor.tenant.id):
        record(actor, Action.GRAPH_EXPORTED, found(lock_subject(subject.id), "subject"), **counts)
    return chunks


def encode_json(parts: Parts) -> Iterator[bytes]:
    render = JSONRenderer().render
    yield render({"format": FORMAT, "version": VERSION}).removesuffix(b"}")
    for name, pages in parts.items():
        yield b"," + render(name) + b":["
        yield from join_chunks(b",", (render(page)[1:-1] for page in pages))
        yield b"]"
    yield b"}"


def _name_contributors(ids: set[Any], assertions: QuerySet[Assertion]) -> dict[Any, str | None]:
    """They are named so that they can still be erased from wherever the file is imported."""
    people = Subject.objects.filter(Exists(assertions.filter(contributor=OuterRef("id"))), id__in=ids - {None})
    return {person.id: person.user_id for person in people}


def _describe_nodes(nodes: QuerySet[Node], assertions: QuerySet[Assertion]) -> Pages:
    for page in read_pages(nodes):
        user_ids = _name_contributors({node.person_id for node in page}, assertions)
        yield [describe_node(node) | {"contributor": user_ids.get(node.person_id)} for node in page]


def _describe_statements(assertions: QuerySet[Assertion]) -> Pages:
    numbered = assertions.annotate(number=Window(RowNumber(), order_by=["said_at", "sequence", "position"]))
    sql, parameters = numbered.query.sql_with_params()
    for page in read_raw_pages(Assertion, NUMBER_SENTENCES.format(sql), parameters):
        user_ids = _name_contributors({row.contributor_id for row in page}, assertions)
        yield [
            _describe_without_source(row)
            | {"contributor": user_ids.get(row.contributor_id), "sentence": vars(row)["sentence"]}
            for row in page
        ]


def _describe_without_source(row: Assertion) -> dict[str, Any]:
    plain = {name: getattr(row, name) for name in ("type", "from_name", "to_name", "holds", "confidence")}
    return {
        "pinned": row.pinned or row.is_rename,
        "from": str(row.from_node_id),
        "to": row.to_node_id and str(row.to_node_id),
        "detail": row.detail or None,
        "said_at": iso(row.said_at),
        "happened_at": iso(row.happened_at),
    } | plain


def export_node(node: Node) -> dict[str, Any]:
    """For a subject's export, with what an import needs to keep an operator's corrections."""
    restore = {"own": bool(node.person_id), "former_types": node.former_types, "rejected_at": iso(node.rejected_at)}
    return describe_node(node) | {"restore": restore}


def export_assertion(row: Assertion) -> dict[str, Any]:
    """It gives its nodes' types, since an export leaves out a shared node that others also spoke of."""
    plain = {name: getattr(row, name) for name in ("from_name", "to_name", "pinned", "position", "start", "end")}
    ends = {
        side: node and {"id": str(node.id), "type": node.type, "name": node.name, "own": bool(node.person_id)}
        for side, node in (("from", row.from_node), ("to", row.to_node))
    }
    return describe_assertion(row) | {"restore": plain | ends | {"scope": scope_name(row)}}
