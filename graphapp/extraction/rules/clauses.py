"""Stage 3: a sentence to its statements.

Chat has little punctuation, so a clause is found from its verb: a template that fits, the subject before it, and any
tails after it. Every look to either side is bounded, which keeps the time linear in the text.
"""

from dataclasses import replace

from graphapp.extraction.rules import mood
from graphapp.extraction.rules.matching import Match, match_parts, match_rules
from graphapp.extraction.rules.mentions import ME, Statement
from graphapp.extraction.rules.named_subjects import Subject
from graphapp.extraction.rules.subjects import TYPES, find_subject
from graphapp.extraction.rules.templates import CURRENT, Fact, Rule, Slot, Words
from graphapp.extraction.rules.tokens import Sentence

_OBJECT_KINDS = ("name", "role", "liking", "tech", "place", "org")
_MOST_TAILS = 6
_LONGEST_GAPPED_SUBJECT = 5


def find_statements(sentence: Sentence) -> list[Statement]:
    """The statements of a sentence in order, those that it only asks or supposes included."""
    statements: list[Statement] = []
    asserted: list[bool] = []
    at = 0
    while at < len(sentence.words):
        previous = statements[-1] if statements else None
        found = _read_statement(sentence, at, previous) if sentence.words[at] in sentence.language.statements else None
        if found is None:
            at += 1
            continue
        statement, rule = found
        asserted = asserted or mood.mark_asserted(sentence)
        # A template can start with a question word and answer it too: "quem cuida do Farol é a Bia".
        is_cleft = sentence.has(at, "question_words") and not sentence.asks and (at == 0 or asserted[at - 1])
        statement.asserted = (asserted[at] or is_cleft) and not mood.is_put_off(
            sentence, statement.start, statement.end
        )
        # "Since I quit my job" may be about a job before the current one.
        if any(fact.target == CURRENT for fact in statement.facts) and sentence.has(
            statement.start - 1, "prepositions"
        ):
            statement.asserted = False
        statements.append(statement)
        while gapped := _read_gapped(sentence, rule, statements[-1]):
            statements.append(gapped)
        at = statements[-1].end
    return statements


def _read_statement(sentence: Sentence, at: int, previous: Statement | None) -> tuple[Statement, Rule] | None:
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
        statement.aside = match.rule.aside or sentence.has(subject.start, "relatives")
        statement.whereabouts = match.rule.whereabouts
        _extend(statement, match)
        statement.facts = _choose_facts(sentence, match, subject._replace(negated=negated))
        if match.rule.subject in _OBJECT_KINDS:
            _turn_to_speaker(statement, match.rule.subject)
        if not negated:
            _read_tails(sentence, statement, ended=subject.past or not any(fact.holds for fact in statement.facts))
        return statement, match.rule
    return None


def _turn_to_speaker(statement: Statement, kind: str) -> None:
    """In "nurse here, working at Oxbow", what goes on is said of the speaker and not of the opening word."""
    statement.labels |= {kind: statement.labels["subject"], "subject": (ME,)}
    statement.kinds |= {kind: kind, "subject": "person"}
    statement.facts = [replace(fact, target=kind) if fact.target == "subject" else fact for fact in statement.facts]


def _read_gapped(sentence: Sentence, rule: Rule, model: Statement) -> Statement | None:
    """A clause that borrows the verb before it: "Ana lives in Porto and Rui in Braga"."""
    ending = rule.parts[-2:]
    start = sentence.skip(model.end + (sentence.word(model.end) == ","), "and", "contrasts", limit=1)
    if start == model.end or not isinstance(ending[0], Words) or not isinstance(ending[-1], Slot):
        return None
    wanted = rule.subject if rule.subject in TYPES else "thing"
    for at in range(start + 1, start + _LONGEST_GAPPED_SUBJECT):
        found = match_parts(sentence, at, ending) if sentence.has(at, "prepositions") else None
        subject = find_subject(sentence, at, wanted, model) if found else None
        if not found or not subject or subject.start != start or subject.implied or subject.negated:
            continue
        is_named = all(mention.plain or mention.pronoun for mention in subject.mentions)
        if is_named and sentence.is_boundary(found[0]) and model.facts[:1] == list(rule.means) and model.facts:
            labels = model.labels | {"subject": subject.mentions}
            statement = replace(model, start=start, facts=model.facts[:1], labels=labels, kinds={"subject": wanted})
            _extend(statement, Match(rule, *found))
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
