"""What a query asks for: its keywords, and whom and when it is about."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from itertools import chain, islice

from memory.recall.analysis import content_words, fold, keywords, stem
from memory.recall.dates import Period, find_periods
from memory.recall.families import find_relatives
from memory.recall.pieces import cut_speakers, find_speakers, hash_term

# Each term and period costs a pass over the index.
MAX_TERMS = 48
MAX_PERIODS = 4
MAX_CHARACTERS = 2000

_ASKS_WHEN = re.compile(
    r"\b(?:how long|(?:what|which) (?:year|month|day|date)|quanto tempo|que (?:ano|mes|dia|data))\b"
    r"|^\W*(?:when|quando)\b"
)
_ASKS_NUMBER = re.compile(r"\b(?:how (?:many|much|long|old|often)|quant[oa]s?)\b")
_ASKS_NAME = re.compile(r"\b(?:where|which|who|names?|called|onde|qual|quais|quem|nomes?|chama)\b")
_ASKS_ASSISTANT = re.compile(
    r"""\b(?:
        you(?:'ve|'d|\ have|\ had|\ \w+ly|\ once|\ also)?
        \ (?:\w{2,}[^e\W]ed|said|told|gave|given|wrote|written|made|sent|came\ up)
      | did\ you | (?:was|were)\ your | resend | reenvi\w+ | (?:send|show|manda|mostra)\ .{0,60}(?:again|de\ novo)
      | your\ (?:\w+\ )?(?:answer|reply|advice|list|suggestion|recommendation|explanation)s?
      | (?:our|that|the)\ (?:previous|last|earlier)\ (?:chat|conversation|discussion) | we\ (?:discussed|talked)
      | (?:voce|vc|tu)\ (?:me\ |tinha\ )*(?:\w+(?:ou|iu|eu|ado|ido)|disse|fez)
      | me\ (?:\w+[aei]ste|\w{3,}ou|disse|deu|sugeriu)
      | [st]uas?\ (?:resposta|lista|dica|sugest\w+|recomendac\w+)s? | nossa\ (?:ultima\ )?conversa
    )\b""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Query:
    # What to embed: the query without the speakers' names.
    topic: str
    terms: list[int]
    # For each term, the other keywords of its word's family.
    relatives: list[list[int]]
    # The speakers' names as keywords. Saved memories have no speaker, so there a name is a word like any other.
    name_terms: list[int]
    speakers: list[int]
    periods: list[Period]
    asks_when: bool
    asks_name: bool
    asks_number: bool
    # It asks what the assistant said.
    asks_assistant: bool
    # When it is asked, in the time zone in which its dates are read.
    now: datetime

    @property
    def is_about_time(self) -> bool:
        return self.asks_when or bool(self.periods)

    @property
    def wanted_terms(self) -> list[int]:
        return [*self.terms, *chain.from_iterable(self.relatives), *self.name_terms]


def parse_query(text: str, *, speakers: Collection[int], now: datetime) -> Query:
    """Of a very long query, the start and the end are used: that is where a pasted text has its question."""
    if len(text) > MAX_CHARACTERS:
        text = f"{text[: MAX_CHARACTERS // 2]} {text[-MAX_CHARACTERS // 2 :]}"
    named = find_speakers(text, speakers)
    topic = cut_speakers(text, named)
    words = {hash_term(stem(word)): word for word in content_words(topic)}
    terms = list(words)
    if len(terms) > MAX_TERMS:
        terms = terms[: MAX_TERMS // 2] + terms[-MAX_TERMS // 2 :]
    return Query(
        topic=topic,
        terms=terms,
        relatives=[list(_hash_relatives(words[term]) - words.keys()) for term in terms],
        name_terms=list({*map(hash_term, keywords(text))} - words.keys())[:MAX_TERMS],
        speakers=named,
        periods=list(islice(find_periods(text, now.date()), MAX_PERIODS)),
        asks_when=_ASKS_WHEN.search(fold(text)) is not None,
        asks_name=_ASKS_NAME.search(fold(text)) is not None,
        asks_number=_ASKS_NUMBER.search(fold(text)) is not None,
        asks_assistant=_ASKS_ASSISTANT.search(fold(text)) is not None,
        now=now,
    )


@lru_cache(maxsize=4096)
def _hash_relatives(word: str) -> frozenset[int]:
    return frozenset(map(hash_term, find_relatives(word)))
