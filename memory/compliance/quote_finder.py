"""Finding what a person shared where others repeat it.

A model seldom repeats a sentence whole, so a quote is a run of its meaningful words, in any order and any inflection.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from operator import sub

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
def _hash_if_meaningful(word: str) -> int:
    return 0 if word in STOP_WORDS or (len(word) == 1 and word.isalpha()) else hash(stem(word))


def _hash_words(text: str) -> list[int]:
    """Like `keywords`, at a speed that suits all of a tenant's text."""
    return list(filter(None, map(_hash_if_meaningful, _WORD.findall(fold(_PLACEHOLDER.sub(" ", text))))))


def _hash_runs(words: list[int], size: int) -> Iterator[int]:
    """The sum of each run, which is the same in any order."""
    totals = list(accumulate(words, initial=0))
    return map(sub, totals[size:], totals)


class QuoteFinder:
    def __init__(self, texts: Iterable[str]) -> None:
        self._runs: set[int] = set()
        for text in texts:
            for words in map(_hash_words, _SENTENCE_END.split(text)):
                self._runs.update(_hash_runs(words, LONG_RUN if len(words) > LONG_RUN else SHORT_RUN))

    def __bool__(self) -> bool:
        return bool(self._runs)

    def is_quoted_in(self, text: str) -> bool:
        words = _hash_words(text)
        return any(not self._runs.isdisjoint(_hash_runs(words, size)) for size in (SHORT_RUN, LONG_RUN))
