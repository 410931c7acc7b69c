"""The third worker: merges, boosts, decays and prunes.

It visits only the rows whose `review_at` has come: a change sets that to now, and a visit sets it to when the passing
of time will next matter. An edge's confidence is a function of its assertions and the date, so it does not matter how
often this runs. Decay only lowers rank: no edge is ever removed here.
"""

from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone

from graphapp.models import Assertion, Edge, Node
from graphapp.nodes import merge_alike, nodes_of, refresh_nodes
from graphapp.vocabulary import EdgeType, load_vocabulary
from memory.jobs.stages import Batch, Commit
from memory.models import Subject, Tenant
from memory.subjects import lock_subject
from memory.tenancy.scope import tenant_scope

# From this many mentions, a link gains this share of the confidence that it lacks.
OFTEN_SEEN, BOOST = 3, 0.25
DECAY_STEP = timedelta(days=30)
# By whether the type is stable: the half-life, and the least share of its confidence that an edge keeps.
DECAY = {False: (timedelta(days=180), 0.3), True: (timedelta(days=720), 0.6)}
PRUNE_BELOW, PRUNE_AFTER = 0.1, timedelta(days=30)
SUBJECTS_PER_SWEEP = 500


def prepare_maintenance(batch: Batch) -> Commit:
    return maintain_graph


def maintain_due_graphs(tenant: Tenant) -> None:
    """The scheduled part: graphs that nobody has written to, where time alone has made something due."""
    if tenant.graph_paused:
        return
    with tenant_scope(tenant.id):
        due = {
            subject_id
            for model in (Node, Edge)
            for subject_id in model.objects.filter(review_at__lte=timezone.now())
            .values_list("subject", flat=True)
            .distinct()[:SUBJECTS_PER_SWEEP]
        }
    for subject_id in due:
        with tenant_scope(tenant.id):
            if subject := lock_subject(subject_id):
                maintain_graph(subject)


def maintain_graph(subject: Subject) -> None:
    merge_alike(subject, Node.objects.filter(subject=subject, review_at__lte=timezone.now()))
    now, vocabulary = timezone.now(), load_vocabulary()
    edges = list(Edge.objects.filter(subject=subject, review_at__lte=now))
    for edge in edges:
        edge.confidence, edge.review_at = weigh_edge(edge, vocabulary.edge_type(edge.type), now)
    Edge.objects.bulk_update(edges, ["confidence", "review_at"], batch_size=100)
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
    """Such a node comes from a denial or an ending alone. It is kept a while: an older statement may yet arrive."""
    due = Node.objects.filter(subject=subject, review_at__lte=now)
    for node in due.filter(confidence__lt=PRUNE_BELOW, person=None):
        touching = Q(from_node=node) | Q(to_node=node)
        assertions = list(Assertion.objects.filter(touching))
        if any(row.rejected_at for row in assertions) or Edge.objects.filter(touching).exists():
            continue
        if node.changed_at + PRUNE_AFTER > now:
            due.filter(id=node.id).update(review_at=node.changed_at + PRUNE_AFTER)
        else:
            node.delete()
            refresh_nodes(nodes_of(assertions))
    due.update(review_at=None)
