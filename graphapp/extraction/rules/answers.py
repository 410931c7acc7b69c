"""A yes, a no or a bare name, read against the question that the assistant has just asked."""

from collections.abc import Sequence
from dataclasses import replace

from graphapp.extraction.rules.clauses import find_statements
from graphapp.extraction.rules.matching import match_rules
from graphapp.extraction.rules.mentions import ME, Mention, Statement
from graphapp.extraction.rules.phrases import read_phrase
from graphapp.extraction.rules.tokens import Sentence

_LONGEST_QUESTION = 40
_SPEAKERS = ("speaker", "we")


def find_questions(sentences: Sequence[Sentence]) -> list[Sentence]:
    """ "Is that right?" asks about the sentence before it."""
    questions = []
    for before, sentence in zip([None, *sentences], sentences, strict=False):
        positions = range(len(sentence.words))
        is_tag = all(sentence.has(at, "tags", "tag_padding") for at in positions)
        if sentence.asks or any(sentence.has(at, "asking") for at in positions):
            questions.append(before if is_tag and before and not before.asks else sentence)
    return questions


def read_answer(questions: Sequence[Sentence], answer: Sentence) -> Statement | None:
    *earlier, question = questions
    if len(question.words) > _LONGEST_QUESTION or answer.quoted or (answer.asks and "," not in answer.words):
        return None
    # After two questions of one sort, a short answer could be to either.
    if any(_is_open(other) == _is_open(question) for other in earlier):
        return None
    is_request = any(question.has(at, "asking") for at in range(len(question.words)))
    return _read_open_answer(question, answer) or (None if is_request else _read_closed_answer(question, answer))


def _is_open(question: Sentence) -> bool:
    return not question.language.lists["question_words"].isdisjoint(question.words)


def _read_open_answer(question: Sentence, answer: Sentence) -> Statement | None:
    """ "Where do you live?" "Porto." """
    for at in range(len(question.words)):
        for match in match_rules(question, at, question.language.questions):
            labels = {slot.label: mentions for slot, mentions in match.bindings}
            start = answer.skip(0, "interjections", "answer_padding")
            is_self = answer.has(0, "speaker") and answer.has(1, "auxiliaries") and answer.is_boundary(2)
            start = 0 if is_self else start
            if found := _read_bare_answer(answer, start, match.rule.asks):
                return Statement(0, 0, list(match.rule.means), {"subject": (ME,), **labels, "answer": found}, {})
    return None


def _read_closed_answer(question: Sentence, answer: Sentence) -> Statement | None:
    """ "Do you still live in Oslo?" "Yes." or "No, in Bergen." """
    if any(question.has(at, "modals", "conditions", "negators", "future") for at in range(len(question.words) - 1)):
        return None
    question = _undo_inversion(question)
    statements = find_statements(_turn_around(question))
    if not statements or not statements[-1].facts:
        return None
    asked = statements[-1]
    subject = asked.labels["subject"]
    # "Since you use Jenkins, have you cleared the cache?" asks about the cache.
    rest = range(asked.end, len(question.words))
    offers_choice = question.has(asked.end, "or")
    if not offers_choice and not all(question.has(at, "tags", "adverbs", "times", "tag_padding") for at in rest):
        return None
    is_about_asker = any(question.has(at, *_SPEAKERS, "own") for at in range(asked.start, asked.end))
    is_addressed = any(question.has(at, "yours") for at in range(asked.start, asked.end))
    is_speakers = subject[0].pronoun in _SPEAKERS or any(
        "speaker" in (fact.source, fact.target) for fact in asked.facts
    )
    if is_about_asker or (is_speakers and not is_addressed):
        return None
    labels = asked.labels | {"subject": (ME,) if subject[0].pronoun == "you" else subject}
    at = answer.skip(0, "hesitations")
    if _is_yes(answer, at) and not offers_choice:
        is_qualified = any(answer.has(later, "negators", "past", "contrasts", "modals") for later in range(at, at + 5))
        return None if is_qualified else replace(asked, labels=labels, asserted=True)
    fact = asked.facts[0]
    if fact.target == "subject" and fact.source == "speaker":
        fact = replace(fact, target="asked")
        labels["asked"], asked.kinds["asked"] = labels["subject"], "person"
    if not fact.holds or fact.target == "subject" or not (offers_choice or answer.has(at, "no")):
        return None
    ended = [] if offers_choice else [replace(fact, holds=False)]
    start = answer.skip(at, "no", "interjections", "answer_padding")
    kind = asked.kinds[fact.target]
    chosen = _read_chosen(question, asked, kind, answer, start) if offers_choice else ()
    if found := chosen or _read_bare_answer(answer, start, kind):
        return Statement(0, 0, [*ended, replace(fact, target="answer")], labels | {"answer": found}, {})
    return Statement(0, 0, ended, labels, {}) if ended and answer.is_boundary(at + 1) else None


