"""Reads labelled turns, in the format that `LABELLING.md` describes."""

import gzip
import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from memory.lib.categories import Category
from memory.reading.tags import Tag

SPEAKER = "me"
_FACT = re.compile(rf"(not )?(.+?) ({'|'.join(Tag.__members__)}) (.+)")


@dataclass(frozen=True)
class Fact:
    subject: str
    tag: Tag
    value: str
    ended: bool


@dataclass(frozen=True)
class Sentence:
    text: str
    # The main one first. A sentence with none is not lasting.
    categories: tuple[Category, ...] = ()
    facts: tuple[Fact, ...] = ()
    leans_back: bool = False
    unclear: bool = False


@dataclass(frozen=True)
class Example:
    # A language for written text, or else the name of a label file.
    source: str
    before: str
    sentences: tuple[Sentence, ...]
    id: str = ""


def read_written(path: Path) -> Iterator[Example]:
    for line in _lines(path):
        parts = line.replace("\\n", "\n").split(" | ")
        before = parts.pop(0).removeprefix("A:").strip() if parts[0].startswith("A:") else ""
        yield Example(path.parent.name, before, tuple(_parse_sentence(part, str.strip) for part in parts))


def read_labels(path: Path, turns: Mapping[str, tuple[str, str]]) -> Iterator[Example]:
    """A line is a turn's id and then its sentences, with offsets such as `12-30` in place of all text."""
    for line in _lines(path):
        turn_id, _, labels = line.partition(" ")
        before, text = turns[turn_id]

        def look_up(offsets: str, text: str = text) -> str:
            return offsets if offsets == SPEAKER else text[slice(*map(int, offsets.split("-")))]

        yield Example(path.stem, before, tuple(_parse_sentence(part, look_up) for part in labels.split(" | ")), turn_id)


def _lines(path: Path) -> list[str]:
    return [line for line in path.read_text().splitlines() if line.strip() and not line.startswith("#")]


def _parse_sentence(part: str, look_up: Callable[[str], str]) -> Sentence:
    text, _, label = part.partition(" => ")
    head, *stated = (piece.strip() for piece in label.split(";"))
    facts = []
    for fact in filter(None, stated):
        if not (found := _FACT.fullmatch(fact)):
            raise ValueError(f"{fact!r} is not `subject RELATION value`.")
        facts.append(Fact(look_up(found[2]), Tag[found[3]], look_up(found[4]), ended=bool(found[1])))
    categories = tuple(Category(word) for word in head.split() if word not in "^?")
    return Sentence(look_up(text), categories, tuple(facts), leans_back="^" in head, unclear="?" in head)


def read_rows(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt") as lines:
        return [json.loads(line) for line in lines]


def load_conversations(path: Path) -> dict[str, tuple[str, str]]:
    """Each user turn by its id, after the turn before it in its session."""
    turns: dict[str, tuple[str, str]] = {}
    for subject in read_rows(path):
        for before, turn in pairwise([{"session": "", "text": ""}, *subject["turns"]]):
            if turn["role"] == "user":
                context = before["text"] if before["session"] == turn["session"] else ""
                turns[f"{subject['id']}/{turn['id']}"] = (context, turn["text"])
    return turns


def load_persona_chats(path: Path) -> dict[str, tuple[str, str]]:
    turns: dict[str, tuple[str, str]] = {}
    for number, chat in enumerate(read_rows(path)):
        for who, persona in enumerate(chat["personas"]):
            turns |= {f"{number}/persona/{who}/{at}": ("", text) for at, text in enumerate(persona)}
        lines = [re.sub(r"^User \d: ", "", line) for line in chat["chat"].split("\n")]
        turns |= {f"{number}/chat/{at}": pair for at, pair in enumerate(pairwise(["", *lines]))}
    return turns


def load_tuning_chats(path: Path) -> dict[str, tuple[str, str]]:
    turns: dict[str, tuple[str, str]] = {}
    for number, line in enumerate(path.read_text().splitlines()):
        texts = [message["content"] for message in json.loads(line)["messages"]]
        turns |= {f"tuning/{number}/{at}": pair for at, pair in enumerate(pairwise(["", *texts]))}
    return turns
