"""Nodes and edges as plain JSON, the same in responses and in exports."""

from typing import Any

from django.utils import timezone

from graphapp.models import Assertion, Edge, Node
from graphapp.query.subgraphs import Subgraph
from memory.content.content_json import iso, scope_name


def describe_node(node: Node) -> dict[str, Any]:
    return {
        "id": str(node.id),
        "type": node.type,
        "name": node.name,
        "aliases": node.aliases,
        "is_user": node.is_user,
        "scope": scope_name(node),
        "properties": node.properties,
        "confidence": node.confidence,
        "mentions": node.mentions,
    }


def describe_edge(edge: Edge) -> dict[str, Any]:
    return {
        "id": str(edge.id),
        "from": str(edge.from_node_id),
        "type": edge.type,
        "to": str(edge.to_node_id),
        "scope": scope_name(edge),
        "properties": edge.details | edge.properties,
        "confidence": edge.confidence,
        "mentions": edge.mentions,
        "pinned": edge.pinned,
        "valid_from": iso(edge.valid_from),
        "valid_to": iso(edge.valid_to),
        "earlier": [{"valid_from": iso(start), "valid_to": iso(end)} for start, end in edge.earlier_periods],
    }


def describe_fact(edge: Edge) -> dict[str, Any]:
    """An edge that can be read without looking its nodes up."""
    ends = {"from": edge.from_node, "to": edge.to_node}
    return describe_edge(edge) | {
        end: {"id": str(node.id), "type": node.type, "name": node.name} for end, node in ends.items()
    }


def describe_assertion(assertion: Assertion) -> dict[str, Any]:
    """Its quote is null once the source has expired, and for a fact that was written through the API."""
    source = assertion.message or assertion.memory
    if source and source.expires_at and source.expires_at <= timezone.now():
        source = None
    return {
        "id": str(assertion.id),
        "from": assertion.from_node.name,
        "type": assertion.type,
        "to": assertion.to_node.name if assertion.to_node else assertion.to_name or None,
        "detail": assertion.detail or None,
        "holds": assertion.holds,
        "quote": source.content[assertion.start : assertion.end] if source else None,
        "speaker": assertion.speaker or None,
        "said_at": iso(assertion.said_at),
        "happened_at": iso(assertion.happened_at),
        "extractor": assertion.extractor,
        "confidence": assertion.confidence,
        "rejected_at": iso(assertion.rejected_at),
        "source": {"kind": source._meta.model_name, "id": str(source.id)} if source else None,
    }


def describe_graph(graph: Subgraph) -> dict[str, Any]:
    return {
        "nodes": [describe_node(node) for node in graph.nodes],
        "edges": [describe_edge(edge) for edge in graph.edges],
        "truncated": graph.truncated,
    }
