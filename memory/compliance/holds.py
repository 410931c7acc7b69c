"""Placing and lifting a legal hold. `memory.tenancy.constraints.KeptUnderHold` is what enforces it."""

from datetime import datetime

from django.utils import timezone

from memory.ledger.holds import note_hold, read_reason
from memory.ledger.lines import Entry
from memory.lib.errors import found
from memory.models import Subject
from memory.privacy.audit import Action, record
from memory.privacy.intake import scrub_for
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import find_subject, find_subject_by_hash, lock_shared_scope, new_audit_secret


def set_hold(*, actor: Actor, user_id: str, held: bool, reason: str = "") -> Subject:
    """Placing it again with another reason changes the reason."""
    reason = scrub_for(actor.tenant, reason.strip())
    with tenant_scope(actor.tenant.id):
        subject = found(find_subject(user_id, lock=True), "subject")
        lock_shared_scope()  # Whatever is deleting their contributions finishes first, or sees the hold.
        if change_hold(actor, subject, timezone.now() if held else None, reason):
            note_hold(actor, subject)
    return subject


def change_hold(actor: Actor, subject: Subject, since: datetime | None, reason: str = "") -> bool:
    """With no time, lift it. Returns whether anything changed."""
    wanted = (subject.held_since or since, reason or subject.hold_reason) if since else (None, "")
    if wanted == (subject.held_since, subject.hold_reason):
        return False
    subject.held_since, subject.hold_reason = wanted
    subject.save(update_fields=["held_since", "hold_reason"])
    record(actor, Action.HOLD_PLACED if since else Action.HOLD_LIFTED, subject)
    return True


def replay_hold(actor: Actor, entry: Entry) -> bool:
    """Someone whom the backup lacks gets a row with no user_id, so that what they write next is held."""
    id_hash, since = entry.details["id_hash"], entry.details["held"] and datetime.fromisoformat(entry.details["held"])
    if since and find_subject_by_hash(id_hash) is None:
        Subject.objects.create(id_hash=id_hash, sealed_audit_secret=new_audit_secret(actor.tenant.id))
    subjects = Subject.objects.filter(id_hash=id_hash) | Subject.objects.filter(id__in=entry.details["merged"])
    changed = [change_hold(actor, subject, since, read_reason(entry, subject)) for subject in subjects]
    subjects.filter(sealed_id="", held_since=None).delete()
    return any(changed)
