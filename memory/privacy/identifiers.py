"""The index from an e-mail address, phone number or CPF to a subject. It holds keyed hashes only."""

from collections.abc import Iterable
from uuid import UUID

from memory.models import Identifier, Subject
from memory.privacy.scrubbing import normalise_identifier
from memory.tenancy.datakey import keyed_hash


def hash_identifier(tenant_id: UUID, raw: str) -> list[str]:
    """Empty if `raw` is no identifier; more than one hash if it can be read in more than one way."""
    return [keyed_hash(tenant_id, "identifier", key) for key in normalise_identifier(raw)]


def index_identifiers(subject: Subject, values: Iterable[str], *, registered: bool) -> None:
    """Registering upgrades a mention. A mention never downgrades a registration."""
    hashes = {value_hash for value in set(values) for value_hash in hash_identifier(subject.tenant_id, value)}
    rows = [Identifier(subject=subject, value_hash=value_hash, registered=registered) for value_hash in hashes]
    if registered:
        Identifier.objects.bulk_create(
            rows, update_conflicts=True, update_fields=["registered"], unique_fields=["tenant", "value_hash", "subject"]
        )
    else:
        Identifier.objects.bulk_create(rows, ignore_conflicts=True)
