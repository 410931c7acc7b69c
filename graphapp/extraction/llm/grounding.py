"""Keeps only what the text bears out. This catches invented names; it cannot tell whether a relation was misread."""

import calendar
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from graphapp.extraction.drafts import NAMED, SPEAKER, DraftAssertion, Entity, Turn
from graphapp.extraction.llm.answer import Answer
from graphapp.extraction.llm.prompt import USER, Question
from graphapp.extraction.names import TECHNOLOGY, canonical_name, fold, load_technologies, name_key
from graphapp.extraction.vocabulary import PERSON
from memory.content.inference import Inferred
from memory.lib.errors import ProviderFailed
from memory.privacy.scrubbing import PLACEHOLDER, Scrubbed
from memory.reading.categories import categorise

MAX_NAME_CHARS = 100
MAX_MEMORY_CHARS = 400
MAX_MEMORIES_PER_TURN = 8
# For a fact whose names are all in its turn, and for one that leans on something earlier.
STATED, IMPLIED = 0.85, 0.75
# Words that begin alike count as one: "moved" and "moves".
STEM_CHARS = 4

SELF = {USER, "user", "the user", "i", "me", "we", "eu"}
PRONOUNS = {
    *("he", "him", "his", "she", "her", "it", "its", "they", "them", "their", "there"),
    *("ele", "ela", "eles", "elas", "dele", "dela", "deles", "delas", "nele", "nela", "isso", "disso", "nisso", "la"),
}
# Scripts that are written without spaces between words.
_UNSPACED = re.compile("[\u0e00-\u0eff\u2e80-\ud7af]")

Scrub = Callable[[str], Scrubbed]


@dataclass(repr=False)
class Findings:
    """By (conversation, index of the turn)."""

    assertions: dict[tuple[int, int], list[DraftAssertion]] = field(default_factory=dict)
    memories: dict[tuple[int, int], list[Inferred]] = field(default_factory=dict)
    dropped: int = 0


@dataclass(frozen=True, repr=False)
class _Setting:
    """A turn, with its words and those of the turns before it, folded and without placeholders."""

    index: int
    turn: Turn
    own: str
    earlier: str


def ground_answer(question: Question, answer: Answer, scrub: Scrub) -> Findings:
    places = question.places
    cited = {item["turn"] for item in (*answer.facts, *answer.memories)}
    if cited and cited.isdisjoint(places):
        raise ProviderFailed("The model's answer is about none of the turns that it was given.")
    settings = {number: _build_setting(question, *place) for number, place in places.items()}
    findings = Findings(
        {place: [] for place in places.values()}, {place: [] for place in places.values()}, answer.malformed
    )
    for item in answer.facts:
        setting = settings.get(item["turn"])
        if setting and (assertion := _ground_fact(question, setting, item, scrub)):
            findings.assertions[places[item["turn"]]].append(assertion)
        else:
            findings.dropped += 1
    for item in answer.memories:
        setting = settings.get(item["turn"])
        memory = _ground_memory(question, setting, item, scrub) if setting else None
        if memory and len(kept := findings.memories[places[item["turn"]]]) < MAX_MEMORIES_PER_TURN:
            kept.append(memory)
        else:
            findings.dropped += 1
    for assertions in findings.assertions.values():
        # Within one quote an ending comes first, so that "I left and joined X" does not end the new job.
        assertions.sort(key=lambda assertion: (assertion.start, assertion.holds))
    return findings


def _build_setting(question: Question, at: int, index: int) -> _Setting:
    conversation = question.conversations[at]
    turn = conversation.turns[index]
    earlier = " | ".join(
        f"{conversation.turns[i].speaker} | {conversation.turns[i].text}" for i in conversation.before(index)
    )
    return _Setting(index, turn, *(fold(PLACEHOLDER.sub("|", text)) for text in (turn.text, earlier)))


