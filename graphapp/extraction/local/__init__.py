"""Extraction with no model, in English and Portuguese. A wrong fact costs more than a missed one.

    tokens      text to sentences, each in one language (`spelling` puts slang, slips and stumbles right)
    mood        which words are asserted, not asked, supposed or planned
    clauses     a sentence to statements, each found from its verb
    matching    which relation a verb states: the templates of `wording/*/rules/` (see `templates`)
    subjects    who or what it is said of
    phrases     the names and lists that fill a template (`readers` has each kind, `nouns` finds where one ends)
    focus       who a pronoun means (`referents` finds what is named in passing, and who is being quoted)
    answers     short answers to a question
    dialogue    statements to claims, turn by turn (`binding` makes those of one statement)

The code holds no wording. To teach a new way of saying something, add a template under `rules/`; to stop a word from
being taken for a name, add it to `vocabulary.yaml`.
"""

from collections.abc import Sequence
from functools import lru_cache

from graphapp.extraction.drafts import DraftAssertion, Turn
from graphapp.extraction.local.dialogue import ParsedTurn, parse_turn, read_claims

CONTEXT_TURNS = 4
"""A turn's claims depend on it and on this many turns before it, so batching never changes them."""


def extract_assertions(turns: Sequence[Turn], *, first: int = 0) -> list[DraftAssertion]:
    """The claims of the user's turns among `turns[first:]`, in text order. Every other turn is only context."""

    @lru_cache(maxsize=CONTEXT_TURNS + 1)
    def parse(index: int) -> ParsedTurn:
        return parse_turn(turns[index])

    claims = []
    for index in range(first, len(turns)):
        if turns[index].role == "user":
            context = [parse(earlier) for earlier in range(max(index - CONTEXT_TURNS, 0), index)]
            claims += read_claims(index, parse(index), context)
    return claims
