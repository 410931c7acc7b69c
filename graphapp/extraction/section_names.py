"""The services, people and teams that a document's headings and values name. The wording is in sections.yaml."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import yaml

from graphapp.extraction.drafts import Entity
from graphapp.extraction.names import TECHNOLOGY, fold, load_technologies
from graphapp.extraction.vocabulary import PERSON
from memory.privacy.scrubbing import PLACEHOLDER

MAX_NAME_WORDS = 5
MAX_NAME_CHARS = 80

_ASIDE = re.compile(r"\([^()]*\)|\{[^{}]*\}|(?<!\w)#[\w-]+|https?://\S+")
# What follows describes the name. An initial's full stop ends nothing.
_REMARK = re.compile(r"\s[-–—]+\s|—|(?<=\w\w)\.\s|\s(?:for|via|since|until|para|desde|até)\s")
_LIST_SEPARATOR = re.compile(r"[,;·•|]|\s(?:and|e|&|\+|/)\s")
_NAME = re.compile(r"\w(?:.*[\w+#])?")
_NUMBERING = re.compile(r"^\W*\d+(?:\.\d+)*[.)]?\s+")
_ARTICLE = re.compile(r"^(?:the|a|o|os|as)\s+", re.IGNORECASE)
_PREPOSITIONS = {"de", "do", "da", "dos", "das", "for", "of"}


@cache
def load_wording() -> dict[str, frozenset[str]]:
    lists = yaml.safe_load(Path(__file__).with_name("sections.yaml").read_text(encoding="utf-8"))
    return {name: frozenset(map(str.strip, phrases.split(","))) for name, phrases in lists.items()}


def is_in(text: str, *lists: str) -> bool:
    phrase = fold(text).replace("_", " ").replace("-", " ").replace("(s)", "").strip(" :?")
    return any(phrase in load_wording()[name] for name in lists)


def is_generic(text: str) -> bool:
    lists = ("generic", "page", "service", "owner", "team", "dependency", "dependant", "name")
    return is_in(text, *lists) or all(is_in(word, *lists) for word in re.findall(r"\w+", text))


def _clean(text: str) -> str:
    """Empty if it is no name."""
    match = _NAME.search(" ".join(text.split()))
    name = match[0] if match else ""
    words = name.split()
    is_nothing = any(fold(" ".join(words[:count])) in load_wording()["nothing"] for count in (1, 2))
    is_long = len(words) > MAX_NAME_WORDS or len(name) > MAX_NAME_CHARS
    return "" if is_nothing or is_long or not any(map(str.isalpha, name)) else name


def _drop_asides(text: str) -> str:
    return _ASIDE.sub(" ", PLACEHOLDER.sub(" ", text))


def _strip_words(name: str, kind: str) -> str:
    """Without a first or last word that says what kind of thing it is: "Payments team", "Equipe de Dados"."""
    words = name.split()
    if len(words) > 1 and is_in(words[-1], kind):
        return " ".join(words[:-1])
    if len(words) > 1 and is_in(words[0], kind):
        return " ".join(words[2:] if words[1] in _PREPOSITIONS and len(words) > 2 else words[1:])
    return name


def split_names(value: str) -> Iterator[str]:
    for part in _LIST_SEPARATOR.split(_REMARK.split(_drop_asides(value))[0]):
        if (name := _clean(part)) and (name := _ARTICLE.sub("", name)):
            yield name


def name_heading(heading: str) -> Entity | None:
    """The service that it names: "2.1 billing-api (legacy)", "Service: billing-api", "billing-api runbook"."""
    for part in re.split(r":\s|\s[-–—]\s", _NUMBERING.sub("", _drop_asides(heading))):
        name = _ARTICLE.sub("", _clean(part))
        if not is_generic(name) and not any(is_in(word, "phrase_word") for word in name.split()[:-1]):
            return as_service(_strip_words(name, "page"))
    return None


def as_service(name: str) -> Entity:
    known = load_technologies().get(fold(name))
    versionless = load_technologies().get(fold(re.sub(r" v?\d[\d.x]*\+?$", "", name)))
    technology = known or versionless
    return Entity(TECHNOLOGY, name if known else technology.name) if technology else Entity("Project", name)


def as_owner(name: str, *, is_team: bool) -> Entity:
    bare = _strip_words(name, "team_word")
    is_slug = " " not in name and name.islower() and not set(name).isdisjoint("-/")
    if is_team or bare != name or is_slug or any(is_in(word, "department") for word in name.split()):
        return Entity("Team", bare)
    return Entity(PERSON, name)


def looks_like_person(name: str) -> bool:
    return all(word.istitle() or word in _PREPOSITIONS for word in name.split())
