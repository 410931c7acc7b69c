"""Making again, in a restored database, the changes that the ledger has and the backup lacks."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from uuid import UUID

from memory.compliance.erasure import erase_subject, leave_tombstones
from memory.compliance.holds import change_hold
from memory.ledger.entries import RESTORE, mark_replayed
from memory.ledger.lines import Entry, Kind
from memory.lib.errors import NotFound, OnHold
from memory.models import NotedChange, Subject, Tenant, Tombstone
from memory.privacy.audit import Action, record
from memory.tenancy.actors import Actor, system_actor
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import find_subject_by_hash

DELETIONS = frozenset({Kind.SOURCES, Kind.SESSION, Kind.DOCUMENT, Kind.THREAD, Kind.FACT, Kind.NODE, Kind.GRAPH})

# It runs in the tenant's scope. Where there is nothing to change, it returns False or raises `NotFound`.
Replay = Callable[[Actor, Entry], object]
REPLAYS: dict[Kind, Replay] = {}


def register_replay(kind: Kind, replay: Replay) -> None:
    REPLAYS[kind] = replay


@dataclass
class Replayed:
    # The entries that changed something, by kind.
    changes: Counter[Kind] = field(default_factory=Counter)
    # Those that a legal hold refused. The hold was lifted with no line in this ledger.
    refused: int = 0
    # Tenants whose deletion was begun, and may or may not have committed. They are kept.
    in_doubt: list[str] = field(default_factory=list)


def replay_ledger(ledger: list[Entry], *, but: Collection[Kind] = ()) -> Replayed:
    """Safe to repeat. Nothing else may be using the database. Entries of the kinds in `but` are dropped for good."""
    replayed = Replayed()
    by_tenant: dict[UUID, list[Entry]] = defaultdict(list)
    for entry in ledger:
        by_tenant[entry.tenant].append(entry)
    for tenant in Tenant.objects.all():
        kinds = {entry.kind for entry in by_tenant[tenant.id]}
        if Kind.TENANT in kinds:
            _delete_again(tenant)
            replayed.changes[Kind.TENANT] += 1
            continue
        if Kind.TENANT_BEGUN in kinds:
            replayed.in_doubt.append(tenant.name)
        actor = replace(system_actor(tenant), label=RESTORE)
        for entry in _list_lacking(tenant, by_tenant[tenant.id]):
            if entry.kind not in but:
                _replay(actor, entry, replayed)
            with tenant_scope(tenant.id):
                mark_replayed(entry)
    return replayed


def _delete_again(tenant: Tenant) -> None:
    with tenant_scope(tenant.id):
        Subject.objects.exclude(held_since=None).update(held_since=None)
        Tenant.objects.filter(id=tenant.id).delete()


def _list_lacking(tenant: Tenant, entries: list[Entry]) -> list[Entry]:
    with tenant_scope(tenant.id):
        included = set(NotedChange.objects.values_list("id", flat=True))
        erased = dict(Tombstone.objects.values_list("id_hash", "erased_at"))

    def is_included(entry: Entry) -> bool:
        if entry.id:
            return entry.id in included
        # A line of the first release is a copy of its tombstone, whose time only ever rises.
        id_hash = entry.details["id_hash"]
        return id_hash in erased and erased[id_hash] >= entry.at

    return [entry for entry in entries if entry.kind in REPLAYS and not is_included(entry)]


def _replay(actor: Actor, entry: Entry, replayed: Replayed) -> None:
    try:
        with tenant_scope(actor.tenant.id):
            if REPLAYS[entry.kind](actor, entry) is not False:
                replayed.changes[entry.kind] += 1
    except NotFound:
        pass
    except OnHold:
        replayed.refused += 1


def replay_erasure(actor: Actor, entry: Entry) -> bool:
    id_hash, spared = entry.details["id_hash"], entry.details.get("spared", [])
    subject = find_subject_by_hash(id_hash, lock=True)
    # A list of ids or, from the first release, one id.
    if subject is None or str(subject.id) in spared:
        leave_tombstones([id_hash], at=entry.at)
        return False
    # The erasure shows that a hold which the backup has was lifted.
    was_held = change_hold(actor, subject, None)
    details = {"replayed": True, "first_erased_at": entry.at, "was_held": was_held}
    record(actor, Action.USER_FORGOTTEN, subject, erased=erase_subject(actor, subject, at=entry.at).counts, **details)
    return True
