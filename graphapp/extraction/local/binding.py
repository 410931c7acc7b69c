"""A statement's facts, with the entities that its names and pronouns stand for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product

from graphapp.extraction.claims import NAMED, SPEAKER, Claim, Entity
from graphapp.extraction.local.focus import Focus
from graphapp.extraction.local.mentions import (
    ORGANIZATION,
    PERSON,
    PLACE,
    PREFERENCE,
    PROJECT,
    TEAM,
    TECHNOLOGY,
    Statement,
)
from graphapp.extraction.local.templates import CURRENT, Fact
from graphapp.extraction.local.tokens import Sentence
from graphapp.extraction.names import fold, name_key

INSTEAD = "INSTEAD"
"""The relation of "Emeka does": whatever was denied just before."""
ALSO = "ALSO"
"""The relation of "so does Emeka": whatever was stated just before."""

_STATED, _INFERRED = 0.8, 0.7
_MOST_PAIRS = 60
# One wording can serve several relations ("I left X", "trabalho no X"). A name's known type then picks among them.
_RETYPED = {
    ("WORKS_AT", PROJECT): "WORKS_ON",
    ("WORKS_AT", TEAM): "MEMBER_OF",
    ("WORKS_AT", PLACE): "LIVES_IN",
    ("PREFERS", PERSON): "",
    ("DISLIKES", PERSON): "",
}

Entities = dict[str, list[Entity]]


def make_claims(statement: Statement, sentence: Sentence, focus: Focus) -> list[Claim]:
    """The statement's claims. What it names becomes the focus."""
    changes = any(sentence.has(at, "changes") for at in range(statement.start - 2, statement.end + 2))
    wanted = {"subject": statement.kinds.get("subject", "")}
    entities = {
        label: [
            entity
            for mention in mentions
            for entity in focus.resolve_all(mention, wanted.get(label, ""), changes=changes)
        ]
        for label, mentions in statement.labels.items()
    }
    pronouns = {mention.pronoun for mentions in statement.labels.values() for mention in mentions}
    if "we" in pronouns:
        entities["subject"] = _find_migrants(entities, focus) or entities["subject"]
    confidence = _STATED if pronouns <= {"", "speaker", "user_words"} else _INFERRED
    claims = []
    for fact in statement.facts:
        if not _suits_pronouns(fact, pronouns, entities):
            continue
        if "there" in pronouns and changes and not fact.holds and not entities.get(fact.target):
            fact = replace(fact, target=CURRENT)
        for source, relation, target in _bind_fact(fact, entities, focus):
            claims.append(Claim(0, source, relation, target, fact.holds, confidence, sentence.start, sentence.end))
    focus.note_claims(claims if statement.asserted else [], entities["subject"])
    _note_entities(statement, entities, focus)
    return claims


def _suits_pronouns(fact: Fact, pronouns: set[str], entities: Entities) -> bool:
    if "we" in pronouns and fact.source == "subject" and fact.relation in (NAMED, "OWNS", "HAS_ROLE"):
        return False
    if "unsaid" in pronouns and fact.relation == "WORKS_ON":
        return all(entity.type != TECHNOLOGY for entity in entities[fact.target])  # "Works on Firefox"
    return True


def _find_migrants(entities: Entities, focus: Focus) -> list[Entity]:
    """In "we moved from X to Y", "we" are whoever and whatever was just said to use X."""
    old = entities.get("old") or []
    if len(old) != 1 or old[0].type != TECHNOLOGY:
        return []
    users = focus.users.get(name_key(TECHNOLOGY, old[0].name), [])
    return [user for user in dict.fromkeys(users) if user == SPEAKER or user.type != PERSON]


def _note_entities(statement: Statement, entities: Entities, focus: Focus) -> None:
    types = {entity.type for group in entities.values() for entity in group}
    if PROJECT not in types and types & {TECHNOLOGY, PREFERENCE}:
        focus.thing = None  # "It" may now be the tool or the thing liked.
    # The subject is noted last: it is the likeliest referent of the next pronoun.
    is_introduction = any(fact.relation == NAMED for fact in statement.facts)
    for label in reversed(entities):
        for entity in entities[label] if label != "old" else ():
            if entity != focus.listener and (not is_introduction or entity.type != PERSON):
                focus.note(entity)
        if len(entities[label]) > 1:
            focus.item = None
        if sum(entity.type == PERSON for entity in entities[label]) > 1:
            focus.person = None
    if PROJECT in types:
        focus.item = None
    if focus.in_note and entities["subject"] == [SPEAKER] and not any(person.name for person in focus.people):
        focus.person = SPEAKER


def _bind_fact(fact: Fact, entities: Entities, focus: Focus) -> Iterator[tuple[Entity, str, Entity | None]]:
    sources = entities[fact.source]
    if fact.relation in (INSTEAD, ALSO):
        yield from _repeat_recent(sources, focus, holds=fact.relation == ALSO)
        return
    targets: Sequence[Entity | None] = [None] if fact.target == CURRENT else entities[fact.target]
    for source, target in islice(product(sources, targets), _MOST_PAIRS):
        relation = fact.relation
        if relation == NAMED and source != SPEAKER:
            continue
        if target and fold(source.name) == fold(target.name) and (source.type == target.type or relation != "WORKS_ON"):
            continue
        if relation not in ("USES", "DEPENDS_ON") and source.type not in (PERSON, TEAM):
            source = Entity(PERSON, source.name) if fact.source == "subject" else source
        known_type = focus.types.get(fold(target.name), "") if target else ""
        if target and (relation, known_type) in _RETYPED and target.type in (ORGANIZATION, PREFERENCE):
            # Whoever works in a place need not live there.
            if known_type == PLACE and fact.holds:
                continue
            relation, target = _RETYPED[relation, known_type], Entity(known_type, target.name)
        if relation:
            yield source, relation, target


def _repeat_recent(subjects: list[Entity], focus: Focus, *, holds: bool) -> Iterator[tuple[Entity, str, Entity | None]]:
    """The last statement's claims, said of other subjects."""
    for subject, claim in islice(product(subjects, focus.recent), _MOST_PAIRS):
        if claim.holds != holds or claim.target is None or claim.type == NAMED:
            continue
        if claim.source in focus.recent_subjects:
            is_alike = not subject.name or (subject.type == PROJECT) == (claim.source.type == PROJECT)
            yield subject if is_alike else Entity(claim.source.type, subject.name), claim.type, claim.target
        elif claim.target in focus.recent_subjects and subject.name:
            yield claim.source, claim.type, Entity(claim.target.type, subject.name)
