"""Extraction with no LLM: the learned reader and the rules, each where it is the better."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from graphapp.extraction.drafts import NAMED, DraftAssertion, Turn
from graphapp.extraction.learned.facts import Cast
from graphapp.extraction.learned.statements import Statement, find_statements
from graphapp.extraction.local import CONTEXT_TURNS, extract_assertions
from graphapp.extraction.names import fold
from graphapp.extraction.vocabulary import LIFE_EDGE_TYPES
from memory.reading.reader import PRIVATE, Sentence, read_turn

# The rules take "I love that idea" for a liking. They are overruled where the reader is this sure that nothing lasts.
OVERRULED_BELOW = 0.1
OVERRULED = {"PREFERS", "DISLIKES", "HAS_ROLE", "WORKS_AT", "LIVES_IN", NAMED}


@dataclass
class Extracted:
    assertions: list[DraftAssertion] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)


def extract_locally(turns: Sequence[Turn], *, first: int = 0) -> Extracted:
    """What the user's turns among `turns[first:]` hold, in text order. Every other turn is only context."""

    @lru_cache(maxsize=CONTEXT_TURNS + 1)
    def read(index: int) -> list[Sentence]:
        return read_turn(turns[index].text, turns[index - 1].text if index else "")

    by_rule: dict[int, list[DraftAssertion]] = {index: [] for index in range(first, len(turns))}
    for assertion in extract_assertions(turns, first=first):
        by_rule[assertion.turn].append(assertion)
    extracted = Extracted()
    for index, ruled in by_rule.items():
        if (turn := turns[index]).role != "user":
            continue
        cast, sentences = Cast(), read(index)
        if any(fact.subject for sentence in sentences for fact in sentence.facts):
            # The first turn of the context is left out, as reading it would take one more.
            for earlier in range(max(index - CONTEXT_TURNS + 1, 0), index):
                if (turns[earlier].role, turns[earlier].speaker) == (turn.role, turn.speaker):
                    cast.read(earlier, turns[earlier].text, read(earlier))
        assertions = _combine(sentences, ruled, cast.read(index, turn.text, sentences))
        extracted.assertions += assertions
        extracted.statements += find_statements(index, sentences, assertions)
    return extracted


def _combine(
    sentences: Sequence[Sentence], ruled: Sequence[DraftAssertion], learned: Sequence[DraftAssertion]
) -> list[DraftAssertion]:
    combined = []
    for assertion in [*ruled, *(each for each in learned if not any(_repeats(each, other) for other in ruled))]:
        read = [each for each in sentences if each.span.overlaps(assertion.start, assertion.end)]
        if assertion.type in OVERRULED and read and max(each.lasting for each in read) < OVERRULED_BELOW:
            continue
        private = frozenset(category for each in read for category in each.categories if category in PRIVATE)
        detail = next((each.detail for each in learned if each.type == "PREFERS" and _repeats(each, assertion)), "")
        combined.append(replace(assertion, categories=private, detail=assertion.detail or detail))
    return sorted(combined, key=lambda assertion: assertion.start)


def _repeats(learned: DraftAssertion, ruled: DraftAssertion) -> bool:
    """Whether a rule has already dealt with these words."""
    return (
        learned.type not in LIFE_EDGE_TYPES
        and learned.start < ruled.end
        and ruled.start < learned.end
        and bool(_words(learned) & _words(ruled))
    )


def _words(assertion: DraftAssertion) -> set[str]:
    return set(fold(assertion.target.name).split()) if assertion.target else set()
