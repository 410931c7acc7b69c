"""The lasting sentences of a turn, in the speaker's own words."""

from collections.abc import Sequence
from dataclasses import dataclass

from graphapp.extraction.drafts import NAMED, DraftAssertion
from graphapp.extraction.vocabulary import built_in
from memory.lib.categories import Category
from memory.reading.reader import PRIVATE, Sentence
from memory.reading.sentences import Span

KEPT_FROM = 0.5


@dataclass(frozen=True)
class Statement:
    turn: int
    span: Span
    # The main one first.
    categories: tuple[Category, ...]
    # It cannot be understood without the question that the turn before it asked.
    answers: bool


def find_statements(index: int, sentences: Sequence[Sentence], assertions: Sequence[DraftAssertion]) -> list[Statement]:
    """A sentence that leans on the one before it is joined to that."""
    statements: list[Statement] = []
    for before, sentence in zip([None, *sentences], sentences, strict=False):
        if sentence.lasting < KEPT_FROM:
            continue
        stated = (each for each in assertions if sentence.span.overlaps(each.start, each.end))
        span, answers = sentence.span, sentence.leans_back and before is None
        categories = [*sentence.categories, *(built_in(each.type).category for each in stated if each.type != NAMED)]
        if sentence.leans_back and before:
            if statements and statements[-1].span.end == before.span.end:
                earlier = statements.pop()
                span, answers = Span(earlier.span.start, span.end), earlier.answers
                categories = [*earlier.categories, *categories]
            else:
                span = Span(before.span.start, span.end)
                categories += [category for category in before.categories if category in PRIVATE]
        statements.append(Statement(index, span, tuple(dict.fromkeys(categories)), answers))
    return statements
