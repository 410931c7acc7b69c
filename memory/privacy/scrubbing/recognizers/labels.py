"""Reads from a label to its value, for types that have no shape of their own: "the password for the wifi is X"."""

import re
import unicodedata
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from ..cue_words import split_words
from ..folding import REMOVED

MAX_STEPS = 10

_PLAIN_LETTERS = bytes(ord(unicodedata.normalize("NFD", chr(code).lower())[0]) for code in range(256))
_GAP = re.compile(
    r"""(?:\\?["'`*\])]{1,3}(?=[ :=]))?(?:\ \([^()\n]{1,30}\)(?=\ ?[:=]|\ is))?\ ?
    (?:(?P<assigns>=>|:=|:(?!//)|=(?!=)|>(?=\w))(?:\*\*\ )?|(?P<states>'s\ |-{1,2}>|-\ |\n)
    |(?P<pauses>[,?]\ |\.\ ))?[ \n]{0,3}""",
    re.VERBOSE,
)
_WORD = re.compile(r"[^\s\x7f][^\s:=,?\x7f]{0,63}")
_COPULAS = split_words("is was are be it's its number's code's", "é eh era sera será são ficou fica foi continua")
_FILLERS = split_words(
    "now still just currently always actually been has should will it set changed updated number no code value again",
    "got sendo",
    "wifi wi-fi here here's sure ok yes my the a an",
    "e o agora aqui ainda nova novo antiga atual",
    "temporaria provisoria padrao mudou alterada trocada numero vai ser essa esta",
)
_DIRECTIONS = split_words("to as with", "para pra pro por como")
_QUALIFIERS = split_words("for of on at in from i we you he she", "ao aos do da de dos das no na em que dele dela")


class Link(IntEnum):
    """How firmly a label is tied to what follows."""

    LOOSE = 0  # "password for the wifi X"
    BESIDE = 1  # "password X"
    STATED = 2  # "the password is X"
    ASSIGNED = 3  # "password: X"


class Lead(NamedTuple):
    """A place where the value of a label may start."""

    label: re.Match[str]
    start: int
    link: Link


def flatten_text(text: str) -> str:
    """Give the text in lower case and without accents, at the same offsets. Searching it is much the fastest way."""
    return text.replace(REMOVED, "\x7f").encode("latin-1", "replace").translate(_PLAIN_LETTERS).decode("latin-1")


def compile_label(pattern: str) -> re.Pattern[str]:
    """The pattern is for flattened text. A space in it stands for any joint, as in api_key, api-key and apiKey."""
    return re.compile(f"(?:{pattern.replace(' ', '[ _-]?')})(?![a-z])")


def find_labels(text: str, flat: str, pattern: re.Pattern[str]) -> list[re.Match[str]]:
    return [label for label in pattern.finditer(flat) if _starts_word(text, label.start())]


def find_leads(text: str, pattern: re.Pattern[str]) -> Iterator[Lead]:
    flat = flatten_text(text)
    labels = find_labels(text, flat, pattern)
    for label, following in zip(labels, [*labels[1:], None], strict=False):
        yield from _follow_label(text, flat, label, following.start() if following else len(text))


def _starts_word(text: str, start: int) -> bool:
    previous = text[start - 1 : start]
    if previous == "1" and text.startswith("Password", start):  # The product.
        return False
    return not previous.isalpha() or (previous.islower() and text[start].isupper())


def _follow_label(text: str, flat: str, label: re.Match[str], limit: int) -> Iterator[Lead]:
    position, link, is_qualified = label.end(), Link.BESIDE, False
    for _ in range(MAX_STEPS):
        gap = _GAP.match(flat, position)
        if not gap or gap.end() > limit or not (word := _WORD.match(flat, gap.end())):
            return
        if "\n" in gap[0] and flat[position - 1] == ".":
            return  # The sentence has ended, and so has its line.
        if gap["assigns"]:
            link = Link.ASSIGNED
        elif gap["states"]:
            link = Link.STATED if gap["states"] == "'s " else Link.BESIDE
        elif gap["pauses"]:
            link, is_qualified = Link.LOOSE, False
        elif not gap[0] and not word[0][0].isdigit():
            return
        position = word.end()
        bare = word[0].rstrip(".")
        if bare in _COPULAS or text[word.start() : position] in _COPULAS:
            link = Link.STATED
        elif bare in _DIRECTIONS:
            link, is_qualified = Link.BESIDE, True
        elif bare in _QUALIFIERS:
            link, is_qualified = Link.LOOSE, True
        elif bare in _FILLERS:
            link = min(link, Link.BESIDE) if bare in ("the", "a", "an", "o", "my") else link
        else:
            yield Lead(label, word.start(), link)
            if link >= Link.STATED or not is_qualified:
                return
            link = Link.LOOSE
