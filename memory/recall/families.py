"""Word families: "pay" and "payment", "preferem" and "preferência". Stemmers keep many of these apart.

A query's word is given every ending that it might take. Most of the results are no words, and match nothing.
"""

import re

from memory.recall.analysis import stem

_ENGLISH = ("ment", "ation", "ion", "ance", "ence", "ness", "ship", "ful", "ure", "ist", "al", "er", "or", "ic", "y")
_PORTUGUESE = (
    *("amento", "imento", "acao", "acoes", "icao", "icoes", "ancia", "encia", "agem", "ador", "edor", "ista"),
    *("ado", "ada", "ido", "ida", "ando", "endo", "indo", "am", "em"),
)
# Each language's endings, and what a root ends in there when it is a word by itself.
_LANGUAGES = ((_ENGLISH, ("", "e")), (_PORTUGUESE, ("ar", "er", "ir")))
_LOOKS_ENGLISH = re.compile("[kwy]|[ts]h|eer|ing$")
# A short root with a short ending is mostly another word: "man" and "many", "pet" and "petal".
SHORTEST_ROOT = 3
SHORTEST_ROOT_OF_SHORT_ENDING = 4
_SHORT_ENDINGS = frozenset(ending for ending in _ENGLISH if len(ending) < 4)
LONGEST_WORD = 30


def _can_take(root: str, ending: str) -> bool:
    # An ending that starts with a vowel replaces a final "e", so "career" is not "care" and "er".
    if root.endswith("e") and ending[0] in "aeiou":
        return False
    return len(root) >= (SHORTEST_ROOT_OF_SHORT_ENDING if ending in _SHORT_ENDINGS else SHORTEST_ROOT)


def find_relatives(word: str) -> frozenset[str]:
    """The stems that a folded word's family may have, other than its own."""
    if len(word) > LONGEST_WORD or not (word.isascii() and word.isalpha()):
        return frozenset()
    singulars = {word, word.removesuffix("s"), re.sub("ies$", "y", word)}
    own_roots = {stem(word), word, word.removesuffix("ed"), word.removesuffix("ing"), word.removesuffix("e")}
    forms: set[str] = set()
    for endings, bare_endings in _LANGUAGES[:1] if _LOOKS_ENGLISH.search(word) else _LANGUAGES:
        cuts = ((form.removesuffix(end), end) for form in singulars for end in endings if form.endswith(end))
        roots = {root for root, ending in cuts if _can_take(root, ending)}
        forms.update(root + ending for root in roots for ending in bare_endings)
        forms.update(root + ending for root in roots | own_roots for ending in endings if _can_take(root, ending))
    # Past the cache, which is for real words.
    return frozenset(map(stem.__wrapped__, forms)) - {stem(word)}
