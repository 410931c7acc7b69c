"""The last stage: the statements of a turn, read in the light of the turns before it, become claims."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest

from graphapp.extraction.drafts import SPEAKER, DraftAssertion, Entity, Turn
from graphapp.extraction.rules import mood, referents
from graphapp.extraction.rules.answers import find_questions, read_answer
from graphapp.extraction.rules.binding import make_claims
from graphapp.extraction.rules.clauses import find_statements
from graphapp.extraction.rules.focus import Focus
from graphapp.extraction.rules.mentions import PERSON, Mention, Statement
from graphapp.extraction.rules.subjects import is_note
from graphapp.extraction.rules.tokens import Sentence, split_sentences

_CONTEXT_SENTENCES = 12
# An assistant's turn is only ever context, and reading all of it would take most of extraction's time.
_CONTEXT_CHARS = 400


@dataclass
class ParsedSentence:
    sentence: Sentence
    statements: list[Statement]
    mentions: list[tuple[int, Mention]]

    @cached_property
    def asserted(self) -> list[bool]:
        return mood.mark_asserted(self.sentence)


@dataclass
class ParsedTurn:
    """All that can be read from a turn alone. It is read when first needed, which for most context is never."""

    turn: Turn

    @cached_property
    def sentences(self) -> list[ParsedSentence]:
        parsed: list[ParsedSentence] = []
        for sentence in self.tokenised:
            statements = find_statements(sentence)
            retraction = mood.find_retraction(sentence)
            taken_back = [statement for statement in statements if statement.end <= retraction]
            if retraction >= 0 and not taken_back and parsed:
                taken_back = parsed[-1].statements
            for statement in taken_back:
                statement.asserted = False
            parsed.append(ParsedSentence(sentence, statements, referents.find_passing_mentions(sentence)))
        return parsed

    @cached_property
    def tokenised(self) -> list[Sentence]:
        return list(split_sentences(self.turn.text if self.turn.role == "user" else self.turn.text[-_CONTEXT_CHARS:]))


def read_claims(index: int, current: ParsedTurn, context: Sequence[ParsedTurn]) -> list[DraftAssertion]:
    reply = _find_reply(current, context)
    if not reply and not any(each.asserted for parsed in current.sentences for each in parsed.statements):
        return []
    focus = Focus()
    for earlier in context:
        stated = focus.stated
        for _ in _read_sentences(earlier.sentences[-_CONTEXT_SENTENCES:], focus):
            pass
        if earlier.turn.role == "user" and earlier.turn.speaker != current.turn.speaker:
            focus.team = focus.employer = None
        if earlier.turn.role != "user":
            focus.recent, focus.stated = [], stated
        elif earlier.turn.speaker != current.turn.speaker:
            focus.stated = [claim for claim in focus.stated if claim.source != SPEAKER or claim in stated]
    others = {earlier.turn.speaker for earlier in context if _is_other_person(earlier.turn, current.turn)}
    focus.listener = Entity(PERSON, others.pop()) if len(others) == 1 else None
    focus.in_note = not context and _is_note(current)
    if focus.in_note:
        focus.person = SPEAKER
    # After someone else's words, "I love it" is about those.
    focus.item_age += 2
    focus.voice = SPEAKER
    claims = list(make_claims(reply, current.tokenised[0], focus)) if reply else []
    claims += _read_sentences(current.sentences, focus)
    unique: dict[object, DraftAssertion] = {}
    for claim in claims:
        unique.setdefault(
            (claim.start, claim.source, claim.type, claim.target, claim.holds), replace(claim, turn=index)
        )
    return list(unique.values())


def _is_other_person(turn: Turn, current: Turn) -> bool:
    is_named = all(name.strip() and name.isprintable() and "<" not in name for name in (turn.speaker, current.speaker))
    return is_named and turn.role == "user" and turn.speaker != current.speaker


def _is_note(current: ParsedTurn) -> bool:
    """A saved memory is a lone turn in the third person. With an "I" in it, "the customer" is someone else."""
    sentences = current.tokenised
    if not sentences or current.turn.speaker or not is_note(sentences[0]):
        return False
    return not any(
        sentence.asks or sentence.has(at, "speaker", "we", "own")
        for sentence in sentences
        for at in range(len(sentence.words))
    )


def _find_reply(current: ParsedTurn, context: Sequence[ParsedTurn]) -> Statement | None:
    if not context or not current.tokenised:
        return None
    if context[-1].turn.role != "assistant" and not _is_other_person(context[-1].turn, current.turn):
        return None
    questions = find_questions(context[-1].tokenised[-3:])
    statement = read_answer(questions, current.tokenised[0]) if questions else None
    return replace(statement, whereabouts=False) if statement else None


def _read_sentences(sentences: Sequence[ParsedSentence], focus: Focus) -> Iterator[DraftAssertion]:
    author: Entity | None = None
    reporting = False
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
            claims = make_claims(statement, sentence, focus)
            if statement.asserted and focus.voice is not None:
                yield from claims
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
        focus.on_jobs = not sentence.language.lists["job_words"].isdisjoint(sentence.words)
        focus.end_sentence()


def _opens_quotation(sentence: Sentence, colon: int) -> bool:
    end = sentence.tokens[colon].end
    return sentence.text[end : end + 8].lstrip()[:1] in '"“«>'
