"""Cuts a text into searchable pieces, and describes each without keeping its words."""

import re
import zlib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from enum import IntFlag
from itertools import pairwise

import numpy as np

from memory.recall.analysis import content_words, fold, keywords, split_words
from memory.recall.dates import find_periods
from memory.recall.word_lists import FIRST_PERSON, NUMBER_WORDS, STOP_WORDS, TIME_WORDS

# About 150 tokens: the models were trained on short texts, and blur longer ones.
PIECE_CHARACTERS = 600
# How much of an assistant's long answer its vector is made from.
OPENING_CHARACTERS = 250
# An aside is a sentence of a turn about something else. Past this many sentences, a text is mostly pasted.
MOST_ASIDES = 12
LEAST_ASIDE_KEYWORDS = 2
TERM_TYPE = np.dtype("<u4")
NOBODY = 0

_BREAKS = [re.compile(r"[.!?]\s+|[\n。！？]\s*"), re.compile(r"\s+")]
_WORD = re.compile(r"(\w+)(?:['’]s\b)?")
# Not at the start of a sentence, and not a greeting's "Thanks, Ada!".
_PROPER_NAME = re.compile(r"(?<![.!?] )\b[a-zà-ÿ]+ [\"“']?[A-ZÀ-Þ]\w")


class Trait(IntFlag):
    ASKS = 1
    # Older passages use 2, which is no longer read.
    TELLS_TIME = 4
    FIRST_PERSON = 8
    NAMES_SOMETHING = 16
    TELLS_NUMBER = 32
    BY_ASSISTANT = 64
    # Only its vector counts, for the message that it is in.
    ASIDE = 128


@dataclass(frozen=True)
class Piece:
    start: int
    end: int
    # The hashes of its keywords, packed as TERM_TYPE.
    terms: bytes
    speaker: int
    traits: int
    # The days it speaks of, as ordinals; zero if it names none.
    first_day: int
    last_day: int


def hash_term(term: str) -> int:
    return zlib.crc32(term.encode())


def hash_speaker(name: str) -> int:
    """People are asked about by their first name."""
    word = _WORD.search(fold(name))
    return hash_term(word[1]) if word and word[1] not in STOP_WORDS else NOBODY


def hash_words(text: str) -> Iterator[int]:
    """As they would be hashed if they were speakers' names."""
    return map(hash_term, _WORD.findall(fold(text)))


def find_speakers(text: str, speakers: Collection[int]) -> list[int]:
    """Those whom the text names, in the order that it names them."""
    mentioned: Iterable[int] = hash_words(text) if speakers else ()
    return list(dict.fromkeys(speaker for speaker in mentioned if speaker in speakers))


def cut_speakers(text: str, speakers: Collection[int]) -> str:
    """A name outweighs the rest of a short text in its vector, and in a conversation it is mostly a greeting."""
    if not speakers:
        return text
    rest = _WORD.sub(lambda word: "" if hash_term(fold(word[1])) in speakers else word[0], text)
    return rest if _WORD.search(rest) else text


def split_text(text: str) -> Iterator[tuple[int, int]]:
    """Spans that cover the text, ending at a sentence's end where there is one, or else between words."""
    start = 0
    while len(text) - start > PIECE_CHARACTERS:
        low, high = start + PIECE_CHARACTERS // 2, start + PIECE_CHARACTERS
        breaks = ([match.end() for match in pattern.finditer(text, low, high)] for pattern in _BREAKS)
        end = next((ends[-1] for ends in breaks if ends), high)
        yield start, end
        start = end
    yield start, len(text)


def find_sentences(text: str) -> list[tuple[int, int]]:
    """Spans that cover the text."""
    return list(pairwise(dict.fromkeys([0, *(match.end() for match in _BREAKS[0].finditer(text)), len(text)])))


def _describe_asides(text: str) -> Iterator[Piece]:
    """What a person says of themselves in passing is lost in the vector of the whole turn, so it gets its own.

    A sentence that is most of its turn is not lost there, and would only be encoded twice.
    """
    for start, end in find_sentences(text)[:MOST_ASIDES]:
        sentence = text[start:end].rstrip()
        tells = len(content_words(sentence)) >= LEAST_ASIDE_KEYWORDS and not sentence.endswith("?")
        if tells and len(sentence) <= min(len(text.rstrip()) / 2, PIECE_CHARACTERS):
            yield Piece(start, start + len(sentence), b"", NOBODY, Trait.ASIDE.value, 0, 0)


def read_piece(text: str, start: int, end: int, heading: str) -> str:
    """A later piece of a section needs its heading path too, to say what it is about."""
    return f"{heading}\n{text[start:end]}" if heading and start else text[start:end]


def read_for_vector(text: str, start: int, end: int, *, role: str = "", heading: str = "") -> str:
    """What a piece's vector is made from.

    An assistant's long answers are nine tenths of a chat, and each is about one thing, which its opening names. So all
    pieces of one share the vector of that opening, and their keywords tell them apart.
    """
    if role == "assistant" and len(text) > PIECE_CHARACTERS:
        return text[:OPENING_CHARACTERS]
    return read_piece(text, start, end, heading)


def describe_pieces(text: str, *, said_on: date, name: str = "", role: str = "", heading: str = "") -> Iterator[Piece]:
    """`role` is a message's, and `heading` a section's."""
    if role == "user":
        yield from _describe_asides(text)
    for start, end in split_text(text):
        part = read_piece(text, start, end, heading)
        period = next(find_periods(part, said_on), None)
        yield Piece(
            start=start,
            end=end,
            terms=np.array([hash_term(term) for term in keywords(part)], dtype=TERM_TYPE).tobytes(),
            speaker=hash_speaker(name),
            traits=_find_traits(part, dated=period is not None) | Trait.BY_ASSISTANT.value * (role == "assistant"),
            first_day=period.first.toordinal() if period else 0,
            last_day=period.last.toordinal() if period else 0,
        )


def _find_traits(text: str, *, dated: bool) -> int:
    words = set(split_words(text))
    holds = {
        Trait.ASKS: "?" in text,
        Trait.TELLS_TIME: dated or not words.isdisjoint(TIME_WORDS),
        Trait.FIRST_PERSON: not words.isdisjoint(FIRST_PERSON),
        Trait.NAMES_SOMETHING: _PROPER_NAME.search(text) is not None,
        Trait.TELLS_NUMBER: any(word[0].isdigit() or word in NUMBER_WORDS for word in words),
    }
    return sum(trait.value for trait, held in holds.items() if held)
