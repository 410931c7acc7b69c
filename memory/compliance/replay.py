"""Erasing again, in a restored database, whoever the ledger says was erased since the backup."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import timedelta
from uuid import UUID

from memory.compliance.erasure import erase_subject, leave_tombstones
from memory.compliance.ledger import Entry, Kind, Ledger
from memory.models import Tenant, Tombstone
from memory.privacy.audit import Action, record
from memory.tenancy.actors import system_actor
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import find_subject_by_hash

# A subject's first write and their erasure can be dated by the clocks of two machines.
CLOCK_SLACK = timedelta(minutes=1)


@dataclass
class Replayed:
    subjects: int = 0
    # Of those, how many the backup has under a legal hold. It was lifted later, or the erasure would have failed.
    held: int = 0
    tenants: int = 0
    # Tenants whose deletion was begun, and may or may not have committed. They are kept.
    in_doubt: list[str] = field(default_factory=list)


def replay_ledger(ledger: Ledger) -> Replayed:
    """Safe to repeat. Nothing else may be using the database."""
    replayed = Replayed()
    erasures: dict[UUID, list[Entry]] = defaultdict(list)
    for entry in ledger.values():
        if entry.kind == Kind.SUBJECT:
            erasures[entry.tenant].append(entry)
    for tenant in Tenant.objects.all():
        if (Kind.TENANT, tenant.id, "") in ledger:
            with tenant_scope(tenant.id):
                Tenant.objects.filter(id=tenant.id).delete()
            replayed.tenants += 1
            continue
        if (Kind.TENANT_BEGUN, tenant.id, "") in ledger:
            replayed.in_doubt.append(tenant.name)
        with tenant_scope(tenant.id):
            done = dict(Tombstone.objects.values_list("id_hash", "erased_at"))
        # Where the backup has the tombstone, it was made after that erasure: whoever has the user_id came back since.
        for entry in sorted(erasures[tenant.id], key=lambda entry: entry.at):
            if entry.id_hash not in done or done[entry.id_hash] < entry.at:
                with tenant_scope(tenant.id):
                    _erase_again(tenant, entry, replayed)
    return replayed


def _erase_again(tenant: Tenant, entry: Entry, replayed: Replayed) -> None:
    subject = find_subject_by_hash(entry.id_hash, lock=True)
    if subject is None or subject.id == entry.spared or subject.created_at > entry.at + CLOCK_SLACK:
        leave_tombstones([entry.id_hash], at=entry.at)
        return
    held, subject.held_since = subject.held_since is not None, None
    subject.save(update_fields=["held_since"])
    counts = erase_subject(subject, at=entry.at).counts
    details = {"erased": counts, "replayed": True, "first_erased_at": entry.at, "was_held": held}
    record(system_actor(tenant), Action.USER_FORGOTTEN, subject.id, **details)
    replayed.subjects += 1
    replayed.held += held
