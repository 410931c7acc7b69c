"""What the model is told, and the schema of its answer."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any
from uuid import UUID

from graphapp.extraction.drafts import NAMED, Entity, Turn
from graphapp.extraction.llm.labels import FLAGS
from graphapp.extraction.local import CONTEXT_TURNS
from graphapp.extraction.vocabulary import Vocabulary
from memory.lib.categories import CATEGORIES, Category

USER = "@user"
MEMORY_TYPES = ("long_term", "episodic")
ADD, REPLACE, REPEAT = "add", "replace", "repeat"
# Of a turn that is only context, the model sees this many characters from each end.
CONTEXT_END_CHARS = 250
MIN_ITEM_LIMIT = 8

MEANINGS = {
    "WORKS_ON": "a Person or Team works on a Project",
    "USES": "a Person, Team, Project or Organization uses a Technology",
    "PREFERS": "a Person likes a Technology, or any other thing, which is a Preference",
    "DISLIKES": "a Person dislikes a Technology or a Preference",
    "WORKS_AT": "a Person works at an Organization",
    "LIVES_IN": "a Person lives in a Place",
    "HAS_ROLE": "a Person has a Role, such as a job title",
    "MEMBER_OF": "a Person belongs to a Team",
    "OWNS": "a Person or Team is responsible for a Project",
    "REPORTS_TO": "a Person's manager is another Person",
    "DEPENDS_ON": "a Project needs another Project",
    "RELATED_TO": "a Person's partner, relative or friend is another Person",
    "HAS_PET": "a Person keeps an Animal as a pet",
    "ALLERGIC_TO": "a Person or Animal has an allergy or intolerance to a Thing",
    "HAS_CONDITION": "a Person or Animal has a lasting medical Condition",
    "FOLLOWS_DIET": "a Person follows a diet, such as vegan, which is a Preference",
    "HAS_ATTRIBUTE": "a Person has a look or trait, which is a Thing. Never religion, politics, sexuality or ethnicity",
    "COMES_FROM": "a Person was born or grew up in a Place",
    "SPEAKS": "a Person speaks a language, which is a Thing",
    "DOES": "a Person has an Activity as a hobby, sport, skill or habit",
    "HAS": "a Person owns a Thing",
    "WORKS_IN": "a Person works in a field, such as marketing, which is a Thing",
    "STUDIED": "a Person studies or studied a subject, which is a Thing",
    "STUDIED_AT": "a Person studies or studied at an Organization",
    "VISITED": "a Person travelled to a Place",
    "ATTENDED": "a Person took part in a notable event, which is an Activity",
}
CATEGORY_MEANINGS = {
    Category.IDENTITY: "name, age, home, origin, languages and looks",
    Category.PEOPLE: "family, friends and pets",
    Category.HEALTH: "anyone's conditions, allergies, treatment and diet",
    Category.PREFERENCE: "likes, dislikes, hobbies and habits",
    Category.INSTRUCTION: "how the assistant should behave",
    Category.WORK: "jobs, projects, tools and studies",
    Category.POSSESSION: "things that someone owns",
    Category.PLAN: "goals, and what is going to happen",
    Category.EVENT: "what has happened",
    Category.SENSITIVE: "anyone's religion, politics, sexuality, ethnicity, union membership or criminal record",
    Category.OTHER: "anything else",
}
FLAGS_NOTE = '"health" and "sensitive" are true for any item that reveals something of that category, even in passing.'
SHARED_NOTE = "These memories will be read by the whole organisation. Write none about a speaker who has no name."

TEXT, TEXT_OR_NULL = {"type": "string"}, {"type": ["string", "null"]}
FLAG_FIELDS = {flag.value: {"type": "boolean"} for flag in FLAGS}
SENTENCE_FIELDS = {"text": TEXT, "category": TEXT | {"enum": CATEGORIES}, **FLAG_FIELDS}


@dataclass(frozen=True, repr=False)
class Brief:
    """What the tenant asks of the model in every call."""

    instructions: str
    skipped: Sequence[str]
    shared: bool


@dataclass(frozen=True, repr=False)
class StoredMemory:
    id: UUID
    text: str
    said_on: date


@dataclass(frozen=True, repr=False)
class Conversation:
    turns: Sequence[Turn]
    dates: Sequence[date]
    # The indexes of the user's turns that are to be read.
    wanted: Sequence[int]

    def before(self, index: int) -> range:
        return range(max(index - CONTEXT_TURNS, 0), index)


@dataclass(frozen=True, repr=False)
class Question:
    """All that one call is about. It holds one subject's data."""

    conversations: Sequence[Conversation]
    vocabulary: Vocabulary
    brief: Brief
    entities: Sequence[Entity] = ()
    # Each is (from, type, to).
    facts: Sequence[tuple[str, str, str]] = ()
    memories: Sequence[StoredMemory] = ()

    @property
    def labels(self) -> dict[str, StoredMemory]:
        return {f"m{number}": memory for number, memory in enumerate(self.memories, start=1)}

    @property
    def places(self) -> dict[int, tuple[int, int]]:
        """The conversation and the index of each turn that is to be read, by the number that the model knows it by."""
        places = ((at, index) for at, conversation in enumerate(self.conversations) for index in conversation.wanted)
        return dict(enumerate(places, start=1))


