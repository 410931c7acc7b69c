"""What the rules can say against a fact that the learned reader found, where it is of a type that they know too."""

from bisect import bisect_right

from graphapp.extraction.drafts import NAMED
from graphapp.extraction.rules import mood
from graphapp.extraction.rules.dialogue import ParsedTurn
from graphapp.extraction.rules.phrases import read_phrase

# A wrong one of these ends the right one, so its value must also look like that kind of name.
_KINDS = {"LIVES_IN": "place", "WORKS_AT": "org", NAMED: "name"}


def is_vetoed(turn: ParsedTurn, type: str, start: int) -> bool:
    """`start` is where its value begins in the text."""
    if not turn.sentences:
        return False
    parsed = turn.sentences[max(bisect_right(turn.sentences, start, key=lambda each: each.sentence.start) - 1, 0)]
    sentence = parsed.sentence
    if parsed.statements or sentence.quoted or mood.find_retraction(sentence) >= 0:
        return True
    at = max(bisect_right(sentence.tokens, start, key=lambda token: token.start) - 1, 0)
    return not parsed.asserted[at] or (type in _KINDS and read_phrase(sentence, at, _KINDS[type]) is None)
