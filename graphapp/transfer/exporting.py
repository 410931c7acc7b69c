"""A graph as one file: JSON, which can be imported again, and GraphML, for other tools."""

from typing import Any

from graphapp.derive.timeline import sentence_of
from graphapp.models import Assertion, Edge, Node
from graphapp.query.graph_json import describe_assertion, describe_edge, describe_node
from memory.content.content_json import iso, scope_name
from memory.lib.errors import found
from memory.models import Subject
from memory.privacy.audit import Action, record
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import find_scope, lock_subject

FORMAT, VERSION = "shirube-graph", 1


def export_graph(*, actor: Actor, user_id: str | None, shared: bool = False) -> dict[str, Any]:
    """With its history, and the assertions that it derives from, but none of their source text."""
    with tenant_scope(actor.tenant.id):
        subject = found(lock_subject(found(find_scope(user_id, shared=shared), "subject").id), "subject")
        standing = Assertion.objects.filter(subject=subject, rejected_at=None)
        assertions = list(standing.order_by("said_at", "sequence", "position"))
        used = {node_id for row in assertions for node_id in (row.from_node_id, row.to_node_id)}
        nodes = [node for node in Node.objects.filter(subject=subject).order_by("type", "name") if node.id in used]
        # Named, so that they can still be erased from wherever the file is imported.
        people = Subject.objects.filter(id__in={row.contributor_id for row in assertions if row.contributor_id})
        user_ids: dict[Any, str | None] = {person.id: person.user_id for person in people}
        edges = [describe_edge(edge) for edge in Edge.objects.filter(subject=subject).order_by("valid_from", "type")]
        record(actor, Action.GRAPH_EXPORTED, subject, nodes=len(nodes), edges=len(edges))
    sentences = {sentence: number for number, sentence in enumerate(map(sentence_of, assertions))}
    return {
        "format": FORMAT,
        "version": VERSION,
        "nodes": [describe_node(node) | {"contributor": user_ids.get(node.person_id)} for node in nodes],
        "edges": edges,
        "statements": [
            _describe_without_source(row)
            | {"contributor": user_ids.get(row.contributor_id), "sentence": sentences[sentence_of(row)]}
            for row in assertions
        ],
    }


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
