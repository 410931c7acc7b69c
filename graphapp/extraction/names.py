"""When two spellings name the same node."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

TECHNOLOGY = "Technology"
_STAND_IN = "unnamed "

# Words that say what kind of thing is named, not which one.
_LEADING_WORDS = {
    "Project": {"the", "project", "projeto"},
    "Team": {"the", "team", "time", "equipe", "equipa"},
    "Organization": {"the"},
}
_TRAILING_WORDS = {
    "Project": {"project"},
    "Team": {"team", "squad"},
    "Organization": {"inc", "ltd", "llc", "corp", "corporation", "gmbh", "plc", "ltda", "lda", "s.a", "s/a"},
}
# A separator between two digits is part of a number: "1-2" is not "12".
_LOOSE_SEPARATOR = re.compile(r"(?<!\d)[ _-]|[ _-](?!\d)")
# Only the accents of Latin letters: in other scripts a combining mark tells words apart.
_LATIN_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")


@dataclass(frozen=True)
class Technology:
    name: str
    ambiguous: bool


def fold(text: str) -> str:
    """Drop case, accents and extra white space."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text).casefold().replace("’", "'")
        text = unicodedata.normalize("NFC", _LATIN_ACCENTS.sub("", text))
    return " ".join(text.lower().split())


@cache
def load_technologies() -> dict[str, Technology]:
    """Known technologies, by each folded spelling."""
    groups = yaml.safe_load(Path(__file__).with_name("technologies.yaml").read_text(encoding="utf-8"))
    known = {}
    for group, entries in groups.items():
        for entry in entries.split(","):
            name, *aliases = entry.strip().split("|")
            known[fold(name)] = Technology(name, ambiguous=group == "ambiguous")
            known.update({fold(alias): Technology(name, ambiguous=False) for alias in aliases})
    return known


def canonical_name(type: str, name: str) -> str | None:
    """The proper spelling of a known technology."""
    technology = load_technologies().get(fold(name)) if type == TECHNOLOGY else None
    return technology.name if technology else None


def write_stand_in(word: str, whose: str) -> str:
    """What a relative or pet goes by until it has a name. `whose` is empty for the subject's own."""
    return f"{_STAND_IN}{word} of {whose}" if whose else f"{_STAND_IN}{word}"


def is_stand_in(name: str) -> bool:
    return name.startswith(_STAND_IN)


def name_key(type: str, name: str) -> str:
    """The identity of a node within its type."""
    return fold(canonical_name(type, name) or name)


def loose_key(type: str, name: str) -> str:
    """A form shared by names that are safe to merge. Digits and symbols still keep names apart."""
    words = name_key(type, name).split()
    while len(words) > 1 and words[0] in _LEADING_WORDS.get(type, ()):
        del words[0]
    while len(words) > 1 and words[-1].rstrip(".") in _TRAILING_WORDS.get(type, ()):
        del words[-1]
        words[-1] = words[-1].rstrip(",")
    bare = " ".join(words)
    # "Jo Ann" and "Joann" may well be two people. A final hyphen is a symbol, as in "C--".
    joiner = " " if type == "Person" else ""
    stem = bare.rstrip("-_")
    return _LOOSE_SEPARATOR.sub(joiner, stem) + bare[len(stem) :]
