"""Fits the weights of messages: a softmax regression over each question's turns."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from benchmarks.ranking.histories import SETS
from benchmarks.ranking.matching import Matched
from memory.recall.ranking import MESSAGE_WEIGHTS, shortlist

FITTED = [name for name in MESSAGE_WEIGHTS if name not in ("base", "recency")]
# The rows of a question that are fitted on, before their neighbours are added. The others are too poor to matter.
CANDIDATES = 100
# How many questions a set weighs as, however many it has. The notes are model-written, so they weigh less.
NOTES = "Notes"
SET_WEIGHTS = dict.fromkeys(SETS, 300) | {NOTES: 100}
PENALTY = 0.3
NEWTON_STEPS = 8


@dataclass(frozen=True)
class Example:
    set_name: str
    # One row for each piece, and one column for each signal.
    signals: np.ndarray
    # The share of the answer that each row is.
    wanted: np.ndarray


def make_example(set_name: str, matched: Matched, names: Sequence[str] = FITTED) -> Example:
    """A turn ranks by its best piece, so of a long one that is evidence, only the piece that matches best is wanted."""
    evidence, turns = matched.evidence, matched.history.turns
    labels = np.array([turns[int.from_bytes(source)].id for source in evidence.rows["source"].tolist()])
    match = evidence.estimate()
    best = [int(np.where(labels == label, match, -np.inf).argmax()) for label in matched.question.evidence]
    others = shortlist(evidence, ~np.isin(labels, list(matched.question.evidence)), CANDIDATES)
    signals = evidence.describe(np.concatenate([best, others]).astype(int))
    wanted = np.concatenate([np.full(len(best), 1 / len(best)), np.zeros(len(others))])
    return Example(set_name, np.column_stack([signals[name] for name in names]), wanted)


def fit_weights(examples: Sequence[Example]) -> np.ndarray:
    counts = Counter(example.set_name for example in examples)
    importance = np.array([SET_WEIGHTS[example.set_name] / counts[example.set_name] for example in examples])
    sizes = [len(example.wanted) for example in examples]
    starts, of_row = np.cumsum([0, *sizes[:-1]]), np.repeat(importance, sizes)
    signals = np.concatenate([example.signals for example in examples])
    targets = np.concatenate([example.wanted for example in examples]) * of_row

    def predict(weights: np.ndarray) -> tuple[np.ndarray, float]:
        scores = signals @ weights
        logs = scores - np.repeat(np.logaddexp.reduceat(scores, starts), sizes)
        return np.exp(logs), PENALTY / 2 * weights @ weights - targets @ logs

    weights = np.zeros(signals.shape[1])
    for _ in range(NEWTON_STEPS):
        shares, loss = predict(weights)
        weighted = signals * shares[:, None]
        means = np.add.reduceat(weighted, starts)
        curvature = (weighted.T * of_row) @ signals - (means.T * importance) @ means + PENALTY * np.eye(len(weights))
        step = np.linalg.solve(curvature, signals.T @ (shares * of_row - targets) + PENALTY * weights)
        while predict(weights - step)[1] > loss:
            step /= 2
        weights = weights - step
    return weights
