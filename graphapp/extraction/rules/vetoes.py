"""What the rules can say against a fact that the learned reader found, where it is of a type that they know too."""

from bisect import bisect_right

from graphapp.extraction.drafts import NAMED
from graphapp.extraction.rules import mood
from graphapp.extraction.rules.dialogue import ParsedTurn
from graphapp.extraction.rules.phrases import read_phrase

# One of these must also be plainly asserted, and look like that kind of name: a father is no job.
_KINDS = {"LIVES_IN": "place", "WORKS_AT": "org", "HAS_ROLE": "role", NAMED: "name"}


def is_vetoed(turn: ParsedTurn, type: str, start: int) -> bool:
    """`start` is where its value begins in the text."""
    if not turn.sentences:
        return False
    parsed = turn.sentences[max(bisect_right(turn.sentences, start, key=lambda each: each.sentence.start) - 1, 0)]
    sentence = parsed.sentence
    if sentence.quoted or mood.find_retraction(sentence) >= 0:
        return True
    at = max(bisect_right(sentence.tokens, start, key=lambda token: token.start) - 1, 0)
    # The word after a statement's "and" or "in" is one that its rule has turned down.
    if any(statement.start <= at <= statement.end + 1 for statement in parsed.statements):
        return True
    return type in _KINDS and (not parsed.asserted[at] or read_phrase(sentence, at, _KINDS[type]) is None)
