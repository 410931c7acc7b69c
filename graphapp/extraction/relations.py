"""Each type of edge in plain words, and the types of node that suit its ends. Only forms keep to these."""

from dataclasses import dataclass

from graphapp.extraction.vocabulary import ANIMAL, NODE_TYPES, PERSON


@dataclass(frozen=True)
class Relation:
    words: str
    # The usual one is first.
    targets: tuple[str, ...] = NODE_TYPES
    sources: tuple[str, ...] = (PERSON,)
    # What to ask for, if the type has a detail.
    detail: str = ""


_BEINGS = (PERSON, ANIMAL)
_WORKERS = (PERSON, "Team", "Organization")
_SYSTEMS = ("Project", "Technology")
_TASTES = ("Preference", "Technology", "Thing", "Activity", "Place")

_RELATIONS = {
    "LIVES_IN": Relation("lives in", ("Place",), _BEINGS),
    "COMES_FROM": Relation("comes from", ("Place",), _BEINGS),
    "SPEAKS": Relation("speaks", ("Thing",)),
    "HAS_ATTRIBUTE": Relation("has the attribute", ("Thing",), NODE_TYPES, "Which attribute? Such as age"),
    "RELATED_TO": Relation("is related to", (PERSON,), detail="How? Such as wife or friend"),
    "HAS_PET": Relation("has the pet", (ANIMAL,), detail="Which animal? Such as dog"),
    "ALLERGIC_TO": Relation("is allergic to", ("Thing",), _BEINGS),
    "HAS_CONDITION": Relation("has the condition", ("Condition",), _BEINGS),
    "FOLLOWS_DIET": Relation("follows the diet", ("Preference",), _BEINGS),
    "PREFERS": Relation("likes", _TASTES, (*_WORKERS, ANIMAL), "If it is a favourite, of what? Such as band"),
    "DISLIKES": Relation("dislikes", _TASTES, (*_WORKERS, ANIMAL)),
    "DOES": Relation("does", ("Activity",), _BEINGS),
    "WORKS_AT": Relation("works at", ("Organization",)),
    "HAS_ROLE": Relation("has the role", ("Role",)),
    "MEMBER_OF": Relation("is a member of", ("Team", "Organization"), (PERSON, "Team")),
    "REPORTS_TO": Relation("reports to", (PERSON,), (PERSON, "Team")),
    "OWNS": Relation("is responsible for", _SYSTEMS, _WORKERS),
    "WORKS_ON": Relation("works on", ("Project",), _WORKERS),
    "USES": Relation("uses", ("Technology", "Project"), (*_WORKERS, *_SYSTEMS)),
    "DEPENDS_ON": Relation("depends on", _SYSTEMS, _SYSTEMS),
    "WORKS_IN": Relation("works in the field of", ("Thing",)),
    "STUDIED": Relation("studied", ("Thing",)),
    "STUDIED_AT": Relation("studied at", ("Organization",)),
    "HAS": Relation("has", ("Thing",), _WORKERS),
    "VISITED": Relation("visited", ("Place",)),
    "ATTENDED": Relation("attended", ("Activity",)),
}


def find_relation(type: str) -> Relation:
    """Nothing is known of what a tenant's own type joins."""
    return _RELATIONS.get(type) or Relation(type.replace("_", " ").lower(), sources=NODE_TYPES)
