"""Reading a graph, or a part of one. Everything here runs inside a tenant scope."""

from dataclasses import dataclass, field

from django.db.models import Exists, OuterRef, Q

from graphapp.models import Edge, Node
from memory.models import Subject

DEFAULT_EDGES = 2000


@dataclass(frozen=True)
class Subgraph:
    nodes: list[Node] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    truncated: bool = False


def read_graph(subject: Subject, *, limit: int = DEFAULT_EDGES) -> Subgraph:
    """The subject's current facts, most certain first, with their nodes and the nodes that have no fact yet."""
    edges = Edge.objects.filter(subject=subject, valid_to=None).select_related("from_node", "to_node")
    found = list(edges.order_by("-confidence", "valid_from", "id")[: limit + 1])
    linked = Exists(Edge.objects.filter(from_node=OuterRef("id"))) | Exists(Edge.objects.filter(to_node=OuterRef("id")))
    loose = list(Node.objects.filter(Q(person=subject) | Q(~linked, mentions__gt=0), subject=subject)[: limit + 1])
    nodes = {node.id: node for edge in found[:limit] for node in (edge.from_node, edge.to_node)}
    nodes |= {node.id: node for node in loose[:limit]}
    return Subgraph(list(nodes.values()), found[:limit], truncated=max(len(found), len(loose)) > limit)