def _ground_fact(question: Question, setting: _Setting, item: dict[str, Any], scrub: Scrub) -> DraftAssertion | None:
    kind, holds = item["type"], item["holds"]
    source = _read_entity(setting, item["from_type"], item["from"])
    if kind == NAMED:
        target: Entity | None = Entity(PERSON, item["to"] or "")
        if source != SPEAKER or not holds or fold(item["to"] or USER) in SELF:
            return None
    else:
        target = _read_entity(setting, item["to_type"], item["to"]) if item["to"] else None
    if target is None and (holds or not question.vocabulary.edge_type(kind).one_at_a_time):
        return None
    named = [end for end in (source, target) if end and end != SPEAKER]
    if source == target or not item["from"] or not all(_is_name(end.name, scrub) for end in named):
        return None
    span = _find_quote(setting.turn.text, item["quote"])
    elsewhere = [end for end in named if not _mentions(setting.own, end)]
    if elsewhere or target is None:
        # Nothing but the quote ties such a fact to this turn.
        may_recall = not holds or not PRONOUNS.isdisjoint(re.findall(r"\w+", setting.own))
        known = {(entity.type, name_key(entity.type, entity.name)) for entity in question.entities if may_recall}
        if span is None or not all(
            _mentions(setting.earlier, end) or (end.type, name_key(end.type, end.name)) in known for end in elsewhere
        ):
            return None
    start, end = span or (0, len(setting.turn.text))
    return DraftAssertion(setting.index, source, kind, target, holds, IMPLIED if elsewhere else STATED, start, end)


def _read_entity(setting: _Setting, kind: str, name: str) -> Entity:
    is_speaker = name == USER or (kind == PERSON and fold(name) in {*SELF, fold(setting.turn.speaker)})
    return SPEAKER if is_speaker else Entity(kind, name)


def _is_name(name: str, scrub: Scrub) -> bool:
    if len(name) > MAX_NAME_CHARS or not any(map(str.isalnum, name)) or name in PRONOUNS or name.lower() in SELF:
        return False
    return not PLACEHOLDER.search(name.upper()) and not scrub(name).findings


def _mentions(text: str, entity: Entity) -> bool:
    """Whether the folded text has the name as whole words, or another spelling of the same technology."""
    spellings = [fold(entity.name)]
    if proper := canonical_name(entity.type, entity.name):
        spellings += [spelling for spelling, known in load_technologies().items() if known.name == proper]
    return any(
        spelling in text
        and (_UNSPACED.search(spelling) or re.search(rf"(?<![a-z0-9]){re.escape(spelling)}(?![a-z0-9+#])", text))
        for spelling in spellings
    )


def _find_quote(text: str, quote: str) -> tuple[int, int] | None:
    words = re.findall(r"\w+", quote)
    if not words:
        return None
    if (start := text.find(quote)) >= 0:
        return start, start + len(quote)
    # Models tidy case, spacing and punctuation.
    match = re.search(r"\W+".join(map(re.escape, words)), text, re.IGNORECASE)
    return match.span() if match else None


def _ground_memory(question: Question, setting: _Setting, item: dict[str, Any], scrub: Scrub) -> Inferred | None:
    """A memory is a paraphrase. It must share a word with what was said, and bring in no name of its own."""
    if len(item["text"]) > MAX_MEMORY_CHARS:
        return None
    content = scrub(item["text"])
    plain = PLACEHOLDER.sub("|", content)
    said = f"{setting.own} | {setting.earlier}"
    if not _stems(fold(plain)) & _stems(said):
        return None
    # In the shared scope a known name may be another contributor's, and their erasure would not reach this memory.
    known = [] if question.shared else [entity.name for entity in question.entities]
    allowed = fold(" | ".join([said, setting.turn.speaker, *known, *SELF, *calendar.month_name, *calendar.day_name]))
    # A sentence's first word has a capital whether or not it is a name.
    names = [word for word in re.findall(r"(?<=[^.!?]\s)\w+", plain) if word[0].isupper()]
    if not all(
        _mentions(allowed, Entity(TECHNOLOGY, name)) or fold(name) in re.findall(r"\w+", allowed) for name in names
    ):
        return None
    return Inferred(item["type"], content, categorise([content])[0])


def _stems(text: str) -> set[str]:
    words = {word[:STEM_CHARS] for word in re.findall(r"\w{3,}", text)} - {"the", "user"}
    return words | set(_UNSPACED.findall(text))
