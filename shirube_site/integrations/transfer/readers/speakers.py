"""Who said a turn, and whether a table's rows are turns at all. A speaker whom we cannot place is never the user."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from memory.lib.errors import Invalid
from shirube_site.integrations.transfer.advice import Advice
from shirube_site.integrations.transfer.readers.field_names import (
    MEMORY_NAMES,
    SESSION_NAMES,
    TYPES,
    pick,
    simplify,
)
from shirube_site.integrations.transfer.rows import Contents, Row

# The fields that can say who spoke, best first.
SPEAKER_NAMES = {
    "role": "role papel",
    "kind": "sendertype senderrole authortype authorrole speakertype speakerrole",
    "sender": "from sender speaker sentby saidby sendername speakername senderid speakerid participant who "
    "remetente falante locutor interlocutor emissor enviadopor participante quem",
    "author": "author autor autora authorname",
    "side": "direction direcao isuser ishuman isbot isassistant fromme isfromme",
    "type": "type tipo messagetype",
    "name": "name nome",
}
ROLES = {
    name: role
    for role, names in {
        "user": "user human customer client visitor prompter usuario usuaria utilizador humano cliente",
        "assistant": "assistant gpt chatgpt claude gemini copilot ai bot chatbot model agent "
        "assistente agente atendente ia robo",
        "system": "system developer sistema",
        "tool": "tool function functioncall functionresponse observation ferramenta",
    }.items()
    for name in names.split()
}
# Fields that only a memory has.
MEMORY_MARKS = {"text": "memory fact memoria", "other": f"{MEMORY_NAMES['expires_at']} {MEMORY_NAMES['access_count']}"}
MOST_LISTED = 10
IF_MEMORIES = 'If the rows are memories, rename the column of their text to "memory".'

_LIKE_A_BOT = re.compile(r"bot\b|gpt|assist[ae]nt", re.IGNORECASE)


class Speaker(NamedTuple):
    # A key of SPEAKER_NAMES, and what the file has there.
    field: str = ""
    label: str = ""
    role: str | None = None


def _fold(label: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", label).casefold().split())


def read_role(label: str) -> str | None:
    return ROLES.get(simplify(label[:100]))


def find_speaker(turn: Mapping[str, Any], persons: Collection[str] = ()) -> Speaker:
    """By the first field that gives a role. `persons` are the labels that the user says are the person's."""
    fields, speakers = pick(turn, SPEAKER_NAMES | {"owner": MEMORY_NAMES["user_id"]})[0], []
    owner = fields.pop("owner", None)
    for field, value in fields.items():
        if isinstance(value, dict):
            value = value.get("role") or value.get("name")
        if isinstance(value, str | int):
            label = str(value).strip()
            role = "user" if _fold(label) in map(_fold, persons) else read_role(label)
            speakers.append(Speaker(field, label, role or ("user" if field == "sender" and value == owner else None)))
    named = (speaker for speaker in speakers if speaker.field != "type")
    return next((speaker for speaker in speakers if speaker.role), next(named, Speaker()))


def are_turns(contents: Contents, rows: Sequence[Mapping[str, Any]], persons: Collection[str]) -> bool:
    """Memories can have an author, a role or a name too, so it takes more than such a field to make a chat."""
    if not pick(dict.fromkeys((key for row in rows for key in row), True), SPEAKER_NAMES)[0]:
        return False
    speakers = [speaker for row in rows if (speaker := find_speaker(row, persons)).field]
    if not speakers or persons:
        return bool(speakers)
    if any("text" in pick(row, MEMORY_MARKS)[0] for row in rows):
        return False
    field = Counter(speaker.field for speaker in speakers).most_common(1)[0][0]
    roles = [speaker.role for speaker in speakers if speaker.role]
    if field in ("sender", "side") or (field == "role" and 2 * len(roles) > len(rows)):
        return True
    if any(map(has_memory_fields, rows)):
        return False
    if field in ("type", "name"):
        return "assistant" in roles and 2 * len(roles) >= len(rows)
    if "assistant" in roles or any(_LIKE_A_BOT.search(speaker.label) for speaker in speakers):
        return True
    if _take_turns([speaker.label for speaker in speakers], next(filter(None, rows)), field):
        return True
    if field == "author":
        contents.note(f"{Advice.MAY_BE_A_CHAT} The authors are {_list_labels(speakers)}.")
    return False


def has_memory_fields(row: Mapping[str, Any]) -> bool:
    fields = pick(row, MEMORY_MARKS | {"type": MEMORY_NAMES["type"]})[0]
    return "other" in fields or simplify(str(fields.get("type"))[:100]) in TYPES


def _take_turns(labels: list[str], first: Mapping[str, Any], field: str) -> bool:
    """A transcript names its sessions, or puts the speaker before the words, or has two who answer each other."""
    keys = [simplify(key[:100]) for key in first]
    order = [key for key in keys if key in f"{SPEAKER_NAMES[field]} {MEMORY_NAMES['content']}".split()]
    is_speaker_first = any(key in SPEAKER_NAMES[field].split() for key in order[:1])
    # People also send two turns in a row. Two authors in no order would change at about every second row.
    changes = [one != other for one, other in pairwise(labels)]
    alternate = len(set(labels)) == 2 < len(labels) and 3 * sum(changes) >= 2 * len(changes)
    return len(set(labels)) > 1 and (is_speaker_first or alternate or any(key in SESSION_NAMES.split() for key in keys))


def give_roles(contents: Contents, turns: list[tuple[Row, Speaker]], persons: Collection[str]) -> None:
    """Add the turns to `contents`. Raises Invalid if the user has to say who is who."""
    speakers = [speaker for _, speaker in turns if speaker.field]
    unclear = [speaker for speaker in speakers if not speaker.role]
    if set(map(_fold, persons)) - {_fold(speaker.label) for speaker in speakers}:
        raise Invalid(f"{Advice.NO_SUCH_SPEAKER} The file's speakers are {_list_labels(speakers)}.")
    if unclear and not persons:
        question = f"It is not clear who is the person and who the assistant: {_list_labels(unclear)}."
        if 2 * len(unclear) >= len(speakers) or all(speaker.role != "user" for speaker in speakers):
            raise Invalid(f"{question} {Advice.NAME_THE_PERSON} {IF_MEMORIES}")
        contents.note(f"{question} {Advice.NAME_THE_PERSON}")
    for row, speaker in turns:
        if speaker.role:
            row.data["role"] = speaker.role
            # With a name, "I" would be someone of that name, and not the subject.
            if speaker.field == "name" or (persons and row.data.get("name") == speaker.label):
                row.data.pop("name", None)
        elif speaker.field and persons:
            row.data["role"] = "assistant"
            if speaker.field in ("sender", "author"):
                row.data.setdefault("name", speaker.label)
        elif speaker.field:
            row.data["role"] = "unknown"
        contents.rows.append(row)


def _list_labels(speakers: list[Speaker]) -> str:
    """Short, and with no control characters: a row whose cells have slipped has its text here."""
    labels = [label for label, _ in Counter(speaker.label for speaker in speakers).most_common()]
    shown = ("".join(filter(str.isprintable, label[:40])) for label in labels[:MOST_LISTED])
    listed = ", ".join(json.dumps(label, ensure_ascii=False) for label in shown)
    return f"{listed} and {len(labels) - MOST_LISTED:,} more" if len(labels) > MOST_LISTED else listed
