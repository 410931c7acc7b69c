"""How common a word is, which tells a name from a word where capitals do not."""

from heapq import nlargest

from spellchecker import SpellChecker

from graphapp.extraction.names import fold

# Ranks by frequency. Many names are rare words too, so each kind of name tolerates a different rank.
BASIC, COMMON, KNOWN = 3_000, 10_000, 40_000


def load_ranks(code: str) -> dict[str, int]:
    """The rank of each of a language's commonest words, folded."""
    # Passing through one string lets the whole dictionary, ten times the size, be freed before the ranks are built.
    counts = SpellChecker(language=code).word_frequency.dictionary
    words = " ".join(nlargest(KNOWN, counts, key=counts.__getitem__))
    del counts
    return {word: rank for rank, word in reversed(list(enumerate(fold(words).split())))}
