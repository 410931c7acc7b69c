"""Deleting messages and memories, together with whatever rested on them."""

from collections.abc import Callable, Sequence
from uuid import UUID

from memory.models import Memory, Message, Subject
from memory.privacy.idempotency import drop_quoting_responses
from memory.subjects import advance_revision

_retractions: list[Callable[[Subject, Sequence[UUID]], None]] = []


def register_retraction(retract: Callable[[Subject, Sequence[UUID]], None]) -> None:
    """`retract` is called, under the subject's lock, before sources are deleted or rewritten. Not when they expire."""
    _retractions.append(retract)


def retract_sources(subject: Subject, source_ids: Sequence[UUID]) -> None:
    for retract in _retractions:
        retract(subject, source_ids)


def remove_sources(subject: Subject, source_ids: Sequence[UUID], *, expired: bool = False) -> None:
    """Call it with the subject locked. Facts outlive a source that expired, but not one that was deleted."""
    if not source_ids:
        return
    if not expired:
        retract_sources(subject, source_ids)
    for model in (Message, Memory):
        model.objects.filter(id__in=source_ids).delete()
    drop_quoting_responses(subject)
    advance_revision(subject, purge=True)
