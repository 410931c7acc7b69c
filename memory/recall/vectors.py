"""A passage's two vector slots.

Invariants:
- A search takes a passage's vector from whichever slot holds the tenant's model.
- Vectors are stored under a share lock on the tenant's row, and a tenant's models change under an exclusive one. So a
  slot that searches still need is never overwritten by a worker with an old view of the settings.
"""

from dataclasses import dataclass
from uuid import UUID

import numpy as np
from django.db import connection
from django.db.models import F, Q, QuerySet

from memory.models import Passage, Subject, Tenant
from memory.tenancy.subjects import advance_revision

# `bulk_update` takes four times as long, and the subject's next write waits for it.
STORE_VECTORS = """
    UPDATE memory_passage passage SET {slot}vector = new.vector::halfvec, {slot}model = %s, revision = %s
    FROM unnest(%s::uuid[], %s::text[]) new (id, vector) WHERE passage.id = new.id
"""


@dataclass(frozen=True)
class Vectors:
    model: str
    passage_ids: list[UUID]
    rows: np.ndarray


def write_vector(vector: np.ndarray) -> str:
    """As a `halfvec` parameter. Five digits tell any two half floats apart, and pgvector writes seventeen."""
    return f"[{','.join(['%.5g'] * len(vector))}]" % tuple(vector.astype(np.float16).tolist())


def holding(model: str) -> Q:
    return Q(model=model) | Q(next_model=model)


def hold_models(tenant_id: UUID) -> Tenant:
    """The tenant, whose models then stay as they are until this transaction ends."""
    # The ORM has no FOR SHARE.
    return Tenant.objects.raw("SELECT * FROM memory_tenant WHERE id = %s FOR SHARE", [tenant_id])[0]


def tidy_slots(tenant: Tenant, passages: QuerySet[Passage]) -> None:
    """Move vectors of the model in use to the first slot, and clear the second of any that nobody wants."""
    empty = {"next_model": "", "next_vector": None}
    passages.filter(next_model=tenant.embedding_model).update(model=F("next_model"), vector=F("next_vector"), **empty)
    passages.exclude(next_model__in=["", tenant.wanted_embedding_model]).update(**empty)


def store_vectors(tenant: Tenant, subject: Subject, vectors: Vectors) -> None:
    """Tidy the slots first. A passage that was deleted in the meantime is simply not there to update."""
    if not vectors.passage_ids or vectors.model not in (tenant.embedding_model, tenant.wanted_embedding_model):
        return
    slot = "" if vectors.model == tenant.embedding_model else "next_"
    advance_revision(subject)
    written = list(map(write_vector, vectors.rows))
    with connection.cursor() as cursor:
        cursor.execute(STORE_VECTORS.format(slot=slot), [vectors.model, subject.revision, vectors.passage_ids, written])
