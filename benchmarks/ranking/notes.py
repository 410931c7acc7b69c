"""Saved memories, said as unrelated turns. They keep a turn's surroundings from outweighing its own match."""

from collections.abc import Mapping, Sequence
from datetime import timedelta

import numpy as np

from benchmarks.memories import Subject
from benchmarks.ranking.fitting import NOTES, make_example
from benchmarks.ranking.histories import ASKED_AT, History, Question, Turn
from benchmarks.ranking.matching import SAVED, Matched, match_questions
from benchmarks.ranking.vectors import VectorCache
from memory.recall.ranking import MEMORY_WEIGHTS

MODELS = {"en": "english", "pt": "multilingual"}
SESSION_LENGTHS = (5, 45)
MEMORY_LEAD = 0.5
SAID_AT = ASKED_AT - timedelta(days=2000)


def match_notes(subjects: Sequence[Subject], vectors: VectorCache, length: int, role: str = "user") -> list[Matched]:
    """In sessions of this many turns."""
    matched: list[Matched] = []
    for subject in subjects:
        notes = enumerate(subject.memories.items())
        turns = [Turn(key, str(number // length), role, "", SAID_AT, text) for number, (key, text) in notes]
        questions = [Question(text, ASKED_AT, relevant) for text, relevant in subject.queries if relevant]
        matched += match_questions(History(turns, questions), vectors, MODELS[subject.language])
    return matched


def choose_base(subjects: Sequence[Subject], vectors: VectorCache, weights: Mapping[str, float]) -> float:
    """A softmax fixes only differences. This puts a relevant memory a little above the same words as a lone message."""

    def score_relevant(role: str, by: Mapping[str, float]) -> float:
        names = [name for name in by if name != "base"]
        examples = [make_example(NOTES, each, names) for each in match_notes(subjects, vectors, 1, role)]
        return float(np.mean([each.wanted @ each.signals @ [by[name] for name in names] for each in examples]))

    return (
        MEMORY_WEIGHTS["base"] + score_relevant(SAVED, MEMORY_WEIGHTS) - MEMORY_LEAD - score_relevant("user", weights)
    )
