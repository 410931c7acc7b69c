"""Merging one subject into another, as when an anonymous visitor logs in."""

from collections.abc import Iterator
from uuid import UUID

from django.db.models import TextField
from django.db.models.functions import Cast, Now

from memory.content.deletion import remove_sources
from memory.content.destinations import lock_or_create_subject
from memory.content.documents import remove_document
from memory.content.guards import refuse_if_held
from memory.content.repeats import are_twins
from memory.content.replacement import Replacements
from memory.ledger.holds import note_hold
from memory.lib.errors import Conflict, Invalid, found
from memory.models import (
    Document,
    Endorsement,
    Identifier,
    Inference,
    Job,
    Memory,
    Message,
    Passage,
    PrivacyRequest,
    Session,
    Subject,
)
from memory.privacy.audit import Action, record
from memory.privacy.registry import STORES, count_rows
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import advance_revision, find_subject, in_lock_order, lock_shared_scope


def merge_subjects(*, actor: Actor, user_id: str, into: str) -> tuple[Subject, dict[str, int]]:
    """Everything of `user_id` becomes `into`'s, and `user_id` is unknown again. Returns what was moved."""
    if user_id == into:
        raise Invalid.field("into", "A subject cannot be merged into itself.")
    with tenant_scope(actor.tenant.id):
        for name in in_lock_order([user_id, into]):
            if name == into:
                target = lock_or_create_subject(name)
            else:
                subject = found(find_subject(name, lock=True), "subject")
        refuse_if_held(subject)
        if PrivacyRequest.objects.filter(PrivacyRequest.covering(subject.id), closed_at=None).exists():
            raise Conflict("This subject has an open privacy request. Close it first.", code="open_privacy_request")
        lock_shared_scope()
        moved = count_rows(subject.id)
        _move_rows(subject, target)
        record(actor, Action.USERS_MERGED, target, merged=subject.id, moved=moved)
        subject.delete()
        if target.held_since:
            note_hold(actor, target)
    return target, moved


def _move_rows(subject: Subject, into: Subject) -> None:
    stores = [store for store in STORES.values() if store.model is not Subject]
    for store in stores:
        if store.before_merge:
            store.before_merge(subject, into)
    for store in stores:
        for column in (owner for owner in store.owners if "__" not in owner):
            store.model.objects.filter(**{column: subject.id}).update(**{column: into.id})
    _move_requests(subject, into)
    into.former_ids += [subject.id, *subject.former_ids]
    into.former_id_hashes += [subject.id_hash or "", *subject.former_id_hashes]
    into.save(update_fields=["former_ids", "former_id_hashes"])
    # Past every revision that the moved passages carry.
    advance_revision(into, by=subject.revision + 1, purge=True, active=True)
    for store in stores:
        if store.after_merge:
            store.after_merge(into)


def _move_requests(subject: Subject, into: Subject) -> None:
    """So that erasing `into` reaches their notes."""
    for request in PrivacyRequest.objects.filter(PrivacyRequest.covering(subject.id)):
        request.subject, *request.other_subjects = (
            into.id if each == subject.id else each for each in request.subject_ids
        )
        request.save(update_fields=["subject", "other_subjects"])


def settle_identifiers(subject: Subject, into: Subject) -> None:
    theirs, ours = Identifier.objects.filter(subject=subject), Identifier.objects.filter(subject=into)
    ours.filter(value_hash__in=theirs.filter(registered=True).values("value_hash")).update(registered=True)
    theirs.filter(value_hash__in=ours.values("value_hash")).delete()


def settle_sessions(subject: Subject, into: Subject) -> None:
    """A thread that was begun before logging in, and went on after it, becomes one."""
    for column in ("subject", "contributor"):
        kept = {session.id_hash: session for session in Session.objects.filter(**{column: into})}
        for session in Session.objects.filter(**{column: subject}, id_hash__in=kept):
            twin = kept[session.id_hash]
            Passage.objects.filter(message__session=session).update(thread=twin.id)
            Message.objects.filter(session=session).update(session=twin)
            Inference.objects.filter(session=session).update(session=twin)
            twin.created_at, twin.resumed_at = (
                min(twin.created_at, session.created_at),
                min(twin.resumed_at, session.resumed_at),
            )
            twin.summary_due |= session.summary_due
            twin.save(update_fields=["created_at", "resumed_at", "summary_due"])
            session.delete()
            if column == "contributor":
                advance_revision(lock_shared_scope(), purge=True)


def settle_documents(subject: Subject, into: Subject) -> None:
    """Of two with the same name, the one that was changed last replaces the other."""
    ours = {document.name_hash: document for document in Document.objects.filter(subject=into)}
    for document in Document.objects.filter(subject=subject, name_hash__in=ours):
        older = min(document, ours[document.name_hash], key=lambda each: each.updated_at)
        remove_document(subject if older is document else into, older)


def settle_memories(subject: Subject, into: Subject) -> None:
    going: dict[UUID, list[UUID]] = {subject.id: [], into.id: []}
    replacements = Replacements(subject, into)
    for twins in _pair_twins(subject, into):
        # What a client stated is kept rather than what was inferred.
        kept, repeat = sorted(twins, key=lambda memory: bool(memory.extractor))
        Inference.objects.filter(memory=repeat).update(memory=kept)
        if repeat.pinned:
            Memory.objects.filter(id=kept.id).update(pinned=True)
        replacements.hand_over(repeat, kept)
        going[repeat.subject_id].append(repeat.id)
    replacements.close_gaps([*going[subject.id], *going[into.id]])
    for owner in (subject, into):
        remove_sources(owner, going[owner.id])
    # Those that are left have the same words, but tell of different events.
    taken = Memory.objects.filter(subject=into).values("fingerprint")
    Memory.objects.filter(subject=subject, fingerprint__in=taken).update(fingerprint=Cast("id", TextField()))


def _pair_twins(subject: Subject, into: Subject) -> Iterator[tuple[Memory, Memory]]:
    """Each memory of `into`'s with the one of `subject`'s that says the same. None is in two pairs."""
    theirs = Memory.objects.filter(subject=subject)
    paired: set[Memory] = set()
    for column in ("fingerprint", "gist"):
        waiting = Memory.objects.filter(subject=into, **{f"{column}__in": theirs.values(column)})
        ours = {getattr(memory, column): memory for memory in waiting.exclude(**{column: ""})}
        for memory in theirs.filter(**{f"{column}__in": ours}):
            twin = ours[getattr(memory, column)]
            if paired.isdisjoint([twin, memory]) and are_twins(twin, memory):
                paired |= {twin, memory}
                yield twin, memory


def settle_endorsements(subject: Subject, into: Subject) -> None:
    both = [subject, into]
    Endorsement.objects.filter(contributor__in=both, memory__contributor__in=both).delete()
    ours = Endorsement.objects.filter(contributor=into).values("memory")
    Endorsement.objects.filter(contributor=subject, memory__in=ours).delete()


def release_jobs(subject: Subject, into: Subject) -> None:
    """A worker that is busy with one would find its subject, or its contributor, gone. It starts again instead."""
    running = Job.objects.filter(subject__in=[subject.id, subject.tenant_id], status=Job.Status.RUNNING)
    running.update(status=Job.Status.QUEUED, lease=None, tries=0, available_at=Now())
