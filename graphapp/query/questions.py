"""What a query asks of the graph. The wording is in questions.yaml."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import yaml

from graphapp.extraction.names import fold
from graphapp.extraction.vocabulary import EDGE_TYPES
from memory.recall.analysis import keywords

# Only the start of a long query is read for names and relations.
MAX_CHARS = 2000
# In a query this short, even a stop word is meant as a name.
BARE_QUERY_WORDS = 3


@dataclass(frozen=True)
class Question:
    words: frozenset[str]
    relations: frozenset[str]
    about_me: bool
    about_all: bool
    about_past: bool

    def with_relations(self, own_types: Iterable[str]) -> "Question":
        """A tenant's own type of edge has no cues but the words of its name."""
        named = {name for name in own_types if self.words.intersection(keywords(name.replace("_", " ")))}
        return replace(self, relations=self.relations | named) if named else self


def _compile(phrases: str) -> re.Pattern[str]:
    options = (re.escape(phrase.strip()).replace(r"\*", r"[\w' ]{0,20}?") for phrase in phrases.split(","))
    return re.compile(rf"(?:\b|(?=n't))(?:{'|'.join(options)})\b")


@cache
def _load_cues() -> dict[str, re.Pattern[str]]:
    wording = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
    return {name: _compile(phrases) for name, phrases in (wording.pop("relations") | wording).items()}


def read_question(query: str) -> Question:
    query = query[:MAX_CHARS]
    text, stems = fold(query), set(keywords(query))
    cued = {name for name, pattern in _load_cues().items() if pattern.search(text)}
    typed = re.findall(r"[\w+#]+", query)
    # A name that is also a stop word must be capitalised inside the sentence, or be nearly all of the query.
    names = typed if len(typed) <= BARE_QUERY_WORDS else [word for word in typed[1:] if word[0].isupper()]
    return Question(
        words=frozenset(stems | set(map(fold, names))),
        relations=frozenset(cued & EDGE_TYPES.keys()),
        about_me="about_me" in cued,
        about_all="about_all" in cued,
        about_past="about_past" in cued,
    )
