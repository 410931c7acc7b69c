"""From text to keywords. The same rules serve English and Portuguese, since one conversation often mixes them."""

import re
import threading
import unicodedata
from functools import lru_cache

import Stemmer

from memory.privacy.scrubbing import drop_numbers
from memory.recall.word_lists import IRREGULAR_FORMS, STOP_WORDS

_ACCENTS = re.compile("[\u0300-\u036f]")
_UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"
_LETTER = rf"[^\W_{_UNSPACED}]"
_TOKEN = re.compile(rf"(?P<run>[{_UNSPACED}]+)|{_LETTER}+(?:'{_LETTER}+)?(?:(?:\+\+|#)(?!\w))?")
_CLITIC = re.compile(r"'(?:s|m|d|re|ve|ll)$")
_NO_LONGER = re.compile(r"\bno longer\b", re.IGNORECASE)
# Every word goes through the English stemmer, so that all its forms are treated alike. Only what then looks Portuguese
# goes on to the Portuguese one, which would otherwise make "career" and "care" into "car".
_LOOKS_PORTUGUESE = re.compile(r"(?!.*(?:[kwy]|[ts]h))...*(?:[ao]|[^aeiou][aei]r|[aei]ram|avam|ei|[eio]u)")
# Endings that the Portuguese stemmer knows only with their accents, or not at all.
_PLURALS = {"gens": "gem", "ais": "al"}
_NASAL_ENDING = re.compile(r"(?<=...)ao$")
_LONGEST_STEMMED = 40

_stemming = threading.Lock()
_english = Stemmer.Stemmer("english", 0)
_portuguese = Stemmer.Stemmer("portuguese", 0)


def fold(text: str) -> str:
    """Without case, accents or typographic variants."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).replace("’", "'")


def split_words(text: str) -> list[str]:
    """Folded words. Scripts that are written without spaces give each character and each pair of neighbours."""
    words: list[str] = []
    for match in _TOKEN.finditer(fold(drop_numbers(text))):
        if run := match["run"]:
            words.extend(run)
            words.extend(run[start : start + 2] for start in range(len(run) - 1))
        else:
            words.append(_CLITIC.sub("", match[0]))
    return words


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    if len(word) > _LONGEST_STEMMED or not (word.isascii() and word.isalpha()):
        return word
    word = IRREGULAR_FORMS.get(word, word)
    for plural, singular in _PLURALS.items():
        if word.endswith(plural) and len(word) > len(plural) + 2:
            word = word.removesuffix(plural) + singular
    with _stemming:
        root: str = _english.stemWord(word)
        if _LOOKS_PORTUGUESE.fullmatch(root):
            # The English stemmer took the "s" of "moramos" for a plural.
            root = _portuguese.stemWord(word if word.endswith("mos") else _NASAL_ENDING.sub("o", root))
    return root


def content_words(text: str) -> list[str]:
    """The folded words that carry meaning, in order and with repeats."""
    return [word for word in split_words(_NO_LONGER.sub("not", text)) if word not in STOP_WORDS]


def keywords(text: str) -> list[str]:
    return [stem(word) for word in content_words(text)]
