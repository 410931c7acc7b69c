"""Finds a tenant's deny and allow terms, as whole words, whatever their case and accents."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from .folding import fold_text

# Chinese, Japanese and Thai put no space between words, so each of their characters counts as one.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(rf"(?>[^\W_{_UNSPACED}]|[\u0300-\u036f])++|\S")
_ACCENTS = re.compile("[\u0300-\u036f]")


def find_terms(text: str, terms: tuple[str, ...]) -> Iterator[tuple[int, int]]:
    """Give the longest term that starts at each word of folded text."""
    if not terms:
        return
    beginnings = _index_terms(terms)
    tokens = list(_TOKEN.finditer(text))
    words = [_simplify(token[0]) for token in tokens]
    for first in range(len(words)):
        phrase, end = "", 0
        for last in range(first, len(words)):
            phrase += f" {words[last]}"
            if phrase not in beginnings:
                break
            if beginnings[phrase]:
                end = tokens[last].end()
        if end:
            yield tokens[first].start(), end


@lru_cache(maxsize=256)
def _index_terms(terms: tuple[str, ...]) -> dict[str, bool]:
    """Map every beginning of a term to whether it is a whole one."""
    beginnings: dict[str, bool] = {}
    for term in terms:
        phrase = ""
        for word in _TOKEN.findall(fold_text(term)[0].text):
            phrase += f" {_simplify(word)}"
            beginnings.setdefault(phrase, False)
        beginnings[phrase] = True
    return beginnings


def _simplify(word: str) -> str:
    return word.lower() if word.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", word.casefold()))
