"""Choosing the facts that bear on a query. Everything here runs inside a tenant scope."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Q

from graphapp.extraction.names import fold
from graphapp.models import Edge, Node
from graphapp.nodes import name_terms
from memory.models import Subject
from memory.recall.analysis import keywords

MAX_SEEDS = 8
MAX_FACTS = 40
# The share of a name's words that the query must hold.
MIN_OVERLAP = 0.5


@dataclass(frozen=True)
class RankedFact:
    edge: Edge
    score: float
    # How well the node that it starts from matches. Facts are printed under that node.
    from_score: float


def _score_nodes(subjects: Sequence[Subject], query: str) -> dict[UUID, float]:
    words = {*keywords(query), *fold(query).split()}
    scores = {}
    for node in Node.objects.filter(subject__in=subjects, terms__overlap=list(words), mentions__gt=0):
        overlap = max(len(words.intersection(terms)) / len(terms) for terms in map(set, map(name_terms, node.aliases)))
        if overlap >= MIN_OVERLAP:
            scores[node.id] = overlap * node.confidence * (1 + 0.1 * math.log(node.mentions))
    return dict(sorted(scores.items(), key=lambda item: -item[1])[:MAX_SEEDS])


def find_facts(subjects: Sequence[Subject], query: str) -> list[RankedFact]:
    """Current facts around the nodes that the query names, best first."""
    seeds = _score_nodes(subjects, query)
    if not seeds:
        return []
    edges = Edge.objects.filter(Q(from_node__in=seeds) | Q(to_node__in=seeds), valid_to=None)
    ranked = []
    for edge in edges.select_related("from_node", "to_node").order_by("-confidence", "-last_said_at")[: 5 * MAX_FACTS]:
        from_score, to_score = seeds.get(edge.from_node_id, 0), seeds.get(edge.to_node_id, 0)
        ranked.append(RankedFact(edge, (from_score + to_score) * edge.confidence, from_score))
    return sorted(ranked, key=lambda fact: -fact.score)[:MAX_FACTS]


def find_profile_facts(subjects: Sequence[Subject]) -> list[RankedFact]:
    """The current facts about the subject themselves, most certain first."""
    own = [subject for subject in subjects if not subject.is_shared]
    edges = Edge.objects.filter(subject__in=subjects, from_node__person__in=own, valid_to=None)
    best = edges.select_related("from_node", "to_node").order_by("-pinned", "-confidence", "-last_said_at")[:MAX_FACTS]
    return [RankedFact(edge, edge.confidence, 1) for edge in best]