def _read_chosen(question: Sentence, asked: Statement, kind: str, answer: Sentence, start: int) -> tuple[Mention, ...]:
    """ "Email or SMS?" "The latter." """
    at = answer.skip(start, "articles")
    other = read_phrase(question, question.skip(asked.end + 1, "prepositions"), kind)
    if not other or len(asked.last) != 1 or other.end < len(question.words):
        return ()
    if at == start or not answer.is_boundary(answer.skip(at + 1, "the_one")):
        return ()
    return asked.last if answer.has(at, "first_choice") else other.mentions if answer.has(at, "last_choice") else ()


def _is_yes(answer: Sentence, at: int) -> bool:
    """A word for yes, or the verb alone: "I still do", "moro sim"."""
    verb = answer.skip(at, "speaker", "we", "person_pronouns", "thing_pronouns", "adverbs")
    return answer.has(at, "yes") or (answer.has(verb, "auxiliaries", "speaker_verbs") and answer.is_boundary(verb + 1))


def _read_bare_answer(answer: Sentence, start: int, kind: str) -> tuple[Mention, ...]:
    """Names that make up a whole clause. The question has said what they are, so the answer's capitals do not count."""
    if kind == "person" and answer.has(start, "myself"):
        return (ME,) if answer.is_boundary(answer.skip(start + 1, "auxiliaries", "adverbs")) else ()
    if answer.has(start - 1, "speaker"):
        return ()  # "I run ops" is a clause of its own.
    phrase = read_phrase(replace(answer, cased=False), start, kind)
    if phrase is None or not all(mention.name for mention in phrase.mentions):
        return ()
    end = answer.skip(phrase.end, "adverbs", "times")
    end += answer.has(end, "auxiliaries") and answer.is_boundary(end + 1)  # "Ines is"
    return phrase.mentions if answer.is_boundary(end) and not answer.has(end, "or") else ()


def _undo_inversion(question: Sentence) -> Sentence:
    """ "are you a nurse" to "you are a nurse"."""
    tokens = list(question.tokens)
    for at in range(len(tokens) - 1):
        if question.has(at, "inverted") and question.has(at + 1, "you", "person_pronouns", "thing_pronouns"):
            tokens[at], tokens[at + 1] = tokens[at + 1], tokens[at]
    name_end = next(
        (at for at in range(1, len(tokens)) if not (question.is_capitalised(at) and question.is_open(at))), 1
    )
    if question.has(0, "inverted") and name_end > 1:
        tokens[:name_end] = [*tokens[1:name_end], tokens[0]._replace(text=tokens[0].word)]
    return replace(question, tokens=tokens)


def _turn_around(question: Sentence) -> Sentence:
    """ "Marcus is your manager" as the listener would say it."""
    own = min(question.language.lists["own"])
    tokens = [
        token._replace(word=own) if question.has(at, "yours") else token for at, token in enumerate(question.tokens)
    ]
    return replace(question, tokens=tokens)
