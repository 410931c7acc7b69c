"""A passage's two vector slots.

Invariants:
- A search takes a passage's vector from whichever slot holds the tenant's model.
- Vectors are stored under a share lock on the tenant's row, and a tenant's models change under an exclusive one. So a
  slot that searches still need is never overwritten by a worker with an old view of the settings.
"""

from dataclasses import dataclass
from uuid import UUID

import numpy as np
from django.db.models import F, Q, QuerySet
from pgvector import HalfVector

from memory.lib.prepared_sql import Columns, Packed, execute_each, fetch
from memory.models import Passage, Subject, Tenant
from memory.tenancy.subjects import advance_revision

_MODELS = Columns(Tenant, "tenant", "id", "embedding_model", "next_embedding_model")


@dataclass(frozen=True)
class Vectors:
    model: str
    passage_ids: list[UUID]
    rows: np.ndarray


def holding(model: str) -> Q:
    return Q(model=model) | Q(next_model=model)


def hold_models(tenant_id: UUID) -> Tenant:
    """The tenant, whose models then stay as they are until this transaction ends."""
    return _MODELS.build(
        fetch(f"SELECT {_MODELS} FROM memory_tenant tenant WHERE id = %(id)s FOR SHARE", id=tenant_id)[0]
    )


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
    execute_each(
        f"UPDATE memory_passage SET {slot}model = %s, revision = %s, {slot}vector = %s::halfvec WHERE id = %s",
        (
            [vectors.model, subject.revision, Packed(HalfVector(row).to_binary()), passage_id]
            for passage_id, row in zip(vectors.passage_ids, vectors.rows, strict=True)
        ),
    )
