"""The index from an e-mail address, phone number or CPF to a subject. It holds keyed hashes only."""

from collections.abc import Iterable
from uuid import UUID

from memory.privacy.models import Identifier
from memory.privacy.scrubbing import list_index_keys, list_lookup_keys
from memory.tenancy.datakey import keyed_hash
from memory.tenancy.models import Subject


def _hash_keys(tenant_id: UUID, keys: Iterable[str]) -> list[str]:
    return [keyed_hash(tenant_id, "identifier", key) for key in keys]


def hash_for_lookup(tenant_id: UUID, raw: str) -> list[str]:
    """Empty if `raw` is no identifier; more than one hash if it can be read in more than one way."""
    return _hash_keys(tenant_id, list_lookup_keys(raw))


def index_identifiers(subject: Subject, values: Iterable[str], *, registered: bool) -> None:
    """Registering upgrades a mention. A mention never downgrades a registration."""
    hashes = _hash_keys(subject.tenant_id, {key for value in set(values) for key in list_index_keys(value)})
    rows = [Identifier(subject=subject, value_hash=value_hash, registered=registered) for value_hash in hashes]
    if registered:
        Identifier.objects.bulk_create(
            rows, update_conflicts=True, update_fields=["registered"], unique_fields=["tenant", "value_hash", "subject"]
        )
    else:
        Identifier.objects.bulk_create(rows, ignore_conflicts=True)
