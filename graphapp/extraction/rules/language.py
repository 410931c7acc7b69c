"""A language's wording, loaded from `wording/<code>/`. To add a language, add a folder."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from graphapp.extraction.names import fold
from graphapp.extraction.rules.lexicon import BASIC, KNOWN, load_ranks
from graphapp.extraction.rules.templates import Rule, compile_rules, index_rules

WORDING = Path(__file__).with_name("wording")
PUNCTUATION = frozenset(",;:()—•")

# The word lists of which no member is ever part of a name.
_CLOSED_LISTS = (
    *("speaker", "we", "you", "person_pronouns", "thing_pronouns", "relatives", "pronouns"),
    *("articles", "indefinites", "possessives", "determiners", "prepositions", "and", "contrasts", "conjunctions"),
    *("auxiliaries", "modals", "negators", "past", "adverbs", "times", "interjections", "verbs", "speech_verbs"),
    *("question_words", "conditions", "suppositions", "doubts", "future", "retractions", "yes", "no"),
)


@dataclass(frozen=True, eq=False)
class Language:
    lists: dict[str, frozenset[str]]
    closed: frozenset[str]
    ordinary: frozenset[str]
    """Words that are not names, though they can be part of one."""
    ranks: dict[str, int]
    rewrites: dict[str, tuple[str, ...]]
    typos: dict[str, str]
    phrases: dict[str, list[tuple[str, ...]]]
    """Phrases that are read as one word, by their first word, longest first."""
    endings: dict[str, tuple[str, ...]]
    traits: frozenset[str]
    statements: dict[str, list[Rule]]
    tails: dict[str, list[Rule]]
    questions: dict[str, list[Rule]]

    def has(self, word: str, *lists: str) -> bool:
        return any(word in self.lists[name] for name in lists)

    def is_boundary(self, word: str) -> bool:
        """Whether a clause can end before this word and another begin after it."""
        return not word or word in PUNCTUATION or self.has(word, "and", "contrasts", "conjunctions", "interjections")

    def has_form(self, word: str, words: frozenset[str]) -> bool:
        """Whether the word, or a stem of it, is one of `words`."""
        if word in words:
            return True
        stems = (word.removesuffix(ending) for ending in self.endings["inflections"] if word.endswith(ending))
        return any(len(stem) > 2 and not words.isdisjoint(_restore_stem(stem)) for stem in stems)

    def is_word(self, word: str, rank: int) -> bool:
        """Whether the word is among the `rank` commonest, and is not known as a name."""
        return self.ranks.get(word, KNOWN) < rank and not self.has(word, "given_names", "places", "organizations")

    def is_ordinary(self, word: str) -> bool:
        return self.has_form(word, self.ordinary) or (len(word) > 7 and word.endswith(self.endings["ordinary"]))


@cache
def load_languages() -> tuple[Language, ...]:
    shared = _read_yaml(WORDING / "names.yaml")
    return tuple(_load_language(folder, shared) for folder in sorted(WORDING.iterdir()) if folder.is_dir())


def _load_language(folder: Path, shared: dict[str, str]) -> Language:
    grammar = _read_yaml(folder / "grammar.yaml")
    rules: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for path in sorted((folder / "rules").glob("*.yaml")):
        for section, entries in _read_yaml(path).items():
            rules[section] += entries
    raw_lists = shared | grammar["lists"] | _read_yaml(folder / "vocabulary.yaml")
    lists = {name: frozenset(fold(words).split()) for name, words in raw_lists.items()}
    closed = PUNCTUATION.union(*(lists[name] for name in _CLOSED_LISTS))
    ordinary = closed.union(*(lists[name] for name in ("common", "vague", "people", "roles", "adjectives")))
    known = ordinary.union(*lists.values())
    ranks = load_ranks(folder.name)
    slips = ((typo, word) for word in sorted(lists["repaired"]) for typo in _misspell(word))
    return Language(
        ranks=ranks,
        lists=lists,
        closed=closed,
        ordinary=ordinary,
        rewrites={
            spelling: tuple(fold(meaning).split())
            for meaning, spellings in grammar["rewrites"].items()
            for spelling in spellings.split()
        },
        typos={typo: word for typo, word in slips if typo not in known and ranks.get(typo, KNOWN) >= BASIC},
        phrases=_index_phrases(known),
        endings={name: tuple(fold(endings).split()) for name, endings in grammar["endings"].items()},
        traits=frozenset(grammar["traits"]),
        statements=index_rules(compile_rules(rules["statements"], lists)),
        tails=index_rules(compile_rules(rules["tails"], lists)),
        questions=index_rules(compile_rules(rules["questions"], lists)),
    )


def _read_yaml(path: Path) -> Any:
    # The base loader reads every value as text; the usual one would turn "yes", "no" and "on" into booleans.
    return yaml.load(path.read_text(encoding="utf-8"), Loader=yaml.CBaseLoader)


def _restore_stem(stem: str) -> tuple[str, ...]:
    """Undo what an ending does to spelling: mak(ing), runn(ing), stori(es)."""
    return stem, stem + "e", stem[:-1] if stem[-1] == stem[-2] else stem, stem[:-1] + "y" if stem[-1] == "i" else stem


def _misspell(word: str) -> Iterator[str]:
    """Slips that seldom make another word: swapped or doubled letters, and one dropped inside a long word."""
    for at in range(1, len(word)):
        yield word[:at] + word[at] + word[at:]
        if at > 1 or len(word) > 4:
            yield word[: at - 1] + word[at] + word[at - 1] + word[at + 1 :]
        if len(word) > 5 and at < len(word) - 1:
            yield word[:at] + word[at + 1 :]


def _index_phrases(words: Iterable[str]) -> dict[str, list[tuple[str, ...]]]:
    phrases = defaultdict(list)
    for parts in sorted((word.split("_") for word in words if "_" in word), key=lambda parts: (-len(parts), parts)):
        phrases[parts[0]].append(tuple(parts))
    return dict(phrases)
