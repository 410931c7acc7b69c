"""Nodes and edges as plain JSON, the same in responses and in exports."""

from typing import Any

from graphapp.models import Edge, Node
from graphapp.reading import Subgraph
from memory.shapes import iso, scope_name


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
        "properties": edge.properties,
        "confidence": edge.confidence,
        "mentions": edge.mentions,
        "pinned": edge.pinned,
        "valid_from": iso(edge.valid_from),
        "valid_to": iso(edge.valid_to),
    }


def describe_fact(edge: Edge) -> dict[str, Any]:
    """An edge that can be read without looking its nodes up."""
    ends = {"from": edge.from_node, "to": edge.to_node}
    return describe_edge(edge) | {
        end: {"id": str(node.id), "type": node.type, "name": node.name} for end, node in ends.items()
    }


def describe_graph(graph: Subgraph) -> dict[str, Any]:
    return {
        "nodes": [describe_node(node) for node in graph.nodes],
        "edges": [describe_edge(edge) for edge in graph.edges],
        "truncated": graph.truncated,
    }
