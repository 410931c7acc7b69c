"""Erasing a subject from every store in the register.

Invariants:
- It is one transaction under the subject's lock and the shared scope's. A crash leaves everything or nothing, and a
  worker that was busy with the subject finds them gone when it comes to commit.
- The subject's row holds their encrypted user_id and the secret of their audit hashes, so both go with it.
- Only tombstones remain: keyed hashes of the user_id, which an import is checked against. The caller copies them to
  the ledger once the transaction has committed: see `memory.compliance.fulfilment`.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.db.models import Subquery
from django.utils import timezone

from memory.content.guards import refuse_if_held
from memory.content.idempotency import drop_quoting_responses
from memory.content.replacement import Replacements
from memory.models import Endorsement, Memory, Message, Subject, Tombstone
from memory.privacy.registry import STORES, count_rows
from memory.recall.cache import INDEXES
from memory.tenancy.subjects import advance_revision, lock_shared_scope


@dataclass(frozen=True)
class Erasure:
    # How many of the person's rows each store held.
    counts: dict[str, int]
    # What was done to other people's rows, as counts by name.
    touched: dict[str, int] = field(default_factory=dict)


def erase_subject(subject: Subject, *, at: datetime | None = None) -> Erasure:
    """Call it with the subject locked. `at` dates a replayed erasure."""
    refuse_if_held(subject)
    shared = lock_shared_scope()
    counts = count_rows(subject.id)
    if any(model.objects.filter(contributor=subject).exists() for model in (Message, Memory)):
        advance_revision(shared, purge=True)
        drop_quoting_responses(shared)
    for store in STORES.values():
        if store.before_erase:
            store.before_erase(subject)
    Replacements(shared).close_gaps(Memory.objects.filter(contributor=subject).values_list("id", flat=True))
    delete_rows(subject.id)
    leave_tombstones(list_id_hashes(subject), at=at)
    # Other processes cannot serve from their copy, which holds no text, and drop it when it has idled.
    transaction.on_commit(lambda: INDEXES.forget(subject))
    return Erasure(counts)


def delete_rows(subject_id: UUID) -> None:
    for store in sorted(STORES.values(), key=lambda store: store.model is Subject):
        store.rows(subject_id).delete()


def list_id_hashes(subject: Subject) -> list[str]:
    return [subject.id_hash or "", *subject.former_id_hashes]


def leave_tombstones(id_hashes: Iterable[str], *, at: datetime | None = None) -> None:
    Tombstone.objects.bulk_create(
        [Tombstone(id_hash=id_hash, erased_at=at or timezone.now()) for id_hash in set(id_hashes)],
        update_conflicts=True,
        update_fields=["erased_at"],
        unique_fields=["tenant", "id_hash"],
    )


def release_contributions(subject: Subject) -> None:
    """A shared memory that someone else also saved becomes theirs, with their own metadata and date."""
    endorsements = Endorsement.objects.filter(memory__contributor=subject).exclude(contributor=subject)
    for heir in endorsements.order_by("memory", "created_at").distinct("memory"):
        Memory.objects.filter(id=heir.memory_id).update(
            contributor=heir.contributor_id,
            metadata=Subquery(Endorsement.objects.filter(id=heir.id).values("metadata")),
            created_at=heir.created_at,
        )
        heir.delete()
