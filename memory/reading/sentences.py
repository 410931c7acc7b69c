"""Finds the sentences of a turn that can be its writer's own words."""

import re
from typing import NamedTuple

SHORT_TURN_CHARS = 120

# Fenced code, whether or not the fence is closed, and lines quoted as in an e-mail.
_NOT_SAID = re.compile(r"```.*?(?:```|\Z)|^[ \t]*>[^\n]*", re.DOTALL | re.MULTILINE)
_TITLES = "mr mrs ms dr dra prof sr sra st mt vs e.g i.e a.m p.m u.s av"
_NO_TITLE = "".join(rf"(?<!\b{re.escape(title)})" for title in _TITLES.split())
# A lone capital before a full stop is an initial, and digits that open a line number a list.
# The opening look-ahead only spares every other character the look-behinds.
_END = re.compile(
    rf"""(?=[.!?…])(?:(?i:{_NO_TITLE})(?<!\b[A-HJ-Z])(?<!^\d)\.|[!?…])["'”’)]?(?=[ \t])|\n""",
    re.MULTILINE,
)


class Span(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, start: int, end: int) -> bool:
        return self.start < end and start < self.end


def find_sentences(text: str) -> list[Span]:
    said = _NOT_SAID.sub(lambda found: "\n" * len(found[0]), text)
    sentences, start = [], 0
    for end in [*(found.end() for found in _END.finditer(said)), len(said)]:
        piece = said[start:end]
        if any(character.isalnum() for character in piece):
            sentences.append(Span(end - len(piece.lstrip()), start + len(piece.rstrip())))
        start = end
    return sentences


def find_question(turn: str) -> str:
    """The part of a turn that a short reply would be answering: a question at its end, or all of a short turn."""
    ending = turn[-2 * SHORT_TURN_CHARS :]
    last = [sentence.of(ending) for sentence in find_sentences(ending)[-2:]]
    questions = [sentence for sentence in last if sentence.endswith("?")]
    return questions[-1] if questions else turn.strip() if len(turn) <= SHORT_TURN_CHARS else ""
