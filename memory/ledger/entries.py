"""Noting a change in the database, and copying the note to the ledger's file."""

import json
import logging
from functools import cache, partial
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import connections, transaction
from django.db.models import Max
from django.utils import timezone

from memory.ledger.lines import Entry, Kind, LedgerError, append_entries, find_missing
from memory.lib.due import Times, at_once_if
from memory.models import NotedChange, Subject, Tenant, Tombstone
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope

logger = logging.getLogger("shirube.privacy")

# The label of the actor who makes the ledger's changes again.
RESTORE = "restore"


def note_change(actor: Actor, kind: Kind, **details: Any) -> None:
    """Call it in the change's transaction, under its lock. `details` are ids and keyed hashes.

    Two changes that happen at once can get the same number, but not two that took the same lock.
    """
    if actor.label == RESTORE:
        return
    last = NotedChange.objects.aggregate(last=Max("number", default=0))["last"]
    plain = json.loads(json.dumps(details, cls=DjangoJSONEncoder))
    NotedChange.objects.create(number=last + 1, kind=kind, at=timezone.now(), details=plain)
    transaction.on_commit(partial(_try_writing, actor.tenant), robust=True)


def _try_writing(tenant: Tenant) -> None:
    """The change has been made, so its caller is not told that it failed."""
    try:
        write_ledger(tenant)
    except LedgerError as error:
        logger.error("%s Housekeeping tries again every minute.", error.message)


def write_ledger(tenant: Tenant) -> None:
    """Append the lines that are not on disk yet, or raise `LedgerError`. Call it outside any transaction."""
    with tenant_scope(tenant.id):
        rows = list(NotedChange.objects.filter(written=False).order_by("number", "id").select_for_update())
        append_entries(map(_describe, rows))
        NotedChange.objects.filter(id__in=[row.id for row in rows]).update(written=True)


def when_ledger_lags(tenant: Tenant) -> Times:
    return at_once_if(NotedChange.objects.filter(written=False))


def mark_replayed(entry: Entry) -> None:
    if entry.id:
        fields = {"number": entry.number, "kind": entry.kind, "at": entry.at, "details": entry.details}
        NotedChange.objects.create(id=entry.id, written=True, **fields)


def _describe(row: NotedChange) -> Entry:
    return Entry(Kind(row.kind), row.tenant_id, row.at, row.details, row.id, row.number)


def list_entries(database: str = "default") -> list[Entry]:
    """All that the tenant in scope knows of or, from the "admin" database, all tenants. That may be an old schema."""
    is_migrated = (
        database == "default" or NotedChange._meta.db_table in connections[database].introspection.table_names()
    )
    entries = list(map(_describe, NotedChange._base_manager.using(database))) if is_migrated else []
    noted = {(entry.tenant, entry.details["id_hash"]) for entry in entries if entry.kind == Kind.SUBJECT}
    # Of an erasure by the first release, the database has only the tombstone.
    tombstones = Tombstone._base_manager.using(database).values_list("tenant", "id_hash", "erased_at")
    for tenant_id, id_hash, erased_at in tombstones:
        if (tenant_id, id_hash) not in noted:
            holders = Subject._base_manager.using(database).filter(tenant=tenant_id, id_hash=id_hash)
            spared = [str(holder) for holder in holders.values_list("id", flat=True)]
            entries.append(Entry(Kind.SUBJECT, tenant_id, erased_at, {"id_hash": id_hash, "spared": spared}))
    return entries


def list_unwritten() -> list[Entry]:
    """What the database knows of and the file lacks, because it was lost or is another machine's."""
    entries = []
    for tenant_id in Tenant.objects.values_list("id", flat=True):
        with tenant_scope(tenant_id):
            entries += list_entries()
    return find_missing(entries)


@cache
def complete_ledger_once() -> None:
    """Once in each process, because it reads the whole file."""
    append_entries(list_unwritten())
