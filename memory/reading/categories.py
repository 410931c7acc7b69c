"""Telling what a text is about."""

from collections.abc import Sequence

from memory.lib.categories import Category


def categorise(texts: Sequence[str]) -> list[Category]:
    """One for each text. Call it with no lock held."""
    return [Category.OTHER] * len(texts)
