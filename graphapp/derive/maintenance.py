"""Merging, boosting, decaying and pruning one subject's graph. The caller holds the subject's lock.

It visits only the rows whose `review_at` has come: a change sets that to now, and a visit sets it to when the passing
of time will next matter. An edge's confidence is a function of its assertions and the date, so it does not matter how
often this runs. Decay only lowers rank: no edge is ever removed here.
"""

from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone

from graphapp.derive.bulk import update_rows
from graphapp.derive.nodes import merge_alike, nodes_of, refresh_nodes
from graphapp.extraction.vocabulary import EdgeType, built_in
from graphapp.models import Assertion, Edge, GraphSettings, Node
from memory.content.guards import has_held
from memory.jobs.queue import enqueue
from memory.models import Subject

# From this many mentions, a link gains this share of the confidence that it lacks.
OFTEN_SEEN, BOOST = 3, 0.25
DECAY_STEP = timedelta(days=30)
# By whether the type is stable: the half-life, and the least share of its confidence that an edge keeps.
DECAY = {False: (timedelta(days=180), 0.3), True: (timedelta(days=720), 0.6)}
PRUNE_BELOW, PRUNE_AFTER = 0.1, timedelta(days=30)


def maintain_now(subject: Subject) -> None:
    """After a change by hand, whose answer should be final. Only the new names' vectors are left to the worker."""
    maintain_graph(subject)
    enqueue(subject, [], stages=["maintain"])


def maintain_graph(subject: Subject) -> None:
    due = Q(subject=subject, review_at__lte=timezone.now())
    # Most messages state no fact, and this spares their subject's lock the queries that would find nothing to do.
    if not (Node.objects.filter(due).exists() or Edge.objects.filter(due).exists()):
        return
    merge_alike(subject, Node.objects.filter(due))
    now, vocabulary = timezone.now(), GraphSettings.load().vocabulary
    edges = list(Edge.objects.filter(subject=subject, review_at__lte=now))
    for edge in edges:
        edge.confidence, edge.review_at = weigh_edge(edge, vocabulary.edge_type(edge.type), now)
    update_rows(edges, ["confidence", "review_at"])
    _prune_isolated(subject, now)


def weigh_edge(edge: Edge, edge_type: EdgeType, now: datetime) -> tuple[float, datetime | None]:
    """The edge's confidence today, and when it will next change."""
    confidence = edge.support + (BOOST * (1 - edge.support) if edge.mentions >= OFTEN_SEEN else 0)
    if edge.pinned:
        return round(confidence, 9), None
    half_life, floor = DECAY[edge_type.stable]
    steps = max(0, (now - edge.last_said_at) // DECAY_STEP)
    kept = 0.5 ** (steps * DECAY_STEP / half_life)
    next_step = edge.last_said_at + (steps + 1) * DECAY_STEP if kept > floor else None
    return round(confidence * max(kept, floor), 9), next_step


def _prune_isolated(subject: Subject, now: datetime) -> None:
    """Such a node comes from a denial or an ending alone. It is kept a while: an older assertion may yet arrive."""
    due = Node.objects.filter(subject=subject, review_at__lte=now)
    for node in due.filter(confidence__lt=PRUNE_BELOW, person=None):
        touching = Q(from_node=node) | Q(to_node=node)
        assertions = list(Assertion.objects.filter(touching))
        if any(row.rejected_at for row in assertions) or Edge.objects.filter(touching).exists():
            continue
        if has_held(Assertion, touching):
            continue
        # "Sold the Skoda" must go on ending the fact about the Skoda Fabia.
        shortly = any(built_in(row.type).ends_by_short_name for row in assertions)
        if shortly and Edge.objects.filter(subject=subject, to_node__terms__contains=node.terms).exists():
            continue
        if node.changed_at + PRUNE_AFTER > now:
            due.filter(id=node.id).update(review_at=node.changed_at + PRUNE_AFTER)
        else:
            node.delete()
            refresh_nodes(nodes_of(assertions))
    due.update(review_at=None)
