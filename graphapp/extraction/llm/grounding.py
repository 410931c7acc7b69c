"""Keeps only what the text bears out. This catches invented names; it cannot tell whether a relation was misread."""

import calendar
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from graphapp.extraction.drafts import NAMED, SPEAKER, DraftAssertion, Entity, Turn
from graphapp.extraction.llm.answer import Answer
from graphapp.extraction.llm.labels import FLAGS, read_categories, read_event_date
from graphapp.extraction.llm.prompt import REPEAT, REPLACE, USER, Question, limit_items
from graphapp.extraction.names import TECHNOLOGY, canonical_name, fold, load_technologies, name_key
from graphapp.extraction.vocabulary import KINSHIP, PERSON
from memory.content.inference import Inferred
from memory.lib.errors import ProviderFailed
from memory.models import Memory
from memory.privacy.scrubbing import PLACEHOLDER, Scrubbed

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
# A relation, a species or a kind of favourite: "wife", "guinea pig", "sister-in-law".
_DETAIL = re.compile(r"[^\W\d_]{2,20}(?:[ -](?!of\b)[^\W\d_]{1,20}){0,2}")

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
    said_on: date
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
    most = limit_items(question)
    findings.dropped += len(answer.facts[most:]) + len(answer.memories[most:])
    for item in answer.facts[:most]:
        setting = settings.get(item["turn"])
        if setting and (assertion := _ground_fact(question, setting, item, scrub)):
            findings.assertions[places[item["turn"]]].append(assertion)
        else:
            findings.dropped += 1
    for item in answer.memories[:most]:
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
    return _Setting(index, turn, conversation.dates[index], fold_said(turn.text), fold_said(earlier))


def fold_said(text: str) -> str:
    return fold(PLACEHOLDER.sub("|", text))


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
            # The word for an unnamed relative is English, whatever the language of the turn.
            end.unnamed or _mentions(setting.earlier, end) or (end.type, name_key(end.type, end.name)) in known
            for end in elsewhere
        ):
            return None
    start, end = span or (0, len(setting.turn.text))
    draft = DraftAssertion(setting.index, source, kind, target, holds, IMPLIED if elsewhere else STATED, start, end)
    detail = (item["detail"] or "").lower()
    return replace(
        draft,
        detail=detail if _DETAIL.fullmatch(detail) and not scrub(detail).findings else "",
        categories=frozenset(read_categories(item, setting.turn.text[start:end])).intersection(FLAGS),
    )


def _read_entity(setting: _Setting, kind: str, name: str) -> Entity:
    first, _, word = name.lower().partition(" ")
    if first == "unnamed" and kind in KINSHIP and _DETAIL.fullmatch(word):
        return Entity(kind, word, unnamed=True)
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
    said = f"{setting.own} | {setting.earlier}"
    # In the shared scope a known name may be another contributor's, and their erasure would not reach this memory.
    known = [setting.turn.speaker, *(entity.name for entity in question.entities if not question.brief.shared)]
    stored = question.labels.get((item["label"] or "").lower())
    repeats = replaces = None
    # A repeat keeps the stored words after their first source is deleted, so it has to say every name in them.
    if stored and item["action"] == REPEAT and not _adds_a_name(stored.text, said, [setting.turn.speaker]):
        content, repeats = scrub(stored.text), stored.id
    elif paraphrase := ground_paraphrase(item["text"], said, known, scrub):
        content, replaces = paraphrase, stored.id if stored and item["action"] == REPLACE else None
    else:
        return None
    category, *also_about = read_categories(item, content)
    # A turn's date need not be that of a lasting fact in it: "I ran yesterday, and I love jazz".
    dated = [content, setting.turn.text] if item["type"] == Memory.Type.EPISODIC else [content]
    event_date = read_event_date(item, dated, setting.said_on)
    return Inferred(item["type"], content, category, also_about, event_date, replaces=replaces, repeats=repeats)


def ground_paraphrase(text: str, said: str, known: Iterable[str], scrub: Scrub) -> Scrubbed | None:
    """It must share a word with what was `said`, which is folded, and bring in no name but the `known` ones."""
    if len(text) > MAX_MEMORY_CHARS:
        return None
    content = scrub(text)
    return content if _stems(fold_said(content)) & _stems(said) and not _adds_a_name(content, said, known) else None


def _adds_a_name(text: str, said: str, known: Iterable[str]) -> bool:
    allowed = fold(" | ".join([said, *known, *SELF, *calendar.month_name, *calendar.day_name]))
    # A sentence's first word has a capital whether or not it is a name.
    names = [word for word in re.findall(r"(?<=[^.!?]\s)\w+", PLACEHOLDER.sub("|", text)) if word[0].isupper()]
    return not all(
        _mentions(allowed, Entity(TECHNOLOGY, name)) or fold(name) in re.findall(r"\w+", allowed) for name in names
    )


def _stems(text: str) -> set[str]:
    words = {word[:STEM_CHARS] for word in re.findall(r"\w{3,}", text)} - {"the", "user"}
    return words | set(_UNSPACED.findall(text))
