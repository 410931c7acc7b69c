"""From the words that a model chose for an entity or a relation to the tenant's types."""

import re
from dataclasses import dataclass

from graphapp.extraction.names import fold
from graphapp.extraction.relations import find_relation
from graphapp.extraction.vocabulary import EDGE_TYPES, KINSHIP, NODE_TYPES, PERSON, Vocabulary

THING, RELATED_TO = "Thing", KINSHIP[PERSON]

_TIES = """
    wife husband spouse partner girlfriend boyfriend fiance fiancee sister brother sibling mother father parent son
    daughter child grandmother grandfather grandson granddaughter aunt uncle cousin niece nephew friend colleague
    coworker neighbour neighbor roommate mentor
""".split()  # noqa: SIM905
_KINDS = {
    PERSON: f"people human individual user contact member employee manager pessoa {' '.join(_TIES)}",
    "Organization": "organisation org company employer business startup school university institution empresa",
    "Project": "product app application repository repo codebase website initiative projeto",
    "Technology": "tech tool software framework library database platform tecnologia ferramenta",
    "Team": "group department squad equipe equipa",
    "Place": "location city town country region neighbourhood neighborhood venue lugar cidade pais",
    "Role": "job title position occupation profession cargo",
    "Preference": "interest diet preferencia",
    "Animal": "pet dog cat",
    "Activity": "event hobby sport conference meeting atividade evento",
    "Condition": "illness disease diagnosis",
}
# Present tenses only: "worked at" must not become the job that someone has now. With "<", it reads the other way round.
_RELATIONS = {
    "WORKS_AT": "works for, employed at, employed by, employee of, trabalha na, <employs",
    "WORKS_ON": "working on, develops, developing, building, contributes to",
    "LIVES_IN": "living in, resides in, based in, located in, mora em",
    "COMES_FROM": "from",
    "USES": "using, built with, written in, runs on, usa, <used by, <used in",
    "DEPENDS_ON": "requires, relies on",
    "PREFERS": "likes, loves, enjoys, interested in, gosta de",
    "DISLIKES": "hates, avoids",
    "HAS_ROLE": "works as",
    "MEMBER_OF": "belongs to, part of, <has member",
    "REPORTS_TO": "managed by, has manager, <manages, <manager of, <supervises",
    "OWNS": "owner of, manages, leads, maintains, responsible for, <owned by, <managed by, <maintained by",
    "HAS_PET": "has, owns, owner of, <pet of, <owned by, <belongs to",
    "HAS": "owns, owner of, <owned by, <belongs to",
    "HAS_CONDITION": "has, suffers from, diagnosed with",
    "DOES": "plays, practises, practices, has hobby",
    "STUDIED": "studies",
    "STUDIED_AT": "studies at, graduated from, attended",
    "VISITED": "travelled to, traveled to",
}
_MUTUAL = {"married to": "spouse", "friends with": "friend", "works with": "colleague"}
_FILLERS = {"is", "are", "a", "an", "the", "currently"}


@dataclass(frozen=True)
class Match:
    type: str
    # Whether the fact goes from the relation's second entity to its first.
    backwards: bool = False
    detail: str = ""


def spell_out(label: str) -> str:
    """ "worksAt", "WORKS_AT" and "works-at" are all "works at"."""
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", label).lower().split())


def match_kind(kind: str, vocabulary: Vocabulary) -> str | None:
    """By all of its words, or else by the last: a "software project" is a project."""
    words = fold(spell_out(kind)).split()
    known = {word: name for name, spellings in _KINDS.items() for word in spellings.split()}
    known |= {"programminglanguage": "Technology"} | {name.lower(): name for name in vocabulary.node_types}
    forms = [form for stem in ("".join(words), *words[-1:]) for form in (stem, stem.removesuffix("s"))]
    return next((known[form] for form in forms if form in known), None)


def match_relation(label: str, ends: tuple[str | None, str | None], vocabulary: Vocabulary) -> Match | None:
    """`ends` are the types of its two entities, or None where that is not known."""
    words = " ".join(word for word in fold(spell_out(label)).split() if word not in _FILLERS)
    name = words.upper().replace(" ", "_")
    if name in vocabulary.edge_types and name not in EDGE_TYPES:
        return Match(name)
    options = [Match(name)] if name in EDGE_TYPES else []
    for edge_type, spellings in _RELATIONS.items():
        options += [Match(edge_type, each[0] == "<") for each in spellings.split(", ") if each.lstrip("<") == words]
    if words in _MUTUAL:
        options.append(Match(RELATED_TO, detail=_MUTUAL[words]))
    elif (tie := words.removeprefix("has ").removesuffix(" of")) in _TIES:
        options.append(Match(RELATED_TO, words.endswith(" of"), tie))
    # An end of no known type suits a relation that can mean only one thing.
    assumed = [end if end in NODE_TYPES else None if len(options) == 1 else THING for end in ends]
    return next((option for option in options if _suits(option, assumed)), None)


def _suits(match: Match, ends: list[str | None]) -> bool:
    source, target = reversed(ends) if match.backwards else ends
    relation = find_relation(match.type)
    return source in (None, *relation.sources) and target in (None, *relation.targets)
