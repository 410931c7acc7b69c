"""Deleting messages and memories, together with whatever rested on them."""

from collections.abc import Callable, Sequence
from uuid import UUID

from django.db.models import Exists, OuterRef

from memory.content.copies import drop_quotes
from memory.content.destinations import lock_row
from memory.content.lineage import dismiss_memories, withdraw_inferences
from memory.content.replacement import Replacements
from memory.content.sessions import lock_session
from memory.ledger.entries import note_change
from memory.ledger.lines import Entry, Kind
from memory.lib.errors import found
from memory.models import Document, Inference, Memory, Message, Session, Source, Subject, unexpired
from memory.privacy.audit import Action, record
from memory.recall.removals import remove_passages
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import lock_subjects

_retractions: list[Callable[[Subject, Sequence[UUID]], None]] = []


def register_retraction(retract: Callable[[Subject, Sequence[UUID]], None]) -> None:
    """`retract` is called, under the subject's lock, before sources are deleted or rewritten. Not when they expire."""
    _retractions.append(retract)


def retract_sources(subject: Subject, source_ids: Sequence[UUID]) -> None:
    for retract in _retractions:
        retract(subject, source_ids)


def remove_sources(subject: Subject, source_ids: Sequence[UUID], *, expired: bool = False) -> None:
    """Call it with the subject locked. What was drawn from a source outlives its expiry, but not its deletion."""
    if not source_ids:
        return
    if not expired:
        retract_sources(subject, source_ids)
        dismiss_memories(source_ids)
        source_ids = [*source_ids, *withdraw_inferences(Inference.objects.filter(message__in=source_ids))]
    Replacements(subject).close_gaps(source_ids)
    remove_passages(subject, source_ids)
    for model in (Message, Memory):
        model.objects.filter(id__in=source_ids).delete()
    Document.objects.filter(~Exists(Memory.objects.filter(document=OuterRef("id"))), subject=subject).delete()
    drop_quotes(subject, source_ids, expired=expired)


def delete_source(*, actor: Actor, model: type[Source], source_id: UUID) -> None:
    with tenant_scope(actor.tenant.id):
        subject, source = lock_row(actor, model.objects.filter(unexpired()), source_id)
        remove_sources(subject, [source_id])
        action = Action.MEMORY_DELETED if model is Memory else Action.MESSAGE_DELETED
        record(actor, action, source.contributor or subject, **{f"{model.__name__.lower()}_id": source_id})
        note_change(actor, Kind.SOURCES, ids=[source_id])


def delete_session(*, actor: Actor, user_id: str | None, session_id: str, shared: bool = False) -> None:
    with tenant_scope(actor.tenant.id):
        _remove_session(actor, lock_session(actor, user_id, session_id, shared=shared))


def _remove_session(actor: Actor, session: Session) -> None:
    message_ids = list(Message.objects.filter(session=session).values_list("id", flat=True))
    memory_ids = withdraw_inferences(Inference.objects.filter(session=session))
    remove_sources(session.subject, [*message_ids, *memory_ids])
    author = session.contributor or session.subject
    record(actor, Action.SESSION_DELETED, author, session=session.id, messages=len(message_ids))
    note_change(actor, Kind.SESSION, session=session.id)
    session.delete()


def replay_session_deletion(actor: Actor, entry: Entry) -> None:
    _remove_session(actor, found(Session.objects.filter(id=entry.details["session"]).first(), "session"))


def replay_source_deletion(actor: Actor, entry: Entry) -> bool:
    removed = False
    for model, action in ((Memory, Action.MEMORY_DELETED), (Message, Action.MESSAGE_DELETED)):
        rows = model.objects.filter(id__in=entry.details["ids"])
        for subject in lock_subjects(set(rows.values_list("subject", flat=True))):
            ids, removed = list(rows.filter(subject=subject).values_list("id", flat=True)), True
            remove_sources(subject, ids)
            record(actor, action, subject, ids=ids)
    return removed
