"""A statement's facts, with the entities that its names and pronouns stand for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product

from graphapp.extraction.drafts import NAMED, SPEAKER, DraftAssertion, Entity
from graphapp.extraction.names import fold, name_key
from graphapp.extraction.rules.focus import Focus
from graphapp.extraction.rules.mentions import (
    ORGANIZATION,
    PERSON,
    PLACE,
    PREFERENCE,
    PROJECT,
    TEAM,
    TECHNOLOGY,
    Statement,
)
from graphapp.extraction.rules.templates import CURRENT, NEARBY, Fact
from graphapp.extraction.rules.tokens import Sentence

INSTEAD = "INSTEAD"
"""The relation of "Emeka does": whatever was denied just before."""
ALSO = "ALSO"
"""The relation of "so does Emeka": whatever was stated just before."""
RATHER = "RATHER"
"""The relation of "it's Kotlin": whatever was denied just before, with this target."""
MEANT = "MEANT"
"""The relation of "I meant Bristol": whatever was stated just before, with this target. It ends the first."""
MINE = "MINE"
"""The relation of "mine is Oksana": whatever another speaker just said of themselves, with this target."""

_STATED, _INFERRED = 0.8, 0.7
_MOST_PAIRS = 60
_SIGN_WORDS = 6
_YEAR = re.compile(r"(?:19|20)\d\d")
# One wording can serve several relations ("I left X", "trabalho no X"). A name's known type then picks among them.
_RETYPED = {
    ("WORKS_AT", PROJECT): "WORKS_ON",
    ("WORKS_AT", TEAM): "MEMBER_OF",
    ("WORKS_AT", PLACE): "LIVES_IN",
    ("PREFERS", PERSON): "",
    ("DISLIKES", PERSON): "",
}

Entities = dict[str, list[Entity]]


def make_claims(statement: Statement, sentence: Sentence, focus: Focus) -> list[DraftAssertion]:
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
    is_visit = statement.whereabouts and not _is_about_job(statement, sentence, entities, focus)
    for fact in [] if is_visit else statement.facts:
        if not _suits_pronouns(fact, pronouns, entities):
            continue
        if "there" in pronouns and changes and not fact.holds and not entities.get(fact.target):
            fact = replace(fact, target=CURRENT)
        for source, relation, target in _bind_fact(fact, entities, focus):
            claims.append(
                DraftAssertion(0, source, relation, target, fact.holds, confidence, sentence.start, sentence.end)
            )
    if claims and statement.facts[0].relation == MEANT:
        claims.insert(0, replace(focus.recent[0], holds=False, start=sentence.start, end=sentence.end))
    focus.note_claims(claims if statement.asserted else [], entities["subject"])
    _note_entities(statement, entities, focus)
    return claims


def _is_about_job(statement: Statement, sentence: Sentence, entities: Entities, focus: Focus) -> bool:
    """ "I'm at Fennel now" is, if it comes with a role or a length of service, or in talk of jobs."""
    if any(fact.relation in ("HAS_ROLE", "MEMBER_OF") for fact in statement.facts) or focus.employer in entities["org"]:
        return True
    if sentence.word(sentence.skip(statement.end, "adverbs")).endswith(sentence.language.endings["gerunds"]):
        return False  # "at Walmart buying snacks"
    if focus.on_jobs or any(claim.type in ("WORKS_AT", "HAS_ROLE") and not claim.holds for claim in focus.recent):
        return True
    near = range(statement.start - _SIGN_WORDS, statement.end + _SIGN_WORDS)
    return any(sentence.has(at, "job_words", "tenures") or _YEAR.fullmatch(sentence.word(at)) for at in near)


def _suits_pronouns(fact: Fact, pronouns: set[str], entities: Entities) -> bool:
    if "we" in pronouns and fact.source == "subject" and fact.relation in (NAMED, "OWNS", "HAS_ROLE"):
        return False
    if "you" in pronouns and fact.relation == "USES":
        return False  # "You use rebase for that" is advice.
    if "unsaid" in pronouns and fact.relation == "WORKS_ON":
        return all(entity.type != TECHNOLOGY for entity in entities[fact.target])  # "Works on Firefox"
    return True


def _find_migrants(entities: Entities, focus: Focus) -> list[Entity]:
    """In "we moved from X to Y", "we" are whoever and whatever was just said to use X."""
    old = entities.get("old") or []
    if len(old) != 1 or old[0].type != TECHNOLOGY:
        return []
    key = name_key(TECHNOLOGY, old[0].name)
    uses = (claim for claim in focus.stated if claim.type == "USES")
    users = [claim.source for claim in uses if claim.target and name_key(TECHNOLOGY, claim.target.name) == key]
    return [user for user in users if user == SPEAKER or user.type != PERSON]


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
    if NEARBY in (fact.source, fact.target):
        yield from _find_replaced(fact, entities, focus)
        return
    if fact.relation in (RATHER, MEANT, MINE):
        yield from _swap_target(entities[fact.target], fact.relation, focus)
        return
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
        if relation == "LIVES_IN" and focus.types.get(fold(source.name), source.type) in (ORGANIZATION, TEAM):
            continue  # "Oxbow is based in Oslo"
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


def _swap_target(names: list[Entity], relation: str, focus: Focus) -> Iterator[tuple[Entity, str, Entity]]:
    """The last statement's first claim, with another target."""
    for name, claim in product(names, focus.recent[:1]):
        is_fitting = claim.target and (name.type == TECHNOLOGY) == (claim.target.type == TECHNOLOGY)
        if not claim.target or not is_fitting or claim.type == NAMED or claim.holds == (relation == RATHER):
            continue
        if name.type == PERSON and claim.target.type != PERSON:
            continue
        if relation != MINE or claim.source == SPEAKER:
            yield claim.source, claim.type, Entity(claim.target.type, name.name)


def _find_replaced(fact: Fact, entities: Entities, focus: Focus) -> Iterator[tuple[Entity, str, Entity | None]]:
    """What "I switched to Emacs" or "Ana took it over" leaves behind, where the chat has just said so."""
    named = {fold(entity.name) for group in entities.values() for entity in group}
    label = fact.target if fact.source == NEARBY else fact.source
    for entity in entities[label]:
        found = []
        for claim in focus.stated:
            kept, replaced = (claim.target, claim.source) if fact.source == NEARBY else (claim.source, claim.target)
            if claim.type == fact.relation and kept and replaced and fold(kept.name) == fold(entity.name):
                found.append((claim, replaced))
        if len(found) == 1 and fold(found[0][1].name) not in named:
            yield found[0][0].source, fact.relation, found[0][0].target
