"""Bringing edges in line with their assertions. The caller holds the subject's lock."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from graphapp.derive.bulk import ROWS_PER_QUERY, update_rows
from graphapp.derive.replacement import link_replaced_memories
from graphapp.derive.timeline import History, trace_facts
from graphapp.extraction.drafts import NAMED
from graphapp.extraction.vocabulary import Vocabulary
from graphapp.models import Assertion, Edge, GraphSettings
from memory.lib.errors import found
from memory.models import Subject

DERIVED = [
    *("detail", "support", "confidence", "mentions", "pinned"),
    *("valid_from", "valid_to", "ended_by", "earlier", "last_said_at"),
]


class Triple(NamedTuple):
    from_node: UUID
    type: str
    to_node: UUID | None


def triple_of(row: Assertion | Edge) -> Triple:
    return Triple(row.from_node_id, row.type, row.to_node_id)


def _affected(touched: Iterable[Triple], vocabulary: Vocabulary) -> Q:
    """The facts that a change to these can alter: themselves, their opposites, and rivals for a single place.

    It takes every pairing of a type's sources and targets. That is a few facts too many, which is harmless, and keeps
    the query small.
    """
    sources: dict[str, set[UUID]] = defaultdict(set)
    targets: dict[str, set[UUID | None]] = defaultdict(set)
    for from_node, type_name, to_node in touched:
        edge_type = vocabulary.edge_type(type_name)
        family = [edge_type, *([vocabulary.edge_type(edge_type.contradicts)] if edge_type.contradicts else [])]
        every_target = any(member.has_rivals for member in family)
        for member in family:
            sources[member.name].add(from_node)
            targets[member.name].add(None if every_target else to_node)
    conditions = [
        Q(type=name, from_node__in=sources[name]) & (Q() if None in nodes else Q(to_node__in=nodes) | Q(to_node=None))
        for name, nodes in targets.items()
    ]
    return Q(*conditions, _connector=Q.OR)


def derive_edges(subject: Subject, touched: Iterable[Triple]) -> None:
    facts = {triple for triple in touched if triple.type != NAMED}
    if not facts:
        return
    vocabulary = GraphSettings.load().vocabulary
    affected = _affected(facts, vocabulary)
    by_node = defaultdict(list)
    for assertion in Assertion.objects.filter(affected, rejected_at=None):
        by_node[assertion.from_node_id].append(assertion)
    stale = {triple_of(edge): edge for edge in Edge.objects.filter(affected)}
    changed = []
    for from_node, assertions in by_node.items():
        for (type_name, to_node), history in trace_facts(assertions, vocabulary).items():
            edge = stale.pop(Triple(from_node, type_name, to_node), None) or Edge(
                subject=subject, from_node_id=from_node, type=type_name, to_node_id=to_node, mentions=0, confidence=0
            )
            if _apply(edge, history):
                changed.append(edge)
    if stale:
        Edge.objects.filter(id__in=[edge.id for edge in stale.values()]).delete()
    update_rows([edge for edge in changed if not edge._state.adding], [*DERIVED, "review_at"])
    Edge.objects.bulk_create((edge for edge in changed if edge._state.adding), ROWS_PER_QUERY)
    link_replaced_memories(subject)


def trace_edge(edge: Edge) -> History:
    vocabulary = GraphSettings.load().vocabulary
    assertions = Assertion.objects.filter(_affected([triple_of(edge)], vocabulary), rejected_at=None)
    # An assertion that Relate has yet to take in can have done away with it.
    return found(trace_facts(assertions, vocabulary).get((edge.type, edge.to_node_id)), "edge")


def _apply(edge: Edge, history: History) -> bool:
    derived = {
        "detail": history.detail,
        "support": history.support,
        "mentions": len(history.assertions),
        "pinned": history.pinned,
        "valid_from": history.valid_from,
        "valid_to": history.valid_to,
        "ended_by": history.ended_by,
        "earlier": [[start.isoformat(), end.isoformat()] for start, end in history.earlier],
        "last_said_at": max(assertion.said_at for assertion in history.assertions),
    }
    if all(getattr(edge, name) == value for name, value in derived.items()):
        return False
    # Maintenance sets the exact figure. Until it has, a repeat must not lower one that it had boosted.
    repeated = len(history.assertions) > edge.mentions
    edge.confidence = max(edge.confidence, history.support) if repeated else min(edge.confidence, history.support)
    edge.review_at = timezone.now()
    for name, value in derived.items():
        setattr(edge, name, value)
    return True
