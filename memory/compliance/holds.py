"""A legal hold keeps a subject's data: nothing of theirs is erased, deleted, merged away or expired."""

from django.utils import timezone

from memory.lib.errors import found
from memory.models import Subject
from memory.privacy.audit import Action, record
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import find_subject, lock_shared_scope


def set_hold(*, actor: Actor, user_id: str, held: bool) -> Subject:
    with tenant_scope(actor.tenant.id):
        subject = found(find_subject(user_id, lock=True), "subject")
        lock_shared_scope()  # Whatever is deleting their contributions finishes first, or sees the hold.
        if held != bool(subject.held_since):
            subject.held_since = timezone.now() if held else None
            subject.save(update_fields=["held_since"])
            record(actor, Action.HOLD_PLACED if held else Action.HOLD_LIFTED, subject)
    return subject
