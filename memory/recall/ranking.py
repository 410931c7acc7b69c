"""One linear score over the named signals of `signals.py`, with weights for each kind of source."""

import math
from collections.abc import Collection
from itertools import compress
from typing import NamedTuple
from uuid import UUID

import numpy as np

from memory.recall.signals import Evidence

# Printed by benchmarks/fit_ranking.py, which fits all but `recency`.
MESSAGE_WEIGHTS = {
    "base": -5.87,
    "meaning": 3.22,
    "keywords": 0.24,
    "nearby_meaning": 4.01,
    "lead_up_coverage": 1.11,
    "question_meaning": 1.45,
    "topic": 6.03,
    "opens_session": 0.44,
    "speaker": 1.7,
    "said_then": 3.67,
    "about_then": 0.85,
    "tells_when": 1.46,
    "tells_name": 0.83,
    "tells_number": 0.91,
    "tells_time": 0.13,
    "names_something": 0.14,
    "first_person": 0.27,
    "asks": -0.43,
    "length": 0.27,
    "recency": 0.15,
}
# Chosen, not fitted.
MEMORY_WEIGHTS = {
    "base": -4.8,
    "meaning": 8.5,
    "keywords": 0.5,
    "coverage": 1.2,
    "full_coverage": 1.5,
    "speaker": 1.6,
    "said_then": 2.5,
    "about_then": 2.0,
    "tells_when": 0.8,
    "recency": 0.15,
    "restated": -1.5,
}
# The most that being recalled often adds to a memory's log-odds, and how many recalls earn half of it.
ACCESS_WEIGHT = 0.1
HALF_ACCESS_COUNT = 10
# A passage is relevant if its match, meaning plus a share of coverage, reaches both of these.
LEAST_MATCH = 0.19
LEAST_SHARE_OF_BEST_MATCH = 0.33
COVERAGE_IN_MATCH = 0.3
# Or if it answers a question that is this close to the query.
LEAST_QUESTION_MEANING = 0.35
# Among weak matches the order is unsure. So if any memory comes near, the best few need less, and the rest more.
NEAR_MATCH = 0.18
FEW_MEMORIES = 3
LEAST_MATCH_OF_FEW = 0.12
LEAST_MATCH_OF_MORE = 0.21
# How many rows are looked at closely, with their neighbours, however large the index is.
SHORTLIST = 300


class Ranked(NamedTuple):
    source_id: UUID
    is_memory: bool
    start: int
    end: int
    score: float
    relevant: bool
    # They add up to the log-odds of `score`.
    parts: dict[str, float]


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
    parts = np.array(list(signals.values()), dtype=float).T * weights[is_memory.astype(int)]
    scores = 1 / (1 + np.exp(-parts.sum(axis=1)))
    order = np.lexsort([-evidence.rows["sequence"][at], -scores])
    relevant = _judge_relevance(signals, memories=order[is_memory[order]])
    firsts: dict[bytes, int] = {}
    for place, source in zip(order.tolist(), evidence.rows["source"][at[order]].tolist(), strict=True):
        firsts.setdefault(source, place)
        if len(firsts) >= limit:
            break
    best = np.array(list(firsts.values()), dtype=int)
    starts, ends = evidence.rows["start"][at], evidence.rows["end"][at]
    columns = (column[best].tolist() for column in (is_memory, starts, ends, scores, relevant))
    named = (dict(compress(zip(signals, row, strict=True), row)) for row in parts[best].round(4).tolist())
    return list(map(Ranked, (UUID(bytes=source) for source in firsts), *columns, named))


def credit_accesses(ranked: Ranked, count: int) -> Ranked:
    """For results that are already chosen. If it helped to choose them, being recalled would feed on itself."""
    if not count:
        return ranked
    part = ACCESS_WEIGHT * count / (count + HALF_ACCESS_COUNT)
    raised = ranked.score * math.exp(part)
    return ranked._replace(score=raised / (raised + 1 - ranked.score), parts=ranked.parts | {"accesses": part})


def _judge_relevance(signals: dict[str, np.ndarray], *, memories: np.ndarray) -> np.ndarray:
    """Not by score, part of which is relative to the other rows and so is high for the best of a bad lot.

    `memories` holds the places of the saved memories, best first.
    """
    match = signals["meaning"] + COVERAGE_IN_MATCH * signals["coverage"]
    least = np.full(len(match), LEAST_MATCH)
    least[memories] = LEAST_MATCH_OF_MORE
    if match[memories].max(initial=0) >= NEAR_MATCH:
        least[memories[:FEW_MEMORIES]] = LEAST_MATCH_OF_FEW
    least = np.maximum(least, LEAST_SHARE_OF_BEST_MATCH * match.max(initial=0))
    dated = np.maximum(signals["said_then"], signals["about_then"]) > 0.5
    return (match >= least) | (signals["question_meaning"] >= LEAST_QUESTION_MEANING) | dated
