"""The five sets of conversations, in one shape."""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from benchmarks.client import BenchmarkError
from benchmarks.locomo import Conversation, read_conversations
from training.examples import read_rows

SETS = LONGMEMEVAL, REALTALK, BEAM, PREFEVAL, LOCOMO = "LongMemEval", "REALTALK", "BEAM", "PrefEval", "LoCoMo"
# For a question that does not say when it was asked. It is after every turn of the sets that have such questions.
ASKED_AT = datetime(2026, 6, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Turn:
    id: str
    session: str
    role: str
    name: str
    said_at: datetime
    text: str


@dataclass(frozen=True)
class Question:
    text: str
    asked_at: datetime
    # The ids of the turns that answer it.
    evidence: frozenset[str]


@dataclass(frozen=True, eq=False)
class History:
    """One subject's."""

    turns: list[Turn]
    questions: list[Question]


def read_sets(folder: Path) -> dict[str, list[History]]:
    try:
        rows = {name: read_rows(folder / f"{name.lower()}.jsonl.gz") for name in SETS if name != LOCOMO}
        sets = {name: list(map(_read_history, subjects)) for name, subjects in rows.items()}
    except (OSError, ValueError, KeyError) as error:
        raise BenchmarkError(f"Could not read the data in {folder} ({type(error).__name__}: {error}).") from error
    sets[LOCOMO] = list(map(_read_locomo, read_conversations(folder / "locomo.json")))
    return {name: [history for history in histories if history.questions] for name, histories in sets.items()}


def _read_time(text: str | None) -> datetime:
    return datetime.fromisoformat(text).replace(tzinfo=UTC) if text else ASKED_AT


def _read_history(subject: dict[str, Any]) -> History:
    turns = [
        Turn(turn["id"], turn["session"], turn["role"], turn.get("name", ""), _read_time(turn["time"]), turn["text"])
        for turn in subject["turns"]
        if turn["text"].strip()
    ]
    questions = [
        Question(question["question"], _read_time(question.get("asked_at")), frozenset(question["evidence"]))
        for question in subject["questions"]
        if question["evidence"]
    ]
    return History(turns, questions)


def _read_locomo(conversation: Conversation) -> History:
    turns = [
        Turn(turn_id, session, turn["role"], turn["name"], _read_time(turn["created_at"]), turn["content"])
        for session, said in conversation.sessions.items()
        for turn_id, turn in said.items()
    ]
    return History(turns, [Question(each.text, ASKED_AT, each.evidence) for each in conversation.questions])
