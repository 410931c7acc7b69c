"""Choosing the current facts that bear on a query. Everything here runs inside a tenant scope.

It starts from the nodes that the query names or means, and takes their facts in both directions. If the query asks
about a relation, it also takes the subject's own facts of that type, and follows that relation one step further.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Q

from graphapp.derive.edges import triple_of
from graphapp.derive.nodes import name_terms
from graphapp.extraction.vocabulary import PERSON
from graphapp.models import Assertion, Edge, Node
from graphapp.query.context_sql import (
    MAX_FACTS,
    MAX_SEEDS,
    Candidate,
    Survey,
    find_outdated,
    read_current_edges,
    read_edges_of_types,
)
from graphapp.query.questions import Question
from graphapp.query.subgraphs import add_twins, visible_nodes
from memory.models import Memory, Subject
from memory.recall.analysis import keywords
from memory.recall.sources import Filters, find_passing

MAX_EDGES = 3 * MAX_FACTS
# The share of a name's words that the query must hold.
MIN_OVERLAP = 0.5
# What a fact's score is multiplied by if it is of a type that the query asks about, and for being a step further.
ASKED, FURTHER = 3.0, 0.4
# And for having its detail in the query: "who is my wife?".
DETAILED = 2.0
ALLERGY = "ALLERGIC_TO"
HEALTH = [ALLERGY, "HAS_CONDITION", "FOLLOWS_DIET"]


@dataclass(frozen=True)
class RankedFact:
    edge: Edge
    score: float
    # How well the node that it starts from matches. Facts are printed under that node.
    from_score: float
    # What its score is for, as the codes that runs store. Empty if it was not scored against a query.
    reasons: Sequence[str] = ()


def _score_names(nodes: Iterable[Candidate], question: Question) -> dict[UUID, float]:
    scores = {}
    for node in nodes:
        names = map(set, map(name_terms, node.aliases))
        overlap = max((len(question.words & terms) / len(terms) for terms in names), default=0)
        if overlap >= MIN_OVERLAP:
            scores[node.id] = overlap**2 * node.confidence * (1 + 0.1 * math.log(node.mentions))
    return dict(sorted(scores.items(), key=lambda item: -item[1])[:MAX_SEEDS])


def _find_own_nodes(subjects: Sequence[Subject], nodes: Iterable[Candidate]) -> set[UUID]:
    """If every message had a speaker's name, there is no node for "I". A lone speaker is then the subject."""
    people = [subject.id for subject in subjects if not subject.is_shared]
    if own := {node.id for node in nodes if node.person_id in people}:
        return own
    spoken = Assertion.objects.filter(subject__in=people).exclude(speaker="")
    speakers = list(spoken.values_list("speaker", flat=True).distinct()[:2])
    lone = visible_nodes().filter(subject__in=people, type=PERSON, aliases__contains=speakers)
    return set(lone.values_list("id", flat=True)) if len(speakers) == 1 else set()


def find_facts(subjects: Sequence[Subject], question: Question, survey: Survey) -> list[RankedFact]:
    """Best first."""
    nodes = survey.candidates
    named, asked = _score_names(nodes, question), question.relations
    seeds = {node_id: similarity**2 for node_id, similarity in survey.meant.items()} | named
    own = (
        _find_own_nodes(subjects, nodes)
        if question.about_all or (asked and (question.about_me or not named))
        else set()
    )
    if not seeds and not own:
        return []

    scored: dict[UUID, RankedFact] = {}
    # Two relations make a path ("where does my boss live?"). So does one, if it is a chain of dependencies.
    further = asked if len(asked) > 1 else asked & {"DEPENDS_ON"}
    reached: dict[Node, float] = {}
    wholly = {*seeds, *own} if question.about_all else seeds
    edges = read_current_edges(wholly=wholly, partly=own, types=asked, limit=MAX_EDGES)
    answered = {edge.type for edge in edges if edge.from_node_id in own}
    named_ids, close_ids = set(named), seeds.keys() - named.keys()
    for edge in edges:
        pair, wanted = {edge.from_node_id, edge.to_node_id}, edge.type in asked
        is_own, is_named = not own.isdisjoint(pair), not named_ids.isdisjoint(pair)
        # "Where do I live?" is close in meaning to every town, but is not about who else lives in one.
        if edge.type in answered and not (is_own or is_named):
            continue
        ends = [seeds.get(edge.from_node_id, 0), seeds.get(edge.to_node_id, 0)]
        if is_own and (wanted or question.about_all):
            ends[0] = max(ends[0], 1.0 if edge.from_node_id in own else 0.5)
        score = sum(ends) * edge.confidence * (ASKED if wanted else 1)
        detailed = edge.detail and not question.words.isdisjoint(keywords(edge.detail))
        reasons = {
            "asked_relation": wanted,
            "words": detailed or is_named,
            "close_node": pair & close_ids,
            "overview": question.about_all and is_own,
        }
        score *= DETAILED if detailed else 1
        scored[edge.id] = RankedFact(edge, score, ends[0], [code for code, holds in reasons.items() if holds])
        if wanted and further:
            for node in (edge.from_node, edge.to_node):
                if node.id not in seeds and node.id not in own:
                    reached[node] = max(reached.get(node, 0), score / ASKED)
    if reached:
        stones = sorted(reached, key=lambda node: -reached[node])[:MAX_SEEDS]
        for edge in read_current_edges(partly=add_twins(subjects, stones), types=further, limit=MAX_EDGES):
            score = FURTHER * reached[stones[-1]] * edge.confidence
            scored.setdefault(edge.id, RankedFact(edge, score, 0, ["further"]))
    return sorted(scored.values(), key=lambda fact: -fact.score)[:MAX_FACTS]


def find_own_facts(subjects: Sequence[Subject], survey: Survey) -> list[RankedFact]:
    """The current facts about the subject themselves, most certain first."""
    own = _find_own_nodes(subjects, survey.candidates)
    edges = read_current_edges(wholly=own, outward=True, limit=MAX_FACTS)
    return [RankedFact(edge, edge.confidence, 1) for edge in edges]


def find_name(subjects: Sequence[Subject], survey: Survey) -> str:
    """The subject's own, if they have said it."""
    people = [subject.id for subject in subjects if not subject.is_shared]
    return next((node.name for node in survey.candidates if node.person_id in people and node.aliases), "")


def find_health_facts(subject: Subject) -> list[RankedFact]:
    """Anyone's allergies, since a child's matters as much as their own, and then their own conditions and diets."""
    edges = [] if subject.is_shared else read_edges_of_types(subject, HEALTH)
    return [RankedFact(edge, edge.confidence, 1) for edge in edges if edge.type == ALLERGY or edge.from_node.is_user]


def keep_passing(facts: list[RankedFact], filters: Filters) -> list[RankedFact]:
    """Those that rest on a stored message or memory which passes the filters."""
    if not (facts and filters.as_memory_condition()):
        return facts
    edges = [fact.edge for fact in facts]
    ends = {"from_node__in": [edge.from_node_id for edge in edges], "to_node__in": [edge.to_node_id for edge in edges]}
    rows = Assertion.objects.filter(**ends, holds=True, rejected_at=None)
    passing = find_passing(Q(id__in=[row.source_id for row in rows if row.source_id]), filters)
    stated = {triple_of(row) for row in rows if row.source_id in passing}
    return [fact for fact in facts if triple_of(fact.edge) in stated]


def states_ended_fact(memory: Memory) -> bool:
    return any(fact.ended for fact in find_outdated([memory.id]).get(memory.id, []))
