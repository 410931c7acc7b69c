"""The third worker: embeds nodes' names, and maintains each graph after a change and as time passes."""

from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from graphapp.derive.maintenance import maintain_graph
from graphapp.models import Edge, Node
from graphapp.workers.node_vectors import prepare_meanings, unembedded_nodes
from memory.jobs.stages import Batch, Commit
from memory.lib.due import Times, at_once_if, earliest
from memory.models import Subject, Tenant
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import lock_subject

SUBJECTS_PER_SWEEP = 500


def prepare_maintenance(batch: Batch) -> Commit:
    return _prepare(batch.tenant, batch.subject_id)


def _prepare(tenant: Tenant, subject_id: UUID) -> Commit:
    store_meanings = prepare_meanings(tenant, subject_id)

    def commit(subject: Subject) -> None:
        store_meanings(subject)
        maintain_graph(subject)

    return commit


def when_graphs_fall_due(tenant: Tenant) -> Times:
    if tenant.graph_paused:
        return []
    reviews = earliest(Node.objects.all(), "review_at") + earliest(Edge.objects.all(), "review_at")
    return reviews + at_once_if(unembedded_nodes(tenant))


def maintain_due_graphs(tenant: Tenant) -> None:
    """The scheduled part: graphs that nobody has written to, where time alone has made something due."""
    if tenant.graph_paused:
        return
    with tenant_scope(tenant.id):
        overdue = Q(review_at__lte=timezone.now())
        due = {
            subject_id
            for rows in (Node.objects.filter(overdue), Edge.objects.filter(overdue), unembedded_nodes(tenant))
            for subject_id in rows.values_list("subject", flat=True).distinct()[:SUBJECTS_PER_SWEEP]
        }
    for subject_id in due:
        commit = _prepare(tenant, subject_id)
        with tenant_scope(tenant.id):
            if subject := lock_subject(subject_id):
                commit(subject)
