"""Bringing edges in line with their assertions. The caller holds the subject's lock."""

from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from operator import or_
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from graphapp.extraction.claims import NAMED
from graphapp.models import Assertion, Edge
from graphapp.timeline import History, trace_facts
from graphapp.vocabulary import EDGE_TYPES, EdgeType
from memory.models import Subject

DERIVED = ["support", "confidence", "mentions", "pinned", "valid_from", "valid_to", "earlier", "last_said_at"]


class Triple(NamedTuple):
    from_node: UUID
    type: str
    to_node: UUID | None


def triple_of(row: Assertion | Edge) -> Triple:
    return Triple(row.from_node_id, row.type, row.to_node_id)


def _affected(touched: Iterable[Triple]) -> Q | None:
    """The facts that a change to these can alter: themselves, their opposites, and rivals for a single place."""
    targets: dict[tuple[UUID, str], set[UUID | None]] = defaultdict(set)
    for from_node, type_name, to_node in touched:
        if type_name == NAMED:
            continue
        edge_type = EDGE_TYPES.get(type_name) or EdgeType(type_name)
        family = [edge_type, *([EDGE_TYPES[edge_type.contradicts]] if edge_type.contradicts else [])]
        every_target = to_node is None or any(member.one_at_a_time for member in family)
        for member in family:
            targets[from_node, member.name].add(None if every_target else to_node)
    conditions = [
        Q(from_node=from_node, type=type_name) & (Q() if None in nodes else Q(to_node__in=nodes) | Q(to_node=None))
        for (from_node, type_name), nodes in targets.items()
    ]
    return reduce(or_, conditions) if conditions else None


def derive_edges(subject: Subject, touched: Iterable[Triple]) -> None:
    affected = _affected(touched)
    if affected is None:
        return
    by_node = defaultdict(list)
    for assertion in Assertion.objects.filter(affected, rejected_at=None):
        by_node[assertion.from_node_id].append(assertion)
    stale = {triple_of(edge): edge for edge in Edge.objects.filter(affected)}
    changed = []
    for from_node, assertions in by_node.items():
        for (type_name, to_node), history in trace_facts(assertions, EDGE_TYPES).items():
            edge = stale.pop(Triple(from_node, type_name, to_node), None) or Edge(
                subject=subject, from_node_id=from_node, type=type_name, to_node_id=to_node, mentions=0, confidence=0
            )
            if _apply(edge, history):
                changed.append(edge)
    if stale:
        Edge.objects.filter(id__in=[edge.id for edge in stale.values()]).delete()
    Edge.objects.bulk_update([edge for edge in changed if not edge._state.adding], [*DERIVED, "review_at"], 100)
    Edge.objects.bulk_create(edge for edge in changed if edge._state.adding)


def _apply(edge: Edge, history: History) -> bool:
    derived = {
        "support": history.support,
        "mentions": len(history.statements),
        "pinned": history.pinned,
        "valid_from": history.valid_from,
        "valid_to": history.valid_to,
        "earlier": [[start.isoformat(), end.isoformat()] for start, end in history.earlier],
        "last_said_at": history.statements[-1].said_at,
    }
    if all(getattr(edge, name) == value for name, value in derived.items()):
        return False
    # Maintenance sets the exact figure. Until it has, a repeat must not lower one that it had boosted.
    repeated = len(history.statements) > edge.mentions
    edge.confidence = max(edge.confidence, history.support) if repeated else min(edge.confidence, history.support)
    edge.review_at = timezone.now()
    for name, value in derived.items():
        setattr(edge, name, value)
    return True
