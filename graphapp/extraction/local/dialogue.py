"""The last stage: the statements of a turn, read in the light of the turns before it, become claims."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product, zip_longest

from graphapp.extraction.claims import NAMED, SPEAKER, Claim, Entity, Turn
from graphapp.extraction.local import mood, referents
from graphapp.extraction.local.answers import read_answer
from graphapp.extraction.local.clauses import find_statements
from graphapp.extraction.local.mentions import (
    ORGANIZATION,
    PERSON,
    PREFERENCE,
    PROJECT,
    TEAM,
    TECHNOLOGY,
    Mention,
    Statement,
)
from graphapp.extraction.local.referents import Focus
from graphapp.extraction.local.templates import CURRENT, Fact
from graphapp.extraction.local.tokens import Sentence, split_sentences
from graphapp.extraction.names import fold

SAME = "SAME"
"""The relation of "Emeka does": whatever was denied just before."""

_STATED, _INFERRED = 0.8, 0.7
_CONTEXT_SENTENCES = 12
_MOST_PAIRS = 60


@dataclass
class ParsedSentence:
    sentence: Sentence
    statements: list[Statement]
    mentions: list[tuple[int, Mention]]


@dataclass
class ParsedTurn:
    """All that can be read from a turn alone."""

    turn: Turn
    sentences: list[ParsedSentence]


def parse_turn(turn: Turn) -> ParsedTurn:
    parsed: list[ParsedSentence] = []
    for sentence in split_sentences(turn.text):
        statements = find_statements(sentence)
        retraction = mood.find_retraction(sentence)
        taken_back = [statement for statement in statements if statement.end <= retraction]
        if retraction >= 0 and not taken_back and parsed:
            taken_back = parsed[-1].statements
        for statement in taken_back:
            statement.asserted = False
        parsed.append(ParsedSentence(sentence, statements, referents.find_passing_mentions(sentence)))
    return ParsedTurn(turn, parsed)


def read_claims(index: int, current: ParsedTurn, context: Sequence[ParsedTurn]) -> list[Claim]:
    focus = Focus()
    for earlier in context:
        for _ in _read_sentences(earlier.sentences[-_CONTEXT_SENTENCES:], focus):
            pass
        if earlier.turn.role == "user" and earlier.turn.speaker != current.turn.speaker:
            focus.team = None
    claims = [*_read_reply(current, context, focus), *_read_sentences(current.sentences, focus)]
    unique: dict[object, Claim] = {}
    for claim in claims:
        unique.setdefault(
            (claim.start, claim.source, claim.type, claim.target, claim.holds), replace(claim, turn=index)
        )
    return list(unique.values())


def _read_reply(current: ParsedTurn, context: Sequence[ParsedTurn], focus: Focus) -> Iterator[Claim]:
    if not context or context[-1].turn.role != "assistant" or not current.sentences:
        return
    questions = [parsed.sentence for parsed in context[-1].sentences[-3:] if parsed.sentence.asks]
    answer = current.sentences[0].sentence
    if questions and (statement := read_answer(questions, answer)):
        focus.voice = SPEAKER
        yield from _make_claims(statement, answer, focus, [])


def _read_sentences(sentences: Sequence[ParsedSentence], focus: Focus) -> Iterator[Claim]:
    author: Entity | None = None
    reporting = False
    recent: list[Claim] = []
    for parsed, following in zip_longest(sentences, sentences[1:]):
        sentence = parsed.sentence
        if sentence.quoted and following and (named := referents.find_later_author(following.sentence)):
            author = focus.resolve(named)
        focus.voice = author if sentence.quoted or reporting else SPEAKER
        speech = None if sentence.quoted else referents.find_reported_speech(sentence)
        mentions = iter(parsed.mentions)
        pending = next(mentions, None)
        for statement in parsed.statements:
            while pending and pending[0] < statement.start:
                focus.note_passing(pending[1])
                pending = next(mentions, None)
            if speech and statement.start > speech[0]:
                focus.voice = focus.resolve(speech[1]) if speech[1] else None
            recent = _make_claims(statement, sentence, focus, recent)
            if statement.asserted and focus.voice is not None:
                yield from recent
            while pending and pending[0] < statement.end:
                pending = next(mentions, None)
        for _, mention in [pending, *mentions] if pending else []:
            focus.note_passing(mention)
        if not sentence.quoted:
            introduces, writer = referents.find_author(sentence)
            if introduces or not reporting:
                author = focus.resolve(writer) if writer else None
            # Unquoted, nothing marks the end of the other's words, so the rest of the turn is taken as theirs.
            if speech and sentence.has(speech[0] - 1, "speech_verbs") and not _opens_quotation(sentence, speech[0]):
                reporting, author = True, focus.resolve(speech[1]) if speech[1] else None
        focus.end_sentence()


def _opens_quotation(sentence: Sentence, colon: int) -> bool:
    end = sentence.tokens[colon].end
    return sentence.text[end : end + 8].lstrip()[:1] in '"“«>'


def _make_claims(statement: Statement, sentence: Sentence, focus: Focus, recent: list[Claim]) -> list[Claim]:
    wanted = statement.kinds.get("subject", "")
    entities = {
        label: [entity for mention in mentions if (entity := focus.resolve(mention, wanted * (label == "subject")))]
        for label, mentions in statement.labels.items()
    }
    pronouns = {mention.pronoun for mentions in statement.labels.values() for mention in mentions}
    confidence = _STATED if pronouns <= {"", "speaker"} else _INFERRED
    claims = []
    for fact in statement.facts:
        if "we" in pronouns and fact.source == "subject" and fact.relation in (NAMED, "OWNS", "HAS_ROLE"):
            continue
        for source, relation, target in _bind_fact(fact, entities, focus, recent):
            claims.append(Claim(0, source, relation, target, fact.holds, confidence, sentence.start, sentence.end))
            if relation == "MEMBER_OF" and fact.holds and target:
                focus.note_membership(source, target)
    types = {entity.type for group in entities.values() for entity in group}
    if PROJECT not in types and types & {TECHNOLOGY, PREFERENCE}:
        focus.thing = None  # "It" may now be the tool or the thing liked.
    # The subject is noted last: it is the likeliest referent of the next pronoun.
    is_introduction = any(fact.relation == NAMED for fact in statement.facts)
    for label in reversed(entities):
        for entity in entities[label]:
            if not is_introduction or entity.type != PERSON:
                focus.note(entity)
        if sum(entity.type == PERSON for entity in entities[label]) > 1:
            focus.person = None
    return claims


def _bind_fact(
    fact: Fact, entities: dict[str, list[Entity]], focus: Focus, recent: list[Claim]
) -> Iterator[tuple[Entity, str, Entity | None]]:
    sources = entities[fact.source]
    if fact.relation == SAME:
        denials = [claim for claim in recent if not claim.holds and claim.target]
        yield from ((source, claim.type, claim.target) for source in sources for claim in denials[:1])
        return
    targets: Sequence[Entity | None] = [None] if fact.target == CURRENT else entities[fact.target]
    for source, target in list(product(sources, targets))[:_MOST_PAIRS]:
        relation = fact.relation
        if relation == NAMED and source != SPEAKER:
            continue
        if target and fold(source.name) == fold(target.name):
            continue
        if relation not in ("USES", "DEPENDS_ON") and source.type not in (PERSON, TEAM):
            source = Entity(PERSON, source.name) if fact.source == "subject" else source
        if target and target.type == ORGANIZATION and focus.types.get(fold(target.name)) == PROJECT:
            # Portuguese has one wording for working at a company and on a project.
            relation, target = "WORKS_ON", Entity(PROJECT, target.name)
        yield source, relation, target
