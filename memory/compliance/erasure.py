"""Erasing a subject from every store in the register.

Invariants:
- It is one transaction under the subject's lock and the shared scope's. A crash leaves everything or nothing, and a
  worker that was busy with the subject finds them gone when it comes to commit.
- The subject's row holds their encrypted user_id and the secret of their audit hashes, so both go with it.
- What is also someone else's stays, as theirs. Every change to another person's rows is counted.
- Only keyed hashes of the user_id remain: tombstones, which an import is checked against, and entries for the ledger.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from memory.compliance.contributions import hand_over_memories, restore_memories
from memory.content.copies import drop_quotes
from memory.content.replacement import Replacements
from memory.ledger.entries import note_change
from memory.ledger.lines import Kind
from memory.models import Memory, Message, Subject, Tombstone
from memory.privacy.registry import STORES, count_rows
from memory.recall.cache import INDEXES
from memory.tenancy.actors import Actor
from memory.tenancy.subjects import advance_revision, lock_shared_scope


@dataclass(frozen=True)
class Erasure:
    # How many of the person's rows each store held.
    counts: dict[str, int]
    # What was done to other people's rows, as counts by name.
    touched: dict[str, int]


def erase_subject(actor: Actor, subject: Subject, *, at: datetime | None = None) -> Erasure:
    """Call it with the subject locked. `at` dates a replayed erasure."""
    shared = lock_shared_scope()
    counts = count_rows(subject.id)
    if any(model.objects.filter(contributor=subject).exists() for model in (Message, Memory)):
        advance_revision(shared, purge=True)
    touched = Counter(memories_handed_over=hand_over_memories(subject))
    quotable = _list_quotable(subject)
    touched["memories_restored"] = restore_memories(subject, shared)
    for store in STORES.values():
        if store.before_erase:
            touched.update(store.before_erase(subject))
    Replacements(shared).close_gaps(Memory.objects.filter(contributor=subject).values_list("id", flat=True))
    delete_rows(subject.id)
    touched.update(drop_quotes(shared, quotable))
    # If this machine's clock is behind, the tombstone must still be later than all that they wrote.
    at = at or max(timezone.now(), subject.last_active_at)
    note_erasure(actor, [subject.id_hash or "", *subject.former_id_hashes], at=at)
    # Other processes cannot serve from their copy, which holds no text, and drop it when it has idled.
    transaction.on_commit(lambda: INDEXES.forget(subject))
    return Erasure(counts, dict(+touched))


def _list_quotable(subject: Subject) -> list[UUID]:
    """Their rows in the shared scope that someone else's run or stored response can quote."""
    stores = [store.rows(subject.id) for store in STORES.values() if store.quotable]
    return [row_id for rows in stores for row_id in rows.filter(subject=subject.tenant_id).values_list("id", flat=True)]


def delete_rows(subject_id: UUID) -> None:
    for store in sorted(STORES.values(), key=lambda store: store.model is Subject):
        store.rows(subject_id).delete()


def note_erasure(actor: Actor, id_hashes: Iterable[str], *, at: datetime | None = None) -> None:
    id_hashes = list(dict.fromkeys(filter(None, id_hashes)))
    leave_tombstones(id_hashes, at=at or timezone.now())
    for id_hash in id_hashes:
        note_change(actor, Kind.SUBJECT, id_hash=id_hash, spared=_list_namesakes(id_hash))


def _list_namesakes(id_hash: str) -> list[UUID]:
    """Others who have, or had, the erased user_id. A merge frees an id, and a backup can be from before the merge."""
    namesakes = list(Subject.objects.filter(id_hash=id_hash).values_list("id", flat=True))
    for subject in Subject.objects.filter(former_id_hashes__contains=[id_hash]):
        formers = zip(subject.former_ids, subject.former_id_hashes, strict=True)
        namesakes += [former_id for former_id, former_hash in formers if former_hash == id_hash]
    return namesakes


def leave_tombstones(id_hashes: list[str], *, at: datetime) -> None:
    """A tombstone's time never goes back."""
    Tombstone.objects.bulk_create([Tombstone(id_hash=each, erased_at=at) for each in id_hashes], ignore_conflicts=True)
    Tombstone.objects.filter(id_hash__in=id_hashes, erased_at__lt=at).update(erased_at=at)
