"""One linear score over the named signals of `signals.py`, with weights for each kind of source."""

from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

import numpy as np

from memory.recall.signals import Evidence

MESSAGE_WEIGHTS = {"base": -8.0, "meaning": 6.0, "keywords": 1.0, "nearby_keywords": 2.0, "speaker": 2.0}
MEMORY_WEIGHTS = {"base": -5.0, "meaning": 10.0, "keywords": 1.0}
RELEVANT_SCORE = 0.05
# How many rows are looked at closely, with their neighbours, however large the index is.
SHORTLIST = 300


@dataclass(frozen=True)
class Ranked:
    source_id: UUID
    is_memory: bool
    start: int
    end: int
    score: float
    # They add up to the log-odds of `score`.
    parts: dict[str, float]
    relevant: bool


def choose_rows(evidence: Evidence, *, kinds: Collection[str], sources: Collection[UUID] | None) -> np.ndarray:
    """A mask of the rows that may be returned. The others still count as their neighbours."""
    allowed = np.where(evidence.is_memory, "memory" in kinds, "message" in kinds)
    if sources is not None:
        wanted = {source.bytes for source in sources}
        allowed &= np.array([source in wanted for source in evidence.rows["source"].tolist()])
    return allowed


def shortlist(evidence: Evidence, allowed: np.ndarray, size: int) -> np.ndarray:
    estimates = evidence.estimate()
    chosen = np.zeros(len(allowed), bool)
    # Each kind has its own places, so that a long history cannot crowd out the saved memories.
    for kind in (evidence.is_memory, ~evidence.is_memory):
        rows = np.flatnonzero(allowed & kind)
        if len(rows) > size:
            rows = rows[np.argpartition(-estimates[rows], size)[:size]]
        chosen[rows] = True
        for direction in ("before", "after"):
            neighbours = evidence.step(rows, direction)
            chosen[neighbours] = chosen[evidence.step(neighbours, direction)] = True
    return np.flatnonzero(chosen & allowed)


def rank(evidence: Evidence, allowed: np.ndarray, *, limit: int) -> list[Ranked]:
    """The best sources, each by its best piece."""
    size = max(SHORTLIST, 2 * limit)
    # A few long texts can fill a shortlist with their pieces.
    while len(ranked := _rank_rows(evidence, shortlist(evidence, allowed, size), limit)) < limit:
        if size >= allowed.sum():
            break
        size *= 4
    return ranked


def _rank_rows(evidence: Evidence, at: np.ndarray, limit: int) -> list[Ranked]:
    signals = {"base": np.ones(len(at)), **evidence.describe(at)}
    is_memory = evidence.is_memory[at]
    weights = np.array([[kind.get(name, 0) for name in signals] for kind in (MESSAGE_WEIGHTS, MEMORY_WEIGHTS)])
    parts = np.column_stack(list(signals.values())) * weights[is_memory.astype(int)]
    scores = 1 / (1 + np.exp(-parts.sum(axis=1)))
    best: dict[bytes, Ranked] = {}
    for place in np.lexsort([-evidence.rows["sequence"][at], -scores]):
        row = evidence.rows[at[place]]
        if (source := row["source"].tobytes()) not in best:
            best[source] = Ranked(
                source_id=UUID(bytes=source),
                is_memory=bool(is_memory[place]),
                start=int(row["start"]),
                end=int(row["end"]),
                score=float(scores[place]),
                parts={name: part for name, part in zip(signals, parts[place].round(4).tolist(), strict=True) if part},
                relevant=bool(scores[place] >= RELEVANT_SCORE),
            )
            if len(best) >= limit:
                break
    return list(best.values())
