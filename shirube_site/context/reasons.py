"""Why each thing is in a context, as ids, codes and numbers. It holds no text, so a run can keep it.

A score has a part for nearly every signal, however faint. A reason is given only where it is true of the text.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NotRequired, TypedDict

from graphapp.models import Edge
from graphapp.query.context_facts import RankedFact
from memory.models import Memory, Message
from memory.recall.ranking import (
    ACCESS_WEIGHT,
    COVERAGE_IN_MATCH,
    LEAST_QUESTION_MEANING,
    MEMORY_WEIGHTS,
    MESSAGE_WEIGHTS,
)
from memory.recall.search import Hit
from shirube_site.context.fitting import Context, Placed

# Degrees of closeness in meaning, each with the least signal for it.
CLOSENESS = {"meaning": 0.5, "related": 0.3, "faint": 0.15}
# By how much the surroundings must beat a text's own match for the credit to be theirs.
MARGIN = 0.02
# The signals that are reasons as they stand, with the least at which they are true. For `recency`, that is a week.
LEAST = {
    "question_meaning": LEAST_QUESTION_MEANING,
    "speaker": 0.5,
    "said_then": 0.15,
    "about_then": 0.15,
    "tells_when": 0.5,
    "tells_name": 0.5,
    "tells_number": 0.5,
    "opens_session": 0.5,
    "first_person": 0.5,
    "assistant_asked": 0.5,
    "recency": 0.85,
    "accesses": 0.5,
    "assistant": 0.9,
    "restated": 0.5,
}

# A code, and what it added to the log-odds of the score, if it is a part of that.
Reason = tuple[str, float | None]


class Recalled(TypedDict):
    """Runs store these, so a key or a reason's code keeps its meaning."""

    # "memory", "message", "fact", or "name" for the subject's own, which has no id.
    kind: str
    id: NotRequired[str]
    # Strongest first.
    reasons: list[Reason]
    score: NotRequired[float]
    # The stretch of the text that it was chosen for.
    span: NotRequired[tuple[int, int]]
    confidence: NotRequired[float]
    # The place among a run's tool calls of the one that recalled it.
    call: NotRequired[int]


def list_recalled(context: Context) -> list[Recalled]:
    return [
        *([Recalled(kind="name", reasons=[(Placed.STANDING, None)])] if context.named else []),
        *(_note_fact(fact, context) for fact in context.facts),
        *(_note_hit(hit, context) for hit in context.items),
    ]


def note_placed(source: Message | Memory, why: str) -> Recalled:
    kind = "memory" if isinstance(source, Memory) else "message"
    return Recalled(kind=kind, id=str(source.id), reasons=[(why, None)] if why else [])


def note_edge(edge: Edge, codes: Iterable[str]) -> Recalled:
    reasons: list[Reason] = [(code, None) for code in codes if code]
    return Recalled(kind="fact", id=str(edge.id), reasons=reasons, confidence=round(edge.confidence, 2))


def _note_fact(fact: RankedFact, context: Context) -> Recalled:
    noted = note_edge(fact.edge, [context.placed.get(fact.edge.id, ""), *fact.reasons])
    if fact.reasons:
        noted["score"] = round(fact.score, 3)
    return noted


def _note_hit(hit: Hit, context: Context) -> Recalled:
    noted = note_placed(hit.source, context.placed.get(hit.source.id, ""))
    noted["span"] = hit.start, hit.end
    if hit.parts:
        added: dict[str, float] = defaultdict(float)
        for part, reason in _name_parts(hit, has_vector=hit.source.id not in context.unembedded):
            added[reason] += hit.parts.get(part, 0)
        noted["reasons"] += [(code, round(added[code], 2)) for code in sorted(added, key=lambda code: -added[code])]
        noted["score"] = round(hit.score, 3)
    return noted


def _name_parts(hit: Hit, *, has_vector: bool) -> Iterator[tuple[str, str]]:
    """Each part of the score that a true reason stands behind, with that reason."""
    weights = {**(MEMORY_WEIGHTS if isinstance(hit.source, Memory) else MESSAGE_WEIGHTS), "accesses": ACCESS_WEIGHT}
    signals = defaultdict(float, {name: part / weights[name] for name, part in hit.parts.items()})
    meaning = max(signals["meaning"], signals["best_sentence"])
    coverage = (hit.match - meaning) / COVERAGE_IN_MATCH
    words = "words" if signals["keywords"] else ""
    # Where there is no vector, keywords have stood in for meaning.
    closeness = next((code for code, least in CLOSENESS.items() if meaning >= least), "") if has_vector else words
    # The signals for a turn's surroundings count the turn itself too.
    nearby = "nearby_meaning" if signals["nearby_meaning"] >= max(meaning + MARGIN, CLOSENESS["related"]) else closeness
    around = "nearby_words" if signals["lead_up_coverage"] > coverage + MARGIN else words
    reasons = {
        **dict.fromkeys(["meaning", "best_sentence"], closeness),
        **dict.fromkeys(["keywords", "coverage", "full_coverage"], words),
        **dict.fromkeys(["lead_up_coverage", "topic"], around),
        "nearby_meaning": nearby,
        **{name: name for name, least in LEAST.items() if signals[name] >= least},
    }
    return ((part, reason) for part, reason in reasons.items() if reason)
