"""Vectors of nodes' names, so that "a science fiction film" finds sci-fi. Maintenance makes them."""

import logging
from uuid import UUID

from django.db.models import Q, QuerySet

from graphapp.extraction.vocabulary import PERSON
from graphapp.models import Node, NodeVector
from memory.jobs.setbacks import note_setback
from memory.jobs.stages import Commit
from memory.models import Subject, Tenant
from memory.recall.embedders import EmbedderError, load_embedder
from memory.tenancy.scope import tenant_scope

logger = logging.getLogger("shirube.graph")

NODES_PER_BATCH = 2000


def unembedded_nodes(tenant: Tenant) -> QuerySet[Node]:
    # Not `exclude`: two ranges can use the index, and so cost nothing while there is nothing to do.
    model = tenant.embedding_model
    return Node.objects.filter(Q(embedded_with__lt=model) | Q(embedded_with__gt=model))


def prepare_meanings(tenant: Tenant, subject_id: UUID) -> Commit:
    """If the embedder is down, the nodes stay unembedded and the next sweep tries again."""
    model = tenant.embedding_model
    with tenant_scope(tenant.id):
        rows = unembedded_nodes(tenant).filter(subject=subject_id).values_list("id", "name", "type")
        nodes = list(rows[:NODES_PER_BATCH])
    names = list({name for _, name, node_type in nodes if node_type != PERSON})
    try:
        vectors = dict(zip(names, load_embedder(model, patient=False).embed(names), strict=True)) if names else {}
    except EmbedderError as error:
        logger.warning("Nodes cannot be found by meaning yet. %s", error)
        note_setback("maintain", "make_facts_findable_by_meaning", str(error), affects=model)
        nodes = []

    def commit(subject: Subject) -> None:
        if not nodes:
            return
        current = Node.objects.filter(id__in=[node[0] for node in nodes], subject=subject)
        unchanged = set(nodes) & set(current.values_list("id", "name", "type"))
        ids = [node[0] for node in unchanged]
        NodeVector.objects.filter(node__in=ids).delete()
        NodeVector.objects.bulk_create(
            NodeVector(subject=subject, node_id=node_id, model=model, vector=vectors[name])
            for node_id, name, node_type in unchanged
            if node_type != PERSON
        )
        Node.objects.filter(id__in=ids).update(embedded_with=model)

    return commit
