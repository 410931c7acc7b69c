"""Fits MESSAGE_WEIGHTS of memory/recall/ranking.py, and prints them. It needs no server.

    python -m benchmarks.fit_ranking locomo.json recall.jsonl

It is a softmax regression over each question's turns. The saved memories are added as sessions of unrelated turns, so
that a turn's surroundings cannot outweigh a direct match. Recall is that of each conversation under weights that were
fitted without it.
"""

import argparse
import json
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import NamedTuple
from uuid import UUID, uuid4

import numpy as np

from benchmarks.client import BenchmarkError
from benchmarks.locomo import CUTOFFS, Conversation, read_conversations
from benchmarks.memories import Subject, read_subjects
from memory.recall.embedders import EmbedderError, baseline_of, fetch_model, get_embedder
from memory.recall.index import Entry, Index
from memory.recall.pieces import cut_speakers, describe_pieces, hash_speaker
from memory.recall.query import parse_query
from memory.recall.ranking import MEMORY_WEIGHTS, MESSAGE_WEIGHTS
from memory.recall.signals import Evidence
from memory.recall.topics import embed_topic

FITTED = [name for name in MESSAGE_WEIGHTS if name not in ("base", "recency")]
MODELS = {"en": "english", "pt": "multilingual"}
SESSION_LENGTHS = (5, 45)
PENALTY = 0.3
NEWTON_STEPS = 8
# A softmax fixes only the differences between scores. These two put them on the scale of the memories' scores.
SCALE = 0.7
MEMORY_LEAD = 0.5
SAID_AT = datetime(2020, 1, 1, tzinfo=UTC)
ASKED_ON = datetime(2026, 1, 1, tzinfo=UTC).date()


class Turn(NamedTuple):
    label: str
    content: str
    thread: UUID | None
    said_at: datetime = SAID_AT
    name: str = ""


@dataclass(frozen=True)
class Example:
    # One row for each piece, and one column for each signal.
    signals: np.ndarray
    labels: np.ndarray
    relevant: frozenset[str]

    @property
    def wanted(self) -> np.ndarray:
        return np.isin(self.labels, list(self.relevant))


@cache
def embed(model: str, text: str) -> np.ndarray:
    return get_embedder(model).embed([text])[0]


def make_examples(
    turns: Sequence[Turn], questions: Sequence[tuple[str, frozenset[str]]], model: str, names: Sequence[str]
) -> Iterator[Example]:
    speakers = {hash_speaker(turn.name) for turn in turns if turn.name}
    entries: list[Entry] = []
    labels = []
    for turn in turns:
        for piece in describe_pieces(turn.content, said_on=turn.said_at.date(), name=turn.name):
            vector = embed(model, cut_speakers(turn.content[piece.start : piece.end], speakers))
            entries.append(
                Entry(uuid4(), uuid4(), turn.thread, turn.said_at, len(entries), **vars(piece), vector=vector)
            )
            labels.append(turn.label)
    index = Index()
    index.add(entries)
    for text, relevant in questions:
        if relevant:
            query = parse_query(text, speakers=index.speakers, today=ASKED_ON)
            matches = index.match(query.wanted_terms, embed_topic(model, query.topic))
            signals = Evidence(query, matches, baseline=baseline_of(model)).describe(np.arange(len(index)))
            yield Example(np.column_stack([signals[name] for name in names]), np.array(labels), relevant)


def describe_conversation(conversation: Conversation) -> list[Example]:
    turns = [
        Turn(label, turn["content"], UUID(int=number), datetime.fromisoformat(turn["created_at"]), turn["name"])
        for number, session in enumerate(conversation.sessions.values())
        for label, turn in session.items()
    ]
    questions = [(question.text, question.evidence) for question in conversation.questions]
    return list(make_examples(turns, questions, MODELS["en"], FITTED))


