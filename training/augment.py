"""Varies the examples anew for each epoch, in the ways that people's typing varies."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain
from random import Random

from memory.lib.categories import Category
from memory.reading.tags import Tag
from training.examples import SPEAKER, Example, Fact, Sentence

# Any value of one of these can stand in for another, so the head must learn the wording around it.
ALWAYS_SWAPPED = {Tag.NAMED, Tag.ALLERGIC_TO, Tag.HAS_CONDITION, Tag.HAS_PET, Tag.LIVES_IN}
SWAPPED = ALWAYS_SWAPPED | {Tag.VISITED, Tag.WORKS_AT, Tag.HAS_ROLE, Tag.STUDIED, Tag.PREFERS, Tag.DISLIKES, Tag.HAS}
# Here the value may be what gives the sentence its category.
DECIDED_BY_VALUE = {Category.SENSITIVE, Category.HEALTH, Category.INSTRUCTION}
CONTRACTIONS = {
    "i'm": "i am",
    "i've": "i have",
    "don't": "do not",
    "can't": "cannot",
    "it's": "it is",
    "i'd": "i would",
}


class Augmenter:
    def __init__(self, examples: Iterable[Example], random: Random) -> None:
        self._random = random
        values = defaultdict(set)
        self._questions = defaultdict(list)
        for example in examples:
            if _only_asks(example):
                self._questions[example.source == "pt"].append(example.sentences)
            for fact in _swappable(example):
                values[example.source == "pt", fact.tag].add(fact.value)
        self._values = {key: sorted(found) for key, found in values.items()}

    def vary(self, example: Example) -> Example:
        chance = self._random.random
        if chance() < 0.3:
            for fact in _swappable(example):
                other = self._random.choice(self._values[example.source == "pt", fact.tag])
                example = _rewrite(example, _replacing({fact.value: other}))
        if chance() < 0.15:
            example = _rewrite(example, _replacing(CONTRACTIONS))
        elif chance() < 0.1:
            example = _rewrite(example, lambda text: re.sub("['’]", "", text))
        if chance() < 0.2:
            example = _rewrite(example, str.lower)
        elif chance() < 0.25:
            example = _retype(example, lambda text: text[:1].upper() + re.sub(r"\bi\b", "I", text[1:]))
        if chance() < 0.2:
            example = _retype(example, lambda text: re.sub(r"[.!?]+$|,(?= )", "", text) or text)
            if len(example.sentences) > 1 and chance() < 0.5:
                example = _run_on(example, self._random.randrange(len(example.sentences) - 1))
        elif chance() < 0.3:
            example = _retype(example, lambda text: f"{text}." if text[-1].isalpha() else text)
        if not example.sentences[0].leans_back and chance() < 0.65:
            example = self._change_surroundings(replace(example, before=""))
        return example

    def _change_surroundings(self, example: Example) -> Example:
        """People change the subject, both within a turn and from the turn before."""
        chance, questions = self._random.random, self._questions[example.source == "pt"]
        if not questions or not any(sentence.categories for sentence in example.sentences):
            return example
        if chance() < 0.1:
            return replace(example, before=self._random.choice(questions)[-1].text)
        if chance() < 0.08:
            asked = self._random.choices(questions, k=self._random.randint(1, 3))
            return replace(example, sentences=(*chain.from_iterable(asked), *example.sentences))
        return example


def _only_asks(example: Example) -> bool:
    """An ordinary question. It does not say that what follows is pasted or made up."""
    text = " ".join(sentence.text for sentence in example.sentences)
    is_plain = example.source != "errands" and text.endswith("?") and not set(text) & set(':"\n')
    return is_plain and not any(sentence.categories or sentence.unclear for sentence in example.sentences)


def _swappable(example: Example) -> list[Fact]:
    return [
        fact
        for sentence in example.sentences
        for fact in sentence.facts
        if fact.tag in (SWAPPED if DECIDED_BY_VALUE.isdisjoint(sentence.categories) else ALWAYS_SWAPPED)
    ]


def _replacing(words: dict[str, str]) -> Callable[[str], str]:
    lower = {word.lower(): other for word, other in words.items()}
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, words))})(?!\w)", re.IGNORECASE)
    return lambda text: pattern.sub(lambda found: lower.get(found[0].lower(), found[0]), text)


def _retype(example: Example, change: Callable[[str], str]) -> Example:
    return replace(example, sentences=tuple(replace(each, text=change(each.text)) for each in example.sentences))


def _rewrite(example: Example, change: Callable[[str], str]) -> Example:
    """Changes the labels' words along with the text."""

    def rewrite(fact: Fact) -> Fact:
        return replace(
            fact, subject=SPEAKER if fact.subject == SPEAKER else change(fact.subject), value=change(fact.value)
        )

    sentences = (replace(each, facts=tuple(map(rewrite, each.facts))) for each in example.sentences)
    return _retype(replace(example, sentences=tuple(sentences)), change)


def _run_on(example: Example, at: int) -> Example:
    first, second = example.sentences[at : at + 2]
    joined = Sentence(
        f"{first.text} {second.text}",
        tuple(dict.fromkeys(first.categories + second.categories)),
        first.facts + second.facts,
        first.leans_back,
        first.unclear or second.unclear,
    )
    return replace(example, sentences=(*example.sentences[:at], joined, *example.sentences[at + 2 :]))
