"""What a query asks for: its keywords, and whom and when it is about."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from itertools import islice

from memory.recall.analysis import fold, keywords
from memory.recall.dates import Period, find_periods
from memory.recall.pieces import cut_speakers, find_speakers, hash_term

# Each term and period costs a pass over the index.
MAX_TERMS = 48
MAX_PERIODS = 4
MAX_CHARACTERS = 2000

_ASKS_WHEN = re.compile(
    r"\b(?:how long|(?:what|which) (?:year|month|day|date)|quanto tempo|que (?:ano|mes|dia|data))\b"
    r"|^\W*(?:when|quando)\b"
)
_ASKS_NAME = re.compile(r"\b(?:where|which|who|names?|called|onde|qual|quais|quem|nomes?|chama)\b")


@dataclass(frozen=True)
class Query:
    # What to embed: the query without the speakers' names.
    topic: str
    terms: list[int]
    # The speakers' names as keywords. Saved memories have no speaker, so there a name is a word like any other.
    name_terms: list[int]
    speakers: list[int]
    periods: list[Period]
    asks_when: bool
    asks_name: bool
    today: date


def parse_query(text: str, *, speakers: Collection[int], today: date) -> Query:
    """Of a very long query, the start and the end are used: that is where a pasted text has its question."""
    if len(text) > MAX_CHARACTERS:
        text = f"{text[: MAX_CHARACTERS // 2]} {text[-MAX_CHARACTERS // 2 :]}"
    named = find_speakers(text, speakers)
    topic = cut_speakers(text, named)
    terms = _hash_keywords(topic)
    return Query(
        topic=topic,
        terms=terms if len(terms) <= MAX_TERMS else terms[: MAX_TERMS // 2] + terms[-MAX_TERMS // 2 :],
        name_terms=[term for term in _hash_keywords(text) if term not in terms][:MAX_TERMS],
        speakers=named,
        periods=list(islice(find_periods(text, today), MAX_PERIODS)),
        asks_when=_ASKS_WHEN.search(fold(text)) is not None,
        asks_name=_ASKS_NAME.search(fold(text)) is not None,
        today=today,
    )


def _hash_keywords(text: str) -> list[int]:
    return list(dict.fromkeys(hash_term(term) for term in keywords(text)))
