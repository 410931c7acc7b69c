"""What a text that did not come from the reader is about: a saved memory, or one that an LLM wrote."""

from collections.abc import Sequence

from memory.lib.categories import Category
from memory.reading.reader import PRIVATE, read_turn
from memory.recall.encoder import EmbedderError

# A caller is waiting, and a long text's opening says what it is about.
OPENING_CHARS = 600
# Below this the text says nothing about a person, as in a runbook.
PERSONAL_FROM = 0.05


def categorise(texts: Sequence[str]) -> list[Category]:
    try:
        return [list_categories(text)[0] for text in texts]
    except EmbedderError:
        # A write must not fail for the want of a label. Searches already warn that the encoder is missing.
        return [Category.OTHER] * len(texts)


def list_categories(text: str) -> list[Category]:
    """The main one, and then any private one that it touches."""
    personal = [sentence for sentence in read_turn(text[:OPENING_CHARS]) if sentence.lasting >= PERSONAL_FROM]
    if not personal:
        return [Category.OTHER]
    main = max(personal, key=lambda sentence: sentence.lasting).categories[0]
    return [main, *(each for each in PRIVATE if any(each in sentence.categories for sentence in personal))]
