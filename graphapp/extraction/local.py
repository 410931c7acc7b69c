"""Extraction with no LLM: the learned reader and the rules, each where it is the better.

The reader finds what is lasting, and the facts of people's lives. The rules follow named services, teams and tools from
turn to turn. Both find likings, homes and jobs: there the reader fills in where the rules have no view.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from graphapp.extraction.drafts import NAMED, DraftAssertion, Turn
from graphapp.extraction.learned.facts import Cast, find_favourite, has_pronoun, refers_back
from graphapp.extraction.learned.statements import Statement, find_statements
from graphapp.extraction.names import fold
from graphapp.extraction.rules.dialogue import ParsedTurn, read_claims
from graphapp.extraction.rules.vetoes import is_vetoed
from graphapp.extraction.vocabulary import CORE_EDGE_TYPES, LIFE_EDGE_TYPES
from memory.reading.reader import PRIVATE, Fact, Sentence, read_turn
from memory.reading.tags import Tag

CONTEXT_TURNS = 4
"""What a turn gives depends on it and on this many turns before it, so batching never changes that."""

# One can both like the guitar and play it, or report to one's sister.
BESIDE_RULES = LIFE_EDGE_TYPES.keys() - {"HAS", "WORKS_IN", "STUDIED", "VISITED", "ATTENDED"}


@dataclass
class Extracted:
    assertions: list[DraftAssertion] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)


def extract_locally(turns: Sequence[Turn], *, first: int = 0) -> Extracted:
    """What the user's turns among `turns[first:]` hold, in text order. Every other turn is only context."""

    @lru_cache(maxsize=CONTEXT_TURNS + 1)
    def parse(index: int) -> ParsedTurn:
        return ParsedTurn(turns[index])

    @lru_cache(maxsize=CONTEXT_TURNS + 1)
    def read(index: int, *, skim: bool) -> list[Sentence]:
        before = _find_context(turns[index - 1], turns[index]) if index else ""
        return read_turn(turns[index].text, before, skim=skim)

    extracted = Extracted()
    for index, turn in enumerate(turns[first:], first):
        if turn.role != "user":
            continue
        context = range(max(index - CONTEXT_TURNS, 0), index)
        ruled = read_claims(index, parse(index), [parse(earlier) for earlier in context])
        # What a rule finds is stored even if it is not lasting, so the reader must be sure whether it is private.
        cast, sentences = Cast(), read(index, skim=not ruled)
        if refers_back(sentences):
            # Reading a turn takes the one before it too, so this looks back one turn less.
            for earlier in range(max(index - CONTEXT_TURNS + 1, 0), index):
                if _same_speaker(turns[earlier], turn):
                    cast.read(earlier, turns[earlier].text, read(earlier, skim=True))
        learned = cast.read(index, turn.text, _leave_to_rules(sentences, parse(index)))
        # The rules take any capital after "I'm" for a name. The reader knows that "Mormon" is none.
        traits = {each.target.name for each in learned if each.target and each.type == Tag.HAS_ATTRIBUTE.name}
        ruled = [each for each in ruled if not (each.type == NAMED and each.target and each.target.name in traits)]
        labelled = (_add_labels(each, turn.text, sentences) for each in [*ruled, *_drop_repeats(learned, ruled)])
        assertions = sorted(labelled, key=lambda assertion: assertion.start)
        extracted.assertions += assertions
        extracted.statements += find_statements(index, sentences, assertions)
    return extracted


def _same_speaker(one: Turn, other: Turn) -> bool:
    return (one.role, one.speaker) == (other.role, other.speaker)


def _find_context(before: Turn, turn: Turn) -> str:
    """The reader takes a turn for a reply to its context. To one's own words, only "he" or "it" makes it one."""
    return before.text if not _same_speaker(before, turn) or has_pronoun(turn.text) else ""


def _leave_to_rules(sentences: Sequence[Sentence], parsed: ParsedTurn) -> list[Sentence]:
    def is_free(fact: Fact) -> bool:
        is_shared = fact.tag.name in CORE_EDGE_TYPES or (fact.tag == Tag.NAMED and fact.subject is None)
        return not (is_shared and is_vetoed(parsed, fact.tag.name, fact.value.start))

    return [replace(sentence, facts=tuple(filter(is_free, sentence.facts))) for sentence in sentences]


def _drop_repeats(learned: Sequence[DraftAssertion], ruled: Sequence[DraftAssertion]) -> list[DraftAssertion]:
    """A name that a rule has placed is not also a belonging or a field of work: "I own billing-api"."""
    placed = {fold(each.target.name) for each in ruled if each.target}
    return [
        each for each in learned if each.type in BESIDE_RULES or not (each.target and fold(each.target.name) in placed)
    ]


def _add_labels(assertion: DraftAssertion, text: str, sentences: Sequence[Sentence]) -> DraftAssertion:
    """What the reader knows of its sentence: whether that is private, and whether it names a favourite."""
    read = [sentence for sentence in sentences if sentence.span.overlaps(assertion.start, assertion.end)]
    if assertion.type == "PREFERS" and assertion.target:
        assertion = replace(assertion, detail=find_favourite(text, read, assertion.target.name))
    private = frozenset(each for sentence in read for each in sentence.categories if each in PRIVATE)
    return replace(assertion, categories=private)
