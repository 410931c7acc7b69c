"""Lays a turn out as the network reads it: `[CLS] context [SEP] sentence [SEP] sentence [SEP]`."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from memory.reading.sentences import Span

CLS, SEP = 101, 102
WINDOW_TOKENS, SENTENCE_TOKENS, CONTEXT_TOKENS = 160, 96, 32
# The encoder ignores case, and knows a Portuguese word only as fragments. So each word also has a shape and a hash.
MARK, CONTEXT, CONTINUATION, LOWER, TITLE, UPPER, MIXED, SHAPES = range(8)
WORD_BUCKETS = 8192


class Word(NamedTuple):
    span: Span
    ids: list[int]


@dataclass
class Window:
    ids: list[int] = field(default_factory=lambda: [CLS])
    shapes: list[int] = field(default_factory=lambda: [MARK])
    hashes: list[int] = field(default_factory=lambda: [0])
    # For each sentence, its words by the position of their first token.
    sentences: list[dict[int, Span]] = field(default_factory=list)

    def add(self, text: str, words: Sequence[Word], *, context: bool = False) -> None:
        if not context:
            self.sentences.append({})
        for span, ids in words:
            word = span.of(text)
            if not context:
                self.sentences[-1][len(self.ids)] = span
            self.ids += ids
            self.shapes += [CONTEXT] * len(ids) if context else [_shape(word), *[CONTINUATION] * (len(ids) - 1)]
            self.hashes += [1 + zlib.crc32(np.array(ids, "<u2").tobytes()) % (WORD_BUCKETS - 1)] * len(ids)
        self.ids.append(SEP)
        self.shapes.append(MARK)
        self.hashes.append(0)

    @property
    def members(self) -> np.ndarray:
        """For each sentence, 1 at the first token of each of its words."""
        members = np.zeros((len(self.sentences), len(self.ids)), np.float32)
        for row, words in enumerate(self.sentences):
            members[row, list(words)] = 1
        return members


def _shape(word: str) -> int:
    if word == word.lower():
        return LOWER
    return TITLE if word.istitle() else UPPER if word.isupper() else MIXED


def lay_out(tokenizer: Tokenizer, text: str, sentences: Sequence[Span], question: str) -> Iterator[Window]:
    """The first window's context is the question that the turn answers.

    That of the others is the turn's opening, which is where people say that the rest is pasted or made up.
    """
    window, opening = Window(), None
    if question:
        asked = _find_words(tokenizer, question, Span(0, len(question)))
        window.add(question, next(_cut(asked[::-1], CONTEXT_TOKENS), [])[::-1], context=True)
    for sentence in sentences:
        for words in _cut(_find_words(tokenizer, text, sentence), SENTENCE_TOKENS):
            opening = opening or next(_cut(words, CONTEXT_TOKENS))
            if window.sentences and len(window.ids) + sum(len(word.ids) for word in words) > WINDOW_TOKENS:
                yield window
                window = Window()
                window.add(text, opening, context=True)
            window.add(text, words)
    if window.sentences:
        yield window


def _find_words(tokenizer: Tokenizer, text: str, sentence: Span) -> list[Word]:
    found = tokenizer.encode(sentence.of(text), add_special_tokens=False)
    words = []
    for _, group in groupby(zip(found.word_ids, found.ids, found.offsets, strict=True), key=lambda token: token[0]):
        _, ids, offsets = zip(*group, strict=True)
        words.append(Word(Span(sentence.start + offsets[0][0], sentence.start + offsets[-1][1]), list(ids)))
    return words


def _cut(words: Sequence[Word], limit: int) -> Iterator[list[Word]]:
    piece: list[Word] = []
    tokens = 0
    for word in words:
        if piece and tokens + len(word.ids) > limit:
            yield piece
            piece, tokens = [], 0
        piece.append(word)
        tokens += len(word.ids)
    if piece:
        yield piece
