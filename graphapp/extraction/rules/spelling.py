"""Words as they were typed or dictated, to words as the rules spell them."""

from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import OSA

from graphapp.extraction.rules.language import Language

OPAQUE = "<>"
"""The word for a placeholder, an address or an overlong string: something stands there, but it is no name."""


class Token(NamedTuple):
    text: str
    word: str
    """The text folded, and with slang, contractions and slips put right."""
    start: int
    end: int
    title: bool = False
    """A quoted name."""


def normalise(tokens: list[Token], language: Language) -> list[Token]:
    joined = _join_phrases(list(_rewrite(tokens, language)), language)
    return _repair_verbs(_drop_stumbles(joined, language), language)


def _rewrite(tokens: list[Token], language: Language) -> Iterator[Token]:
    for at, token in enumerate(tokens):
        if token.title or token.word == OPAQUE:
            yield token
        elif token.text.isupper() and language.has(token.word, "acronyms") and not tokens[at - 1].text.isupper():
            yield token._replace(word=".".join(token.word))
        elif words := language.rewrites.get(token.text.lower()) or language.rewrites.get(token.word):
            yield from (token._replace(word=word) for word in words)
        elif token.word.endswith("'s") and len(token.text) > 2:
            yield Token(token.text[:-2], token.word[:-2], token.start, token.end - 2)
            yield Token("'s", "'s", token.end - 2, token.end)
        elif token.text[0].isupper() and token.word.endswith(language.endings["detached"]):
            name, _, ending = token.text.rpartition("-")
            yield Token(name, token.word.rpartition("-")[0], token.start, token.end - len(ending) - 1)
            yield Token(ending, token.word.rpartition("-")[2], token.end - len(ending), token.end)
        elif token.word in language.typos and (at == 0 or token.text.islower()):
            yield token._replace(word=language.typos[token.word])
        else:
            yield token


def _join_phrases(tokens: list[Token], language: Language) -> list[Token]:
    joined, at = [], 0
    while at < len(tokens):
        token, length = tokens[at], 1
        for phrase in language.phrases.get(token.word, ()):
            if tuple(part.word for part in tokens[at : at + len(phrase)]) == phrase:
                length = len(phrase)
                token = token._replace(word="_".join(phrase), end=tokens[at + length - 1].end)
                break
        joined.append(token)
        at += length
    return joined


def _drop_stumbles(tokens: list[Token], language: Language) -> list[Token]:
    """ "I, uh, I work as a, a nurse". After a name, a filler stays: it shows where the name ends."""
    kept: list[Token] = []
    dropped = False
    for token in tokens:
        last = len(kept) - 1 - (len(kept) > 1 and kept[-1].word == ",")
        before = kept[last].word if kept else ""
        is_filler = language.has(token.word, "fillers") and (before in language.closed or last < len(kept) - 1)
        if is_filler and before in language.closed:
            del kept[last + 1 :]
        elif token.word == before and language.has(before, "speaker", "indefinites", "articles", "prepositions"):
            kept[last:] = [token]
        elif not is_filler and not (dropped and token.word == ","):
            kept.append(token)
        dropped = is_filler
    return kept or tokens


def _repair_verbs(tokens: list[Token], language: Language) -> list[Token]:
    """What follows "I" is a verb, so there any slip of one letter can be put right: "i hte", "eu uzo"."""
    for at, token in enumerate(tokens[1:], 1):
        subject = tokens[at - 1 - (at > 1 and language.has(tokens[at - 1].word, "auxiliaries"))]
        if not language.has(subject.word, "speaker") or not token.text.islower() or len(token.word) < 3:
            continue
        if token.word in language.ordinary or token.word in language.ranks or token.word in language.statements:
            continue
        near = [
            verb
            for verb in language.lists["repaired"]
            if verb[0] == token.word[0] and OSA.distance(verb, token.word) == 1
        ]
        if len(near) == 1 and not language.has(token.word, "given_names"):
            tokens[at] = token._replace(word=near[0])
    return tokens
