"""Edges and nodes with the dates, mentions, confidence and pins that they had at a time. Such rows are never saved."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from graphapp.derive.edges import Triple, triple_of
from graphapp.derive.maintenance import weigh_edge
from graphapp.derive.timeline import combine_confidence
from graphapp.extraction.vocabulary import EdgeType
from graphapp.models import DELIBERATE_CONFIDENCE, Assertion, Edge, GraphSettings, Node


class _Mention(NamedTuple):
    said_at: datetime
    confidence: float
    pinned: bool


def _read_mentions(about: Q, as_of: datetime) -> dict[Triple, list[_Mention]]:
    """What had been said by then, and what was said later of that time: "I joined Tesco in 2004"."""
    assertions = Assertion.objects.filter(about, Q(said_at__lte=as_of) | Q(happened_at__lte=as_of))
    mentions = defaultdict(list)
    for row in assertions.filter(holds=True, rejected_at=None).values_list(*Triple._fields, *_Mention._fields):
        mentions[Triple(*row[:3])].append(_Mention(*row[3:]))
    return mentions


def _keep_known(mentions: list[_Mention], as_of: datetime) -> list[_Mention]:
    """What was only told later counts as it did when it was first told."""
    return [mention for mention in mentions if mention.said_at <= as_of] or sorted(mentions)[:1]


def _add_up(mentions: list[_Mention]) -> float:
    return combine_confidence(max((mention.confidence for mention in mentions), default=0), len(mentions))


def rewind_edges(edges: QuerySet[Edge], as_of: datetime, *, history: bool = False) -> list[Edge]:
    """Those that held then or, with `history`, had held by then."""
    begun = edges.filter(Q(valid_from__lte=as_of) | ~Q(earlier=[]))
    held = [edge for edge in begun if _rewind_period(edge, as_of) and (history or not has_ended(edge, as_of))]
    mentions = _read_mentions(Q(from_node__in={edge.from_node_id for edge in held}), as_of)
    vocabulary = GraphSettings.load().vocabulary
    for edge in held:
        _reweigh(edge, mentions[triple_of(edge)], vocabulary.edge_type(edge.type), as_of)
    return held


def has_ended(edge: Edge, moment: datetime) -> bool:
    return edge.valid_to is not None and edge.valid_to <= moment


def _rewind_period(edge: Edge, as_of: datetime) -> bool:
    """Returns whether it had begun."""
    if edge.valid_from > as_of and (periods := [period for period in edge.earlier_periods if period[0] <= as_of]):
        edge.valid_from, edge.valid_to = periods[-1]
        edge.earlier = edge.earlier[: len(periods) - 1]
    return edge.valid_from <= as_of


def _reweigh(edge: Edge, mentions: list[_Mention], edge_type: EdgeType, as_of: datetime) -> None:
    mentions = _keep_known(mentions, as_of)
    pinned_at = [mention.said_at for mention in mentions if mention.pinned]
    for start, end, was_mention in edge.former_pins:
        if (since := datetime.fromisoformat(start)) <= as_of < datetime.fromisoformat(end):
            pinned_at.append(since)
            mentions += [_Mention(since, DELIBERATE_CONFIDENCE, pinned=True)] * was_mention
    edge.pinned = not has_ended(edge, as_of) and any(edge.valid_from <= since <= as_of for since in pinned_at)
    edge.mentions, edge.support = len(mentions), _add_up(mentions)
    edge.last_said_at = max((mention.said_at for mention in mentions), default=edge.valid_from)
    edge.confidence, _ = weigh_edge(edge, edge_type, min(as_of, timezone.now()))


def rewind_nodes(nodes: Collection[Node], as_of: datetime | None) -> None:
    if as_of is None:
        return
    by_node: dict[UUID | None, list[_Mention]] = defaultdict(list)
    for fact, mentions in _read_mentions(Q(from_node__in=list(nodes)) | Q(to_node__in=list(nodes)), as_of).items():
        for node_id in (fact.from_node, fact.to_node):
            by_node[node_id] += mentions
    for node in nodes:
        known = _keep_known(by_node[node.id], as_of)
        node.mentions, node.confidence = len(known), _add_up(known)
