"""Folds text into the plain form that recognizers read, and remembers where each character came from."""

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from .cue_words import DIGIT_WORDS
from .policy import PLACEHOLDER

# Stands for a value that is already removed. No value or context reaches across it.
REMOVED = "\ufffc"

_INVISIBLE = "\u200b"
# Blank or enclosing characters that Unicode does not class as format characters.
_FILLERS = re.compile("[\u034f\u115f\u1160\u180b-\u180d\u20e3\u2800\u3164\ufe00-\ufe0f\uffa0]")
_UNUSUAL = re.compile(r"[^\n -~]")
_NULS = re.compile("\0+")
_INVISIBLES = re.compile(f"{_INVISIBLE}+")
_INVISIBLE_JOINT = re.compile(rf"\w{_INVISIBLE}++\w")
_SPACES = re.compile(" {2,}")
_ESCAPE = re.compile(
    r"%(?:25)?(?P<url>0[9AD]|2[0-9A-F]|3[A-F]|40|[57][B-D])|\\u(?P<json>[0-9A-F]{4})|(?-i:\\[nrt])"
    r"|(?P<html>&(?:#\d{2,5}|#x[0-9A-F]{2,4}|nbsp|commat|period);)",
    re.IGNORECASE,
)
_DIGIT_WORD = "|".join(DIGIT_WORDS)
_DICTATION = re.compile(rf"\b(?:(?:{_DIGIT_WORD})\b[ ,-]{{0,2}}){{7,}}", re.IGNORECASE)
_DICTATED_DIGIT = re.compile(r"[ ,-]*(\w+)")

Edit = tuple[int, int, str]


@dataclass(frozen=True, slots=True)
class Reading:
    """Folded text. Its character `i` stands for `original[starts[i]:ends[i]]`."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]
    # In a second reading, the offsets in the original at which it differs from the first.
    differences: Sequence[int] = ()

    def locate(self, start: int, end: int) -> tuple[int, int]:
        return self.starts[start], self.ends[end - 1]

    def edit(self, edits: Iterable[Edit]) -> "Reading":
        """Replace each of the ordered spans with one character, or with none."""
        parts: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        done = 0
        for start, end, character in edits:
            parts += self.text[done:start], character
            starts += self.starts[done:start]
            ends += self.ends[done:start]
            if character:
                starts.append(self.starts[start])
                ends.append(self.ends[end - 1])
            done = end
        if not parts:
            return self
        starts += self.starts[done:]
        ends += self.ends[done:]
        return Reading("".join(parts) + self.text[done:], starts, ends)

    def substitute(self, pattern: re.Pattern[str], character: str) -> "Reading":
        return self.edit((*match.span(), character) for match in pattern.finditer(self.text))


def fold_text(text: str) -> list[Reading]:
    """Give the readings of a text: two when an invisible character may either split a value or stand between two."""
    reading = Reading(text, range(len(text)), range(1, len(text) + 1))
    reading = reading.substitute(_NULS, "").substitute(PLACEHOLDER, REMOVED)
    reading = reading.edit((*match.span(), _decode_escape(match)) for match in _ESCAPE.finditer(reading.text))
    reading = replace(reading, text=_UNUSUAL.sub(lambda match: _fold_character(match[0]), reading.text))
    joints = [reading.starts[joint.start()] for joint in _INVISIBLE_JOINT.finditer(reading.text)]
    joined = _close_gaps(reading, "")
    return [joined, replace(_close_gaps(reading, " "), differences=joints)] if joints else [joined]


def _close_gaps(reading: Reading, gap: str) -> Reading:
    reading = reading.substitute(_INVISIBLES, gap).substitute(_SPACES, " ")
    return reading.edit(_find_dictated_digits(reading.text))


def _decode_escape(match: re.Match[str]) -> str:
    if code := match["url"] or match["json"]:
        return chr(int(code, 16))
    if match["html"]:
        return html.unescape(match[0])[:1] or " "
    return "\n"


@lru_cache(maxsize=8192)
def _fold_character(character: str) -> str:
    category = unicodedata.category(character)
    if character.isspace():
        return " " if category == "Zs" or character in "\t\r" else "\n"
    if category in ("Cf", "Cc") or _FILLERS.match(character):
        return _INVISIBLE
    if category == "Pd" or character == "\N{MINUS SIGN}":
        return "-"
    if category == "Nd":
        return str(unicodedata.digit(character))
    if category == "No":  # A footnote mark after a number is not one more digit of it.
        return "*"
    plain = unicodedata.normalize("NFKC", character)
    return {"’": "'", "。": "."}.get(plain, plain) if len(plain) == 1 else character


def _find_dictated_digits(text: str) -> Iterator[Edit]:
    for run in _DICTATION.finditer(text):
        for word in _DICTATED_DIGIT.finditer(text, *run.span()):
            if digit := DIGIT_WORDS.get(word[1].lower()):
                yield word.start(), word.end(), digit
