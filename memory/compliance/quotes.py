"""Finding what a person shared where others repeat it.

A model seldom repeats a sentence whole, so a quote is a run of its meaningful words, in any order and any inflection.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from memory.compliance.streaming import stream
from memory.models import Memory, MemoryVersion, Message, Subject
from memory.recall.analysis import fold, stem
from memory.recall.word_lists import STOP_WORDS

# A sentence with no more than a long run's words is known by a short run.
SHORT_RUN, LONG_RUN = 3, 4

_SENTENCE_END = re.compile(r"[.!?]\s|\n")
_WORD = re.compile(r"\w+")
_PLACEHOLDER = re.compile(r"<[A-Z_\d]+>")


def read_shared_text(subjects: Sequence[Subject]) -> Iterator[str]:
    for model in (Message, Memory, MemoryVersion):
        for _, content in stream(model.objects.filter(contributor__in=subjects), "content"):
            yield content


@lru_cache(maxsize=50_000)
def _stem_if_meaningful(word: str) -> str:
    return "" if word in STOP_WORDS or (len(word) == 1 and word.isalpha()) else stem(word)


def _read_words(text: str) -> list[str]:
    """Like `keywords`, at a speed that suits all of a tenant's text."""
    return list(filter(None, map(_stem_if_meaningful, _WORD.findall(fold(_PLACEHOLDER.sub(" ", text))))))


def _hash_run(words: list[str]) -> int:
    return hash(tuple(sorted(words)))


class QuoteFinder:
    def __init__(self, texts: Iterable[str]) -> None:
        self._words: set[str] = set()
        self._runs: set[int] = set()
        for text in texts:
            for words in map(_read_words, _SENTENCE_END.split(text)):
                size = LONG_RUN if len(words) > LONG_RUN else SHORT_RUN
                self._words.update(words)
                self._runs.update(_hash_run(words[end - size : end]) for end in range(size, len(words) + 1))

    def __bool__(self) -> bool:
        return bool(self._runs)

    def is_quoted_in(self, text: str) -> bool:
        words, streak = _read_words(text), 0
        for end, word in enumerate(words, 1):
            streak = streak + 1 if word in self._words else 0
            if streak >= SHORT_RUN and any(
                _hash_run(words[end - size : end]) in self._runs for size in (SHORT_RUN, LONG_RUN) if size <= streak
            ):
                return True
        return False