def describe_notes(
    subjects: Sequence[Subject], choose_thread: Callable[[int], UUID | None], names: Sequence[str] = FITTED
) -> list[Example]:
    examples: list[Example] = []
    for subject in subjects:
        turns = [Turn(*note, choose_thread(number)) for number, note in enumerate(subject.memories.items())]
        examples += make_examples(turns, subject.queries, MODELS[subject.language], names)
    return examples


def describe_sessions(subjects: Sequence[Subject], length: int) -> list[Example]:
    return describe_notes(subjects, lambda number: UUID(int=number // length))


def fit_weights(examples: Sequence[Example]) -> np.ndarray:
    signals = np.concatenate([example.signals for example in examples])
    targets = np.concatenate([example.wanted / example.wanted.sum() for example in examples])
    sizes = [len(example.labels) for example in examples]
    starts = np.cumsum([0, *sizes[:-1]])

    def predict(weights: np.ndarray) -> tuple[np.ndarray, float]:
        scores = signals @ weights
        logs = scores - np.repeat(np.logaddexp.reduceat(scores, starts), sizes)
        return np.exp(logs), PENALTY / 2 * weights @ weights - targets @ logs

    weights = np.zeros(signals.shape[1])
    for _ in range(NEWTON_STEPS):
        shares, loss = predict(weights)
        weighted = signals * shares[:, None]
        means = np.add.reduceat(weighted, starts)
        curvature = weighted.T @ signals - means.T @ means + PENALTY * np.eye(len(weights))
        step = np.linalg.solve(curvature, signals.T @ (shares - targets) + PENALTY * weights)
        while predict(weights - step)[1] > loss:
            step /= 2
        weights = weights - step
    return weights


def measure_recall(example: Example, weights: np.ndarray) -> list[float]:
    ranked = list(dict.fromkeys(example.labels[np.argsort(-example.signals @ weights)]))
    return [len(example.relevant.intersection(ranked[:cutoff])) / len(example.relevant) for cutoff in CUTOFFS]


def choose_base(subjects: Sequence[Subject], weights: np.ndarray) -> float:
    """So that a relevant memory scores a little above the same words said as a lone message."""

    def score_relevant(examples: list[Example], by: np.ndarray) -> float:
        return np.concatenate([example.signals[example.wanted] @ by for example in examples]).mean()

    names = [name for name in MEMORY_WEIGHTS if name != "base"]
    saved = score_relevant(
        describe_notes(subjects, lambda _: None, names), np.array([MEMORY_WEIGHTS[n] for n in names])
    )
    return MEMORY_WEIGHTS["base"] + saved - MEMORY_LEAD - score_relevant(describe_sessions(subjects, 1), weights)


def print_fit(conversations: Sequence[Conversation], subjects: Sequence[Subject]) -> None:
    talks = [describe_conversation(conversation) for conversation in conversations]
    notes = [example for length in SESSION_LENGTHS for example in describe_sessions(subjects, length)]

    def fit_without(left_out: list[Example] | None) -> np.ndarray:
        return fit_weights([*notes, *(example for talk in talks if talk is not left_out for example in talk)])

    recalls: list[list[float]] = []
    for talk in talks:
        weights = fit_without(talk)
        recalls += [measure_recall(example, weights) for example in talk]
    for cutoff, recall in zip(CUTOFFS, np.mean(recalls, axis=0), strict=True):
        print(f"Held-out evidence recall@{cutoff}: {recall:.1%}")
    weights = SCALE * fit_without(None)
    fitted = MESSAGE_WEIGHTS | dict(zip(FITTED, weights, strict=True)) | {"base": choose_base(subjects, weights)}
    print(json.dumps({name: round(weight, 2) for name, weight in fitted.items()}, indent=4))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("conversations", type=Path, help="LoCoMo's JSON file, or a part of it")
    parser.add_argument("memories", type=Path, help="a file for benchmarks.memories")
    arguments = parser.parse_args()
    try:
        conversations, subjects = read_conversations(arguments.conversations), read_subjects(arguments.memories)
        for model in MODELS.values():
            fetch_model(model, progress=True)
        print_fit(conversations, subjects)
    except (BenchmarkError, EmbedderError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