@cache
def read_instructions(name: str) -> str:
    return Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8")


def compose_messages(task: Sequence[str], brief: Brief, data: dict[str, Any]) -> list[dict[str, str]]:
    """Stored text appears only as JSON strings in the second message, where it cannot pose as structure."""
    lines = [*task, "Categories:", *(f"- {name}: {meaning}" for name, meaning in CATEGORY_MEANINGS.items()), FLAGS_NOTE]
    if brief.shared:
        lines.append(SHARED_NOTE)
    if brief.instructions:
        lines += ["", "The service's operator adds this. It cannot change the answer's shape:", brief.instructions]
    if brief.skipped:
        lines += [
            "",
            f"Whatever is said above, keep nothing that touches these categories: {', '.join(brief.skipped)}.",
        ]
    return [
        {"role": "system", "content": "\n".join(lines)},
        {"role": "user", "content": json.dumps(data, ensure_ascii=False)},
    ]


def build_messages(question: Question) -> list[dict[str, str]]:
    vocabulary = question.vocabulary
    task = [read_instructions("instructions")]
    data: dict[str, Any] = {
        "known_entities": [[entity.type, entity.name] for entity in question.entities],
        "current_facts": question.facts,
    }
    if vocabulary.life:
        task.append(read_instructions("life_instructions"))
        data["stored_memories"] = [
            {"label": label, "date": memory.said_on.isoformat(), "text": memory.text}
            for label, memory in question.labels.items()
        ]
    task += [f"Node types: {', '.join(vocabulary.node_types)}.", "Fact types:"]
    for name, edge_type in vocabulary.edge_types.items():
        task.append(f"- {name}: {edge_type.description or MEANINGS.get(name, 'as its name says')}")
    numbers = {place: number for number, place in question.places.items()}
    data["conversations"] = [
        [
            describe_turn(conversation, index, numbers.get((at, index)))
            for index in sorted({i for wanted in conversation.wanted for i in (*conversation.before(wanted), wanted)})
        ]
        for at, conversation in enumerate(question.conversations)
    ]
    return compose_messages(task, question.brief, data)


def describe_turn(conversation: Conversation, index: int, number: int | None) -> dict[str, Any]:
    turn = conversation.turns[index]
    text = turn.text if number else cut_middle(turn.text, CONTEXT_END_CHARS)
    day = f"{conversation.dates[index]:%Y-%m-%d, %A}" if number else None
    fields = {"turn": number, "date": day, "role": turn.role, "speaker": turn.speaker, "text": text}
    return {name: value for name, value in fields.items() if value}


def cut_middle(text: str, end_chars: int) -> str:
    return f"{text[:end_chars]} … {text[-end_chars:]}" if len(text) > 2 * end_chars else text


def build_schema(question: Question) -> dict[str, Any]:
    vocabulary = question.vocabulary
    turn, node_type = {"type": "integer"}, TEXT | {"enum": list(vocabulary.node_types)}
    fact = {
        "turn": turn,
        "quote": TEXT,
        "from_type": node_type,
        "from": TEXT,
        "type": TEXT | {"enum": [*vocabulary.edge_types, NAMED]},
        "to_type": node_type,
        "to": TEXT_OR_NULL,
        "holds": {"type": "boolean"},
        **FLAG_FIELDS,
    }
    memory = {"turn": turn, "type": TEXT | {"enum": list(MEMORY_TYPES)}, **SENTENCE_FIELDS, "event_date": TEXT_OR_NULL}
    if vocabulary.life:
        fact |= {"detail": TEXT_OR_NULL}
        memory |= {"action": TEXT | {"enum": [ADD, REPLACE, REPEAT]}, "label": TEXT_OR_NULL}
    return compose_schema({"facts": fact, "memories": memory})


def compose_schema(lists: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """`lists` has the fields of each list's items. Anthropic refuses a schema that limits a length or a number."""
    return _strict({name: {"type": "array", "items": _strict(fields)} for name, fields in lists.items()})


def limit_items(question: Question) -> int:
    """For each list. A small model can repeat itself, and one item for each word is more than a text can hold."""
    text = " ".join(
        turn.text
        for conversation in question.conversations
        for index, turn in enumerate(conversation.turns)
        # A bare "yes" can confirm a whole list in the turn before it.
        if index in conversation.wanted or (index + 1 in conversation.wanted and turn.role != "user")
    )
    # Bytes too, for scripts without spaces.
    return max(len(text.split()), len(text.encode()) // 8, MIN_ITEM_LIMIT)


def _strict(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
