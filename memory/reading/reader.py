"""Turns the network's scores into sentences and facts."""

import os
import threading
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from memory.lib.categories import Category
from memory.reading.network import ENCODER, Network, Scores
from memory.reading.sentences import Span, find_question, find_sentences
from memory.reading.tags import CATEGORIES, Tag
from memory.reading.windows import lay_out
from memory.recall.embedders import model_folder

# Bounds the time that one text can take. 64,000 characters of English are about 15,000 tokens.
MOST_TOKENS = 24_000
# A tenant may forbid these two, so a doubt counts as a yes.
PRIVATE, PRIVATE_FROM = (Category.SENSITIVE, Category.HEALTH), 0.2
JOINED_FROM = 0.35


@dataclass(frozen=True)
class Fact:
    # None is the speaker.
    subject: Span | None
    tag: Tag
    value: Span
    ended: bool
    confidence: float


@dataclass(frozen=True)
class Sentence:
    span: Span
    # The chance that it is worth knowing in three months. What follows means little where that is low.
    lasting: float
    # The main one first.
    categories: tuple[Category, ...]
    # It cannot be understood without the sentence or the question before it.
    leans_back: bool
    facts: tuple[Fact, ...]


@dataclass(frozen=True)
class _Phrase:
    tokens: list[int]
    span: Span
    # The chance that it is not a piece of a longer one.
    whole: float


_networks: dict[int, Network] = {}
_loading = threading.Lock()


def get_network() -> Network:
    """Raises `EmbedderError` until the English encoder has been downloaded."""
    with _loading:
        if os.getpid() not in _networks:
            _networks[os.getpid()] = Network(model_folder(ENCODER))
        return _networks[os.getpid()]


def read_turn(text: str, before: str = "") -> list[Sentence]:
    """`before` is the turn that this one answers."""
    network, sentences, tokens = get_network(), [], 0
    for window in lay_out(network.lower.tokenizer, text, find_sentences(text), find_question(before)):
        if (tokens := tokens + len(window.ids)) > MOST_TOKENS:
            break
        scores = network.score(window)
        phrases = [list(_find_phrases(words, scores)) for words in window.sentences]
        subjects = [phrase for found in phrases for phrase in found]
        for row, words in enumerate(window.sentences):
            sentences.append(
                Sentence(
                    Span(min(words.values()).start, max(words.values()).end),
                    float(scores.lasting[row]),
                    _choose_categories(scores, row),
                    bool(scores.leans_back[row] > 0.5),
                    tuple(fact for phrase in phrases[row] if (fact := _read_fact(phrase, subjects, scores))),
                )
            )
    return sentences


def _choose_categories(scores: Scores, row: int) -> tuple[Category, ...]:
    main = CATEGORIES[scores.main_category[row].argmax()]
    others = (
        category
        for category, chance in zip(CATEGORIES, scores.categories[row], strict=True)
        if category != main and chance > (PRIVATE_FROM if category in PRIVATE else 0.5)
    )
    return (main, *others)


def _find_phrases(words: Mapping[int, Span], scores: Scores) -> Iterator[_Phrase]:
    tokens = list(words)
    inside = 1 - scores.tags[tokens, Tag.NONE]
    # The chance that a word carries on the phrase of the word before it.
    joins = np.append(np.minimum(inside, np.append(0, inside[:-1])) * (1 - scores.begins[tokens]), 0)
    for start, end in pairwise(np.flatnonzero(joins < JOINED_FROM)):
        if inside[start:end].mean() > JOINED_FROM:
            span = Span(words[tokens[start]].start, words[tokens[end - 1]].end)
            yield _Phrase(tokens[start:end], span, whole=(1 - joins[start]) * (1 - joins[end]))


def _read_fact(value: _Phrase, phrases: list[_Phrase], scores: Scores) -> Fact | None:
    tags = scores.tags[value.tokens].mean(axis=0)
    tag = Tag(1 + int(tags[1:].argmax()))
    if tag == Tag.MENTION:
        return None
    pointed = scores.subjects[value.tokens].mean(axis=0)
    subjects: dict[Span | None, np.floating] = {None: pointed[0]}
    subjects |= {phrase.span: pointed[phrase.tokens].sum() for phrase in phrases if phrase is not value}
    subject = max(subjects, key=lambda each: float(subjects[each]))
    ended = scores.ended[value.tokens].mean()
    confidence = tags[tag] * value.whole * subjects[subject] * max(ended, 1 - ended)
    return Fact(subject, tag, value.span, bool(ended > 0.5), float(confidence))
