"""The types of nodes and edges, and how each kind of fact behaves over time."""

from dataclasses import dataclass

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
