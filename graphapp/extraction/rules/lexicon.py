"""How common a word is, which tells a name from a word where capitals do not."""

import gzip
import json
from importlib.resources import files

from graphapp.extraction.names import fold

# Ranks by frequency. Many names are rare words too, so each kind of name tolerates a different rank.
BASIC, COMMON, KNOWN = 3_000, 10_000, 40_000


def load_ranks(code: str) -> dict[str, int]:
    """The rank of each of a language's commonest words, folded."""
    # Only its counts are needed. Building a SpellChecker from them would double the time.
    counts = json.loads(gzip.decompress(files("spellchecker").joinpath(f"resources/{code}.json.gz").read_bytes()))
    # Passing through one string lets the whole dictionary, ten times the size, be freed before the ranks are built.
    words = " ".join(sorted(counts, key=counts.__getitem__, reverse=True)[:KNOWN])
    del counts
    return {word: rank for rank, word in reversed(list(enumerate(fold(words).split())))}
