"""The category of a memory that was saved without one."""

from collections.abc import Sequence

from memory.lib.categories import Category
from memory.reading.reader import read_turn
from memory.recall.encoder import EmbedderError

# A caller is waiting, and a long text's opening says what it is about.
OPENING_CHARS = 600
# Below this the text says nothing about a person, as in a runbook.
PERSONAL_FROM = 0.05


def categorise(texts: Sequence[str]) -> list[Category]:
    try:
        return [_categorise(text) for text in texts]
    except EmbedderError:
        # A write must not fail for the want of a label. Searches already warn that the encoder is missing.
        return [Category.OTHER] * len(texts)


def _categorise(text: str) -> Category:
    telling = max(read_turn(text[:OPENING_CHARS]), key=lambda sentence: sentence.lasting, default=None)
    return telling.categories[0] if telling and telling.lasting >= PERSONAL_FROM else Category.OTHER
