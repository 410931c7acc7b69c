"""Turns an example's labels into the outputs that the head should give for each of its windows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from tokenizers import Tokenizer

from memory.reading.sentences import Span, find_question
from memory.reading.tags import CATEGORIES, Tag
from memory.reading.windows import Window, lay_out
from training.examples import SPEAKER, Example, Fact

IGNORED = -1


@dataclass(frozen=True)
class _Located:
    fact: Fact
    value: Span
    subject: Span | None


def make_targets(tokenizer: Tokenizer, example: Example) -> Iterator[tuple[Window, dict[str, np.ndarray]]]:
    text = " ".join(sentence.text for sentence in example.sentences)
    starts = accumulate((len(sentence.text) + 1 for sentence in example.sentences), initial=0)
    spans = [Span(start, start + len(each.text)) for start, each in zip(starts, example.sentences, strict=False)]
    located = _locate_facts(example, text, spans)
    for window in lay_out(tokenizer, text, spans, find_question(example.before)):
        rows, tokens = len(window.sentences), len(window.ids)
        targets = {name: np.full(rows, IGNORED) for name in ("lasting", "leans_back", "main_category")}
        targets |= {name: np.full(tokens, IGNORED) for name in ("tags", "begins", "ended")}
        targets["categories"] = np.full((rows, len(CATEGORIES)), IGNORED)
        targets["subjects"] = np.zeros((tokens, tokens), np.int8)
        for row, words in enumerate(window.sentences):
            start = min(words.values()).start
            sentence = next(each for each, span in zip(example.sentences, spans, strict=True) if start < span.end)
            if not sentence.unclear:
                targets["lasting"][row] = bool(sentence.categories)
                targets["tags"][list(words)] = Tag.NONE
                targets["categories"][row] = [category in sentence.categories for category in CATEGORIES]
            if sentence.categories:
                targets["leans_back"][row] = sentence.leans_back
                targets["main_category"][row] = CATEGORIES.index(sentence.categories[0])
        for each in located:
            subject = _tokens_in(window, each.subject) if each.subject else [0]
            if each.subject and subject and targets["tags"][subject[0]] == Tag.NONE:
                _tag(targets, subject, Tag.MENTION)
            if value := _tokens_in(window, each.value):
                _tag(targets, value, each.fact.tag)
                targets["ended"][value] = each.fact.ended
                targets["subjects"][np.ix_(value, subject)] = 1
        yield window, targets


def _tag(targets: dict[str, np.ndarray], tokens: list[int], tag: Tag) -> None:
    targets["tags"][tokens] = tag
    targets["begins"][tokens] = [1] + [0] * (len(tokens) - 1)


def _tokens_in(window: Window, span: Span) -> list[int]:
    return [at for words in window.sentences for at, word in words.items() if span.start <= word.start < span.end]


def _locate_facts(example: Example, text: str, spans: list[Span]) -> list[_Located]:
    """A value is its first free occurrence in its sentence. A subject is a value if it can be, and else the nearest."""
    values: dict[Span, Fact] = {}
    for sentence, span in zip(example.sentences, spans, strict=True):
        for fact in sentence.facts:
            for found in find_words(fact.value, text, span):
                if all(found.end <= taken.start or found.start >= taken.end for taken in values):
                    values[found] = fact
                    break
    located = []
    for value, fact in values.items():
        if fact.subject == SPEAKER:
            located.append(_Located(fact, value, None))
        elif found_at := [span for span in find_words(fact.subject, text, Span(0, len(text))) if span != value]:
            nearest = min(found_at, key=lambda span: (span not in values, abs(span.start - value.start)))
            located.append(_Located(fact, value, nearest))
    return located


def find_words(words: str, text: str, within: Span) -> list[Span]:
    pattern = re.compile(rf"(?<!\w){re.escape(words)}(?!\w)", re.IGNORECASE)
    return [Span(*found.span()) for found in pattern.finditer(text, *within)]
