"""One linear score over the named signals of `signals.py`, with weights for each kind of source."""

import math
from collections.abc import Collection, Mapping
from itertools import compress
from typing import NamedTuple
from uuid import UUID

import numpy as np

from memory.recall.signals import Evidence

# From `python -m benchmarks.ranking`, which fits all but `recency`. With less for `best_sentence`, asides get lost.
MESSAGE_WEIGHTS = {
    "base": -5.95,
    "meaning": 0.76,
    "best_sentence": 4.25,
    "keywords": 0.71,
    "nearby_meaning": 3.12,
    "lead_up_coverage": 0.67,
    "question_meaning": 0.82,
    "topic": 1.91,
    "opens_session": 0.96,
    "speaker": 1.67,
    "said_then": 3.07,
    "about_then": 0.75,
    "tells_when": 0.69,
    "tells_name": 0.67,
    "tells_number": 0.94,
    "first_person": 1.0,
    "length": -0.85,
    "assistant": -1.39,
    "assistant_asked": 1.31,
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
COVERAGE_IN_MATCH = 0.3
LEAST_SHARE_OF_BEST_MATCH = 0.33
# A turn is relevant if it answers a question that is this close to the query, however poor its own match.
LEAST_QUESTION_MEANING = 0.35
# How many rows are looked at closely, with their neighbours, however large the index is.
SHORTLIST = 300


class Bar(NamedTuple):
    """The match, which is meaning plus a share of coverage, that makes a passage relevant.

    Among weak matches the order is unsure. So if any comes `near`, the best `few` need less than the rest.
    """

    usual: float
    near: float
    few: int
    for_few: float
    # How far its log-odds may be behind the best. A memory that is far behind can be the one that corrects it.
    behind: float = math.inf


MESSAGE_BAR = Bar(usual=0.19, near=0.25, few=6, for_few=0.12, behind=4)
MEMORY_BAR = Bar(usual=0.21, near=0.18, few=3, for_few=0.12)


class Ranked(NamedTuple):
    source_id: UUID
    is_memory: bool
    start: int
    end: int
    score: float
    relevant: bool
    # How well it matches in itself, whatever its surroundings.
    match: float
    row: int
    # They add up to the log-odds of `score`.
    parts: dict[str, float]


def choose_rows(
    evidence: Evidence, *, kinds: Collection[str], sources: Collection[UUID] | None, without: Collection[UUID] = ()
) -> np.ndarray:
    """A mask of the rows that may be returned. The others still count as their neighbours."""
    allowed = np.where(evidence.is_memory, "memory" in kinds, "message" in kinds)
    if sources is not None:
        allowed &= _find_rows(evidence, sources)
    if without:
        allowed &= ~_find_rows(evidence, without)
    return allowed


def _find_rows(evidence: Evidence, sources: Collection[UUID]) -> np.ndarray:
    wanted = {source.bytes for source in sources}
    return np.array([source in wanted for source in evidence.rows["source"].tolist()])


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


def rank(
    evidence: Evidence, allowed: np.ndarray, *, limit: int, message_weights: Mapping[str, float] = MESSAGE_WEIGHTS
) -> list[Ranked]:
    """The best sources, each by its best piece."""
    size = max(SHORTLIST, 2 * limit)
    # A few long texts can fill a shortlist with their pieces.
    while len(ranked := _rank_rows(evidence, shortlist(evidence, allowed, size), limit, message_weights)) < limit:
        if size >= allowed.sum():
            break
        size *= 4
    return ranked


def _rank_rows(evidence: Evidence, at: np.ndarray, limit: int, message_weights: Mapping[str, float]) -> list[Ranked]:
    signals = {"base": np.ones(len(at)), **evidence.describe(at)}
    is_memory = evidence.is_memory[at]
    weights = np.array([[kind.get(name, 0) for name in signals] for kind in (message_weights, MEMORY_WEIGHTS)])
    parts = np.array(list(signals.values()), dtype=float).T * weights[is_memory.astype(int)]
    odds = parts.sum(axis=1)
    scores = 1 / (1 + np.exp(-odds))
    order = np.lexsort([-evidence.rows["sequence"][at], -scores])
    match = np.maximum(signals["meaning"], signals["best_sentence"]) + COVERAGE_IN_MATCH * signals["coverage"]
    kinds = {MESSAGE_BAR: order[~is_memory[order]], MEMORY_BAR: order[is_memory[order]]}
    relevant = _judge_relevance(match, odds, signals, kinds)
    firsts: dict[bytes, int] = {}
    for place, source in zip(order.tolist(), evidence.rows["source"][at[order]].tolist(), strict=True):
        firsts.setdefault(source, place)
        if len(firsts) >= limit:
            break
    best = np.array(list(firsts.values()), dtype=int)
    starts, ends = evidence.rows["start"][at], evidence.rows["end"][at]
    columns = (column[best].tolist() for column in (is_memory, starts, ends, scores, relevant, match, at))
    named = (dict(compress(zip(signals, row, strict=True), row)) for row in parts[best].round(4).tolist())
    return list(map(Ranked, (UUID(bytes=source) for source in firsts), *columns, named))


def credit_accesses(ranked: Ranked, count: int) -> Ranked:
    """For results that are already chosen. If it helped to choose them, being recalled would feed on itself."""
    if not count:
        return ranked
    part = ACCESS_WEIGHT * count / (count + HALF_ACCESS_COUNT)
    raised = ranked.score * math.exp(part)
    return ranked._replace(score=raised / (raised + 1 - ranked.score), parts=ranked.parts | {"accesses": part})


def _judge_relevance(
    match: np.ndarray, odds: np.ndarray, signals: dict[str, np.ndarray], kinds: Mapping[Bar, np.ndarray]
) -> np.ndarray:
    """Not by score alone, part of which is relative to the other rows and so is high for the best of a bad lot.

    `kinds` holds the places of the messages and of the memories, best first.
    """
    least, is_behind = np.zeros(len(match)), np.zeros(len(match), bool)
    for bar, places in kinds.items():
        least[places] = bar.usual
        if match[places].max(initial=0) >= bar.near:
            least[places[: bar.few]] = bar.for_few
        is_behind[places] = odds[places] < odds[places].max(initial=-np.inf) - bar.behind
    matches = match >= np.maximum(least, LEAST_SHARE_OF_BEST_MATCH * match.max(initial=0))
    dated = np.maximum(signals["said_then"], signals["about_then"]) > 0.5
    return dated | ((matches | (signals["question_meaning"] >= LEAST_QUESTION_MEANING)) & ~is_behind)
