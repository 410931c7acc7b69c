"""Queries and messages that a server has not seen before."""

import random
import threading
from collections.abc import Sequence

from benchmarks.client import BenchmarkError
from benchmarks.locomo import Conversation

TRIES = 1000


class FreshTexts:
    """Gives no text twice. Safe to share between threads.

    A spliced text is the start of one original and the end of another, so splices have the originals' words and,
    on average, their length.
    """

    def __init__(self, originals: Sequence[str]) -> None:
        self._random = random.Random(0)
        self._unused = list(dict.fromkeys(originals))
        self._random.shuffle(self._unused)
        self._words = [text.split() for text in self._unused]
        self._seen = set(originals)
        self._lock = threading.Lock()

    def take(self) -> str:
        """An original while any is left, and then a splice."""
        with self._lock:
            if self._unused:
                return self._unused.pop()
        return self.splice()

    def splice(self) -> str:
        with self._lock:
            for _ in range(TRIES):
                first, second = self._random.choices(self._words, k=2)
                share = self._random.uniform(0.25, 0.75)
                text = " ".join(first[: round(share * len(first))] + second[round(share * len(second)) :])
                if text not in self._seen:
                    self._seen.add(text)
                    return text
        raise BenchmarkError("The conversation is too short to make more distinct texts from.")


def make_queries(*conversations: Conversation) -> FreshTexts:
    return FreshTexts([question.text for conversation in conversations for question in conversation.questions])


def make_messages(*conversations: Conversation) -> FreshTexts:
    return FreshTexts([turn["content"] for conversation in conversations for turn in conversation.turns.values()])
