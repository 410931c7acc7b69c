"""Stage 3: a sentence to its statements.

Chat has little punctuation, so a clause is found from its verb: a template that fits, the subject before it, and any
tails after it. Every look to either side is bounded, which keeps the time linear in the text.
"""

from dataclasses import replace

from graphapp.extraction.local import mood
from graphapp.extraction.local.matching import Match, match_rules
from graphapp.extraction.local.mentions import ME, Statement
from graphapp.extraction.local.subjects import Subject, find_subject
from graphapp.extraction.local.templates import CURRENT, Fact
from graphapp.extraction.local.tokens import Sentence

_MOST_TAILS = 6


def find_statements(sentence: Sentence) -> list[Statement]:
    """The statements of a sentence in order, those that it only asks or supposes included."""
    statements: list[Statement] = []
    asserted: list[bool] = []
    at = 0
    while at < len(sentence.words):
        previous = statements[-1] if statements else None
        statement = (
            _read_statement(sentence, at, previous) if sentence.words[at] in sentence.language.statements else None
        )
        if statement is None:
            at += 1
            continue
        asserted = asserted or mood.mark_asserted(sentence)
        statement.asserted = asserted[at] and not mood.is_put_off(sentence, statement.start, statement.end)
        # "Since I quit my job" may be about a job before the current one.
        if any(fact.target == CURRENT for fact in statement.facts) and sentence.has(
            statement.start - 1, "prepositions"
        ):
            statement.asserted = False
        statements.append(statement)
        at = statement.end
    return statements


def _read_statement(sentence: Sentence, at: int, previous: Statement | None) -> Statement | None:
    for match in match_rules(sentence, at, sentence.language.statements):
        subject = find_subject(sentence, at, match.rule.subject, previous)
        if subject is None:
            continue
        # "Living in Paris would be great": the whole phrase is the subject of another verb.
        is_gerund = (
            subject.implied
            and subject.start == at
            and sentence.words[at].endswith(sentence.language.endings["gerunds"])
        )
        if is_gerund and sentence.has(sentence.skip(match.end, "adverbs"), "modals", "third_person_verbs"):
            continue
        negated = subject.negated or any(
            sentence.has(index, "negators") for index in range(at, _verb_end(sentence, at))
        )
        statement = Statement(
            subject.start, at, [], {"speaker": (ME,), "subject": subject.mentions}, {"subject": match.rule.subject}
        )
        _extend(statement, match)
        statement.facts = _choose_facts(sentence, match, subject._replace(negated=negated))
        if not negated:
            _read_tails(sentence, statement, ended=subject.past or not any(fact.holds for fact in statement.facts))
        return statement
    return None


def _verb_end(sentence: Sentence, at: int) -> int:
    """Past the words that a template itself takes after an auxiliary: "am no longer a nurse"."""
    return sentence.skip(at + 1, "negators", "adverbs") if sentence.has(at, "auxiliaries") else at


def _choose_facts(sentence: Sentence, match: Match, subject: Subject) -> list[Fact]:
    rule = match.rule
    if not subject.negated and not subject.past:
        return list(rule.means)
    if subject.negated and subject.past:
        return []
    if subject.negated and rule.denied is not None:
        return list(rule.denied)
    # "I don't use Python at work" leaves the fact standing, and "I didn't move from A to B" ends nothing.
    is_narrowed = subject.negated and sentence.has(match.end, "prepositions", "narrowing")
    if is_narrowed or not all(fact.holds for fact in rule.means):
        return []
    return [replace(rule.means[0], holds=False)] if rule.means else []


def _read_tails(sentence: Sentence, statement: Statement, *, ended: bool) -> None:
    for _ in range(_MOST_TAILS):
        match = _find_tail(sentence, statement)
        if match is None:
            return
        _extend(statement, match)
        if not ended:
            statement.facts += match.rule.means


def _find_tail(sentence: Sentence, statement: Statement) -> Match | None:
    relations = {fact.relation for fact in statement.facts}
    at = statement.end + (sentence.word(statement.end) in (",", "(", "—"))
    for start in dict.fromkeys((statement.end, at, sentence.skip(at, "adverbs", "times"))):
        for match in match_rules(sentence, start, sentence.language.tails):
            labels = {slot.label for slot, _ in match.bindings}
            needed = {label for fact in match.rule.means for label in (fact.source, fact.target)} - labels
            if (
                match.rule.after & relations
                and needed <= statement.labels.keys()
                and labels.isdisjoint(statement.labels)
            ):
                return match
    return None


def _extend(statement: Statement, match: Match) -> None:
    statement.end = match.end
    for slot, mentions in match.bindings:
        statement.labels[slot.label] = statement.last = mentions
        statement.kinds[slot.label] = slot.kind
