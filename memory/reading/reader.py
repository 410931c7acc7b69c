"""Turns the network's scores into sentences and facts."""

import threading
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import compress, pairwise

import numpy as np

from memory.lib.allocator import leaving_no_holes
from memory.lib.categories import Category
from memory.reading.network import ENCODER, Network, Scores
from memory.reading.sentences import Span, find_question, find_sentences
from memory.reading.tags import CATEGORIES, Tag
from memory.reading.windows import lay_out
from memory.recall.embedders import model_folder

# Bounds the time that one text can take. 64,000 characters of English are up to 18,000 tokens.
MOST_TOKENS = 20_000
# A tenant may forbid these two, so a doubt counts as a yes. The first is skipped by default, so it takes more.
PRIVATE_FROM = {Category.SENSITIVE: 0.3, Category.HEALTH: 0.15}
PRIVATE = tuple(PRIVATE_FROM)
JOINED_FROM = 0.35
# A pastime is both liked and done, so a doubt between these two is no doubt about the fact.
_PASTIMES = [Tag.PREFERS, Tag.DOES]
_IS_PRIVATE = np.isin(CATEGORIES, PRIVATE)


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
    whole: float = 1


_networks: dict[str, Network] = {}
_loading = threading.Lock()


def get_network() -> Network:
    """Raises `EmbedderError` until the English encoder has been downloaded."""
    with _loading:
        if ENCODER not in _networks:
            with leaving_no_holes():
                _networks[ENCODER] = Network(model_folder(ENCODER))
        return _networks[ENCODER]


def read_turn(text: str, before: str = "", *, skim: bool = False) -> list[Sentence]:
    """`before` is the turn that this one answers. `skim` is quicker, and less sure about what is not lasting."""
    network, sentences, tokens = get_network(), [], 0
    for window in lay_out(network.lower.tokenizer, text, find_sentences(text), find_question(before)):
        if (tokens := tokens + len(window.ids)) > MOST_TOKENS:
            break
        scores = network.score(window, skim=skim)
        phrases = [list(_find_phrases(words, scores)) for words in window.sentences]
        # A subject is a phrase, or else a single word such as "she".
        owners = {token: _Phrase([token], span) for words in window.sentences for token, span in words.items()}
        owners |= {token: phrase for found in phrases for phrase in found for token in phrase.tokens}
        for row, words in enumerate(window.sentences):
            sentences.append(
                Sentence(
                    Span(min(words.values()).start, max(words.values()).end),
                    float(scores.lasting[row]),
                    _choose_categories(scores, row),
                    bool(scores.leans_back[row] > 0.5),
                    tuple(fact for phrase in phrases[row] if (fact := _read_fact(phrase, owners, scores))),
                )
            )
    return sentences


def _choose_categories(scores: Scores, row: int) -> tuple[Category, ...]:
    touched = scores.categories[row] > [PRIVATE_FROM.get(category, 0.5) for category in CATEGORIES]
    # Something has to be the main one, but a private one only if it is touched at all.
    main = CATEGORIES[(scores.main_category[row] * (touched | ~_IS_PRIVATE)).argmax()]
    return tuple(dict.fromkeys([main, *compress(CATEGORIES, touched)]))


def _find_phrases(words: Mapping[int, Span], scores: Scores) -> Iterator[_Phrase]:
    tokens = list(words)
    inside = 1 - scores.tags[tokens, Tag.NONE]
    # The chance that a word carries on the phrase of the word before it.
    joins = np.append(np.minimum(inside, np.append(0, inside[:-1])) * (1 - scores.begins[tokens]), 0)
    for start, end in pairwise(np.flatnonzero(joins < JOINED_FROM)):
        if inside[start:end].mean() > JOINED_FROM:
            span = Span(words[tokens[start]].start, words[tokens[end - 1]].end)
            yield _Phrase(tokens[start:end], span, whole=(1 - joins[start]) * (1 - joins[end]))


def _read_fact(value: _Phrase, owners: Mapping[int, _Phrase], scores: Scores) -> Fact | None:
    tags = scores.tags[value.tokens].mean(axis=0)
    tag = Tag(1 + int(tags[1:].argmax()))
    pointed = scores.subjects[value.tokens].mean(axis=0)
    subject = owners.get(int(pointed.argmax()))
    if tag == Tag.MENTION or subject is value:
        return None
    ended = scores.ended[value.tokens].mean()
    tagged = tags[_PASTIMES].sum() if tag in _PASTIMES else tags[tag]
    confidence = tagged * value.whole * pointed[subject.tokens if subject else [0]].sum() * max(ended, 1 - ended)
    return Fact(subject.span if subject else None, tag, value.span, bool(ended > 0.5), float(confidence))
