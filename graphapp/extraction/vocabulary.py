"""The types of nodes and edges, and how each kind of fact behaves over time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from memory.lib.categories import Category

PERSON, ANIMAL = "Person", "Animal"
CORE_NODE_TYPES = (PERSON, "Project", "Technology", "Preference", "Organization", "Team", "Place", "Role")
LIFE_NODE_TYPES = (ANIMAL, "Thing", "Activity", "Condition")
NODE_TYPES = (*CORE_NODE_TYPES, *LIFE_NODE_TYPES)

# The type of edge that ties someone to a relative or a pet, by the type of that node.
KINSHIP = {PERSON: "RELATED_TO", ANIMAL: "HAS_PET"}


@dataclass(frozen=True)
class EdgeType:
    name: str
    # The usual type of the node that it points to.
    target: str = ""
    category: Category = Category.OTHER
    # The property under which an edge shows its assertions' `detail`.
    detail: str = ""
    # A new one ends the last: a home, an employer.
    one_at_a_time: bool = False
    # A new one ends the last that has the same detail: a favourite band, an age.
    one_per_detail: bool = False
    # A new one ends the last if both names have a word that begins with one of these.
    one_among: tuple[str, ...] = ()
    # An ending may give only a part of the name: "sold the Skoda".
    ends_by_short_name: bool = False
    # Stating this ends that type's fact between the same two nodes.
    contradicts: str | None = None
    # Stays true without being repeated, so it decays slowly.
    stable: bool = False
    # For a tenant's own type: what it means, which the LLM extractor is told.
    description: str = ""

    @property
    def has_rivals(self) -> bool:
        """Whether an assertion can end a fact that points to another node."""
        return self.one_at_a_time or self.one_per_detail or bool(self.one_among) or self.ends_by_short_name

    def as_setting(self) -> dict[str, Any]:
        """The part that a tenant defines for a type of its own."""
        return {name: getattr(self, name) for name in ("name", "one_at_a_time", "contradicts", "stable", "description")}


def _by_name(*edge_types: EdgeType) -> dict[str, EdgeType]:
    return {edge_type.name: edge_type for edge_type in edge_types}


# They say how much meat someone eats, in English and Portuguese. Any other diet can go with one of them.
_MEAT_DIETS = ("vegan", "vegetarian", "pescatarian", "pescetarian", "flexitarian", "omnivor", "onivor", "carnivor")

CORE_EDGE_TYPES = _by_name(
    EdgeType("WORKS_ON", "Project", Category.WORK),
    EdgeType("USES", "Technology", Category.WORK),
    EdgeType(
        "PREFERS",
        "Preference",
        Category.PREFERENCE,
        detail="favourite",
        one_per_detail=True,
        contradicts="DISLIKES",
        stable=True,
    ),
    EdgeType("DISLIKES", "Preference", Category.PREFERENCE, contradicts="PREFERS", stable=True),
    EdgeType("WORKS_AT", "Organization", Category.WORK, one_at_a_time=True, stable=True),
    EdgeType("LIVES_IN", "Place", Category.IDENTITY, one_at_a_time=True, stable=True),
    EdgeType("HAS_ROLE", "Role", Category.WORK, stable=True),
    EdgeType("MEMBER_OF", "Team", Category.WORK, stable=True),
    EdgeType("OWNS", "Project", Category.WORK, stable=True),
    EdgeType("REPORTS_TO", PERSON, Category.WORK, one_at_a_time=True, stable=True),
    EdgeType("DEPENDS_ON", "Project", Category.WORK),
)
# These and LIFE_NODE_TYPES are extracted only with `infer_memories` on, and a tenant may define their names itself.
LIFE_EDGE_TYPES = _by_name(
    EdgeType("RELATED_TO", PERSON, Category.PEOPLE, detail="relation", stable=True),
    EdgeType("HAS_PET", ANIMAL, Category.PEOPLE, detail="species", stable=True),
    EdgeType("ALLERGIC_TO", "Thing", Category.HEALTH, stable=True),
    EdgeType("HAS_CONDITION", "Condition", Category.HEALTH, stable=True),
    EdgeType("FOLLOWS_DIET", "Preference", Category.HEALTH, one_among=_MEAT_DIETS, stable=True),
    EdgeType("HAS_ATTRIBUTE", "Thing", Category.IDENTITY, detail="attribute", one_per_detail=True, stable=True),
    EdgeType("COMES_FROM", "Place", Category.IDENTITY, stable=True),
    EdgeType("SPEAKS", "Thing", Category.IDENTITY, stable=True),
    EdgeType("DOES", "Activity", Category.PREFERENCE, stable=True),
    EdgeType("HAS", "Thing", Category.POSSESSION, ends_by_short_name=True, stable=True),
    EdgeType("WORKS_IN", "Thing", Category.WORK, stable=True),
    EdgeType("STUDIED", "Thing", Category.WORK, stable=True),
    EdgeType("STUDIED_AT", "Organization", Category.WORK, stable=True),
    EdgeType("VISITED", "Place", Category.EVENT),
    EdgeType("ATTENDED", "Activity", Category.EVENT),
)
# In the order in which a node's facts are printed.
EDGE_TYPES = CORE_EDGE_TYPES | LIFE_EDGE_TYPES


def built_in(name: str) -> EdgeType:
    """The category and the detail go with the name, even where a tenant has defined how the type behaves."""
    return EDGE_TYPES.get(name) or EdgeType(name)


@dataclass(frozen=True)
class Vocabulary:
    """The built-in types and the tenant's own."""

    node_types: tuple[str, ...]
    edge_types: Mapping[str, EdgeType]
    # Without the life types, an extractor gives no details and no unnamed relatives either.
    life: bool = True

    def edge_type(self, name: str) -> EdgeType:
        return self.edge_types.get(name) or EdgeType(name)

    @classmethod
    def with_own(
        cls, node_types: Sequence[str], own_edge_types: Sequence[Mapping[str, Any]], *, life: bool = True
    ) -> Self:
        edge_types = (EDGE_TYPES if life else CORE_EDGE_TYPES) | _by_name(*(EdgeType(**own) for own in own_edge_types))
        for edge_type in list(edge_types.values()):
            if edge_type.contradicts in edge_types:
                opposite = edge_types[edge_type.contradicts]
                edge_types[opposite.name] = replace(opposite, contradicts=opposite.contradicts or edge_type.name)
        return cls(tuple(dict.fromkeys([*(NODE_TYPES if life else CORE_NODE_TYPES), *node_types])), edge_types, life)
