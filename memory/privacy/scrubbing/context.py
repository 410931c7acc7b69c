"""Weighs the words around a candidate. The nearest cue decides, so in "call about order X" X is an order.

Presidio's own context step needs spaCy's lemmas, and can only raise a score.
"""

import re
import unicodedata
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise

from .folding import REMOVED
from .vocabulary import CUES, LINKING_WORDS, PREPOSITIONS, REFERENCE, UNITS

WINDOW = 80
MAX_WORDS_BEFORE = 6
MAX_WORDS_AFTER = 4

# Splits camelCase and snake_case too, so that a JSON key reads as words.
_WORD = re.compile(r"[A-ZÀ-Þ]?[a-zß-ÿ]+|[A-ZÀ-Þ]+(?![a-zß-ÿ])")
_SENTENCE_END = re.compile(rf"[a-zß-ÿ]{{5}}[.!] (?=[A-Z])|{REMOVED}")
_CLAUSE_AFTER = re.compile(r"[ (-]{1,3}([^\W\d][^\d\n,.;:!?\ufffc]{0,40}+)(?![:\d])")
_QUANTITY_BEFORE = re.compile(r"(?:[$€£¥]|\b(?:USD|EUR|GBP|BRL)) ?\Z")
_NEXT_WORD = re.compile(r" ?(%|€|[A-Za-zÀ-ÿ]{1,12}\b)")
_CODE_BEFORE = re.compile(r"(?:[A-Za-z][-_/]?|#)\Z")
_CODE_AFTER = re.compile(r"[A-Za-z]|_[^\W_]|-[A-Za-z\d]|\.[a-z]{2,4}\b")

_LABELS = {word: kind for kind, cues in CUES.items() for word in cues.labels}
_HINTS = {word: kind for kind, cues in CUES.items() for word in cues.hints}


class Evidence(IntEnum):
    """How strongly the surroundings say that a candidate is of a given type."""

    AGAINST = 0  # Named as something else, a quantity, or glued into a longer token
    DOUBTFUL = 1  # Something else is named nearby, or it is part of a path, a code or a file name
    NONE = 2
    NEARBY = 3  # "my phone died, try X"
    ADDRESSED = 4  # "call the front desk on X"
    LABELLED = 5  # "phone: X"

    @property
    def score(self) -> float:
        return (0.5, 0.6, 0.7, 0.8, 0.85, 0.95)[self]


def weigh_context(text: str, start: int, end: int, entity_type: str) -> Evidence:
    before = text[max(0, start - WINDOW) : start]
    if _QUANTITY_BEFORE.search(before[-5:]):
        return Evidence.AGAINST
    words = _split_words(_SENTENCE_END.split(before)[-1])
    evidence = _weigh_words_before(words, entity_type)
    if evidence == Evidence.LABELLED:
        is_glued = before[-1:].isalpha() and _fold_word(words[-1]) not in _LABELS
        return Evidence.DOUBTFUL if is_glued else evidence
    if evidence == Evidence.AGAINST or _is_quantity_or_token(text, start, end):
        return Evidence.AGAINST
    if _is_labelled_after(text, end, entity_type):
        return Evidence.LABELLED
    if words and _fold_word(words[-1]) in CUES[entity_type].captions and before.rstrip(" \n\"'").endswith(":"):
        return Evidence.LABELLED
    if _CODE_BEFORE.search(before[-2:]) or _CODE_AFTER.match(text, end):
        return Evidence.DOUBTFUL
    return evidence


def _split_words(text: str) -> list[str]:
    return _WORD.findall(text.replace("WhatsApp", "Whatsapp"))


@lru_cache(maxsize=4096)
def _fold_word(word: str) -> str:
    return unicodedata.normalize("NFD", word.lower()).encode("ascii", "ignore").decode()


def _weigh_words_before(words: list[str], entity_type: str) -> Evidence:
    words = words[-MAX_WORDS_BEFORE - 1 :]
    folded = ["", *map(_fold_word, words)]
    is_addressed = folded[-1] in PREPOSITIONS
    # In "send the invoice to X" the noun does not name X, but in "invoice no. X" it does.
    leads_elsewhere = is_addressed and folded[-1] != "no"
    is_adjacent = True
    for index in range(len(words), 0, -1):
        word = folded[index]
        pair = f"{folded[index - 1]}_{word}"
        kind = _LABELS.get(pair) or _LABELS.get(word)
        if kind == entity_type:
            if is_adjacent:
                return Evidence.LABELLED
            return Evidence.ADDRESSED if is_addressed else Evidence.NEARBY
        if kind == REFERENCE and not leads_elsewhere:
            return Evidence.AGAINST if is_adjacent else Evidence.DOUBTFUL
        if kind and kind != REFERENCE and is_adjacent:
            return Evidence.DOUBTFUL
        if (_HINTS.get(pair) or _HINTS.get(word)) == entity_type:
            return Evidence.ADDRESSED if is_adjacent or is_addressed else Evidence.NEARBY
        is_name = words[index - 1].istitle() and folded[index - 1] in LINKING_WORDS
        is_adjacent = is_adjacent and (word in LINKING_WORDS or is_name)
    return Evidence.NONE


def _is_quantity_or_token(text: str, start: int, end: int) -> bool:
    following = _NEXT_WORD.match(text, end)
    if following and (following[1] in "%€" or _fold_word(following[1]) in UNITS):
        return True
    return any(edge.isascii() and edge.isalpha() for edge in (text[start - 1 : start], text[end : end + 1]))


def _is_labelled_after(text: str, end: int, entity_type: str) -> bool:
    """Read "X is my phone" and "X (office)"."""
    clause = _CLAUSE_AFTER.match(text, end)
    if not clause:
        return False
    words = [_fold_word(word) for word in _split_words(clause[1])]
    cues = CUES[entity_type]
    if len(words) == 1:
        return words[0] in cues.labels or words[0] in cues.captions
    if not words or words[0] not in ("is", "e", "eh"):
        return False
    for previous, word in pairwise(words[: MAX_WORDS_AFTER + 1]):
        if word in cues.labels or f"{previous}_{word}" in cues.labels:
            return True
    return False
