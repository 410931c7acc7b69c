"""The types of nodes and edges, and how each kind of fact behaves over time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

PERSON = "Person"
NODE_TYPES = (PERSON, "Project", "Technology", "Preference", "Organization", "Team", "Place", "Role")


@dataclass(frozen=True)
class EdgeType:
    name: str
    # A new one ends the last: a home, an employer.
    one_at_a_time: bool = False
    # Stating this ends that type's fact between the same two nodes.
    contradicts: str | None = None
    # Stays true without being repeated, so it decays slowly.
    stable: bool = False
    # For a tenant's own type: what it means, which the LLM extractor is told.
    description: str = ""


# In the order in which a node's facts are printed.
EDGE_TYPES = {
    edge_type.name: edge_type
    for edge_type in (
        EdgeType("WORKS_ON"),
        EdgeType("USES"),
        EdgeType("PREFERS", contradicts="DISLIKES", stable=True),
        EdgeType("DISLIKES", contradicts="PREFERS", stable=True),
        EdgeType("WORKS_AT", one_at_a_time=True, stable=True),
        EdgeType("LIVES_IN", one_at_a_time=True, stable=True),
        EdgeType("HAS_ROLE", stable=True),
        EdgeType("MEMBER_OF", stable=True),
        EdgeType("OWNS", stable=True),
        EdgeType("REPORTS_TO", one_at_a_time=True, stable=True),
        EdgeType("DEPENDS_ON"),
    )
}


@dataclass(frozen=True)
class Vocabulary:
    """The built-in types and the tenant's own."""

    node_types: tuple[str, ...]
    edge_types: Mapping[str, EdgeType]

    def edge_type(self, name: str) -> EdgeType:
        return self.edge_types.get(name) or EdgeType(name)

    @classmethod
    def with_own(cls, node_types: Sequence[str], own_edge_types: Sequence[Mapping[str, Any]]) -> Self:
        edge_types = EDGE_TYPES | {own["name"]: EdgeType(**own) for own in own_edge_types}
        for edge_type in list(edge_types.values()):
            if edge_type.contradicts in edge_types:
                opposite = edge_types[edge_type.contradicts]
                edge_types[opposite.name] = replace(opposite, contradicts=opposite.contradicts or edge_type.name)
        return cls((*NODE_TYPES, *node_types), edge_types)
