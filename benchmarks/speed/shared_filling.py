"""Fills a scratch tenant's shared scope as the admin role, which takes minutes where writes take hours.

    python -m benchmarks.speed.shared_filling DATA_FOLDER TENANT COUNT

It runs with the server's settings. Each text becomes a memory that feeds no graph.
"""

import os
import struct
import sys
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any
from uuid import uuid4

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "shirube_site.settings"
django.setup()

# ruff: noqa: E402
import numpy as np
from django.conf import settings
from django.db.models import Model

from benchmarks.speed.shared_texts import embed_texts, read_texts
from memory.models import LargeScope, Memory, Passage, Subject, Tenant
from memory.recall.embedders import model_folder
from memory.recall.large.building import choose_shard, index_passages, keep_index
from memory.recall.pieces import describe_pieces
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import advance_revision, lock_shared_scope
from shirube_site.runtime.catalogue import open_connection
from shirube_site.runtime.index_memory import allow_index_building

Row = dict[str, Any]


def copy_in(model: type[Model], rows: Iterable[Row]) -> None:
    """A column that a row leaves out gets the model's default. A vector is given in its binary form."""
    admin = open_connection("admin")
    fields = [field for field in model._meta.concrete_fields if not field.has_db_default()]
    defaults = {field.attname: field.get_default() for field in fields}
    table, columns = model._meta.db_table, ", ".join(f'"{field.column}"' for field in fields)
    described = admin.execute(f"SELECT {columns} FROM {table} LIMIT 0").description or []
    with admin.cursor().copy(f"COPY {table} ({columns}) FROM STDIN (FORMAT binary)") as copy:
        copy.set_types([each.type_code if admin.adapters.types.get(each.type_code) else "bytea" for each in described])
        for row in rows:
            copy.write_row(list((defaults | row).values()))


def draft_memories(shared: Subject, texts: Mapping[str, datetime]) -> list[Row]:
    owner = {"tenant_id": shared.tenant_id, "subject_id": shared.id, "type": "semantic", "feeds_graph": False}
    ids = (uuid4() for _ in texts)
    return [
        owner | {"id": key, "fingerprint": str(key), "content": text, "created_at": said_at, "sequence": sequence}
        for sequence, (key, (text, said_at)) in enumerate(zip(ids, texts.items(), strict=True), shared.revision + 1)
    ]


def draft_passages(memories: list[Row], vectors: np.ndarray) -> Iterator[Row]:
    header = struct.pack(">HH", vectors.shape[1], 0)
    for memory, vector in zip(memories, vectors.astype(">f2"), strict=True):
        piece = next(describe_pieces(memory["content"], said_on=memory["created_at"].date()))
        yield {
            **{name: memory[name] for name in ("tenant_id", "subject_id", "sequence")},
            **vars(piece),
            "id": uuid4(),
            "memory_id": memory["id"],
            "revision": memory["sequence"],
            "said_at": memory["created_at"],
            "model": "english",
            "vector": header + vector.tobytes(),
        }


def build_index(tenant: Tenant, shared: Subject) -> None:
    """As the worker does, but with HNSW built at the end, as after a restore."""
    admin, shard = open_connection("admin"), choose_shard()
    [(definition,)] = admin.execute("SELECT pg_get_indexdef(%s::regclass)", [f"nearest_in_shard_{shard}"])
    admin.execute(f"DROP INDEX nearest_in_shard_{shard}")
    with tenant_scope(tenant.id):
        index_passages(LargeScope.objects.create(subject=shared, shard=shard), upto=shared.revision)
        keep_index(tenant, lock_shared_scope(), [])
    allow_index_building(admin)
    admin.execute(definition)


def main() -> None:
    data, tenant, count = Path(sys.argv[1]), Tenant.objects.get(name=sys.argv[2]), int(sys.argv[3])
    texts = dict(islice(read_texts(data)[0].items(), count))
    with tenant_scope(tenant.id):
        shared = lock_shared_scope()
        memories = draft_memories(shared, texts)
        advance_revision(shared, by=count)
    open_connection("admin").execute("SET session_replication_role = replica")  # No foreign key needs checking.
    copy_in(Memory, memories)
    copy_in(Passage, draft_passages(memories, embed_texts(model_folder("english"), list(texts))))
    if count >= settings.SHIRUBE_LARGE_SCOPE_PASSAGES:
        build_index(tenant, shared)


if __name__ == "__main__":
    main()
