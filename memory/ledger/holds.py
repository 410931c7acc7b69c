"""A legal hold in the ledger. Its reason is sealed under the subject's own secret, which erasure destroys."""

from cryptography.exceptions import InvalidTag

from memory.ledger.entries import note_change
from memory.ledger.lines import Entry, Kind
from memory.models import Subject
from memory.tenancy.actors import Actor
from memory.tenancy.datakey import seal, unseal
from memory.tenancy.subjects import read_audit_secret


def note_hold(actor: Actor, subject: Subject) -> None:
    """As it now stands. It names those who were merged into the subject, since a backup can have them apart."""
    reason = seal(subject.tenant_id, _name_purpose(subject), subject.hold_reason)
    held = subject.held_since
    note_change(actor, Kind.HOLD, id_hash=subject.id_hash, merged=subject.former_ids, held=held, reason=reason)


def read_reason(entry: Entry, subject: Subject) -> str:
    """Empty unless this is the very subject that was held."""
    try:
        return unseal(subject.tenant_id, _name_purpose(subject), entry.details["reason"])
    except InvalidTag:
        return ""


def _name_purpose(subject: Subject) -> str:
    return f"hold_reason/{read_audit_secret(subject)}"
