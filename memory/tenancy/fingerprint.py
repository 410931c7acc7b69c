"""Tying a database to the one data key that can read it."""

from django.core.exceptions import ImproperlyConfigured

from memory.tenancy.datakey import VERSION, derive_key
from memory.tenancy.models import Installation

# Stands in for the fingerprint from when a backup is loaded until its erasures have been replayed.
UNFINISHED = "unfinished restore"


def compute_fingerprint() -> str:
    return f"{VERSION}:{derive_key('fingerprint').hex()}"


def check_data_key() -> None:
    """Record the key's fingerprint in a new database, and refuse any other key from then on."""
    fingerprint = compute_fingerprint()
    # It also reads a database that is yet to be migrated.
    rows = Installation.objects.only("data_key_fingerprint")
    installation, _ = rows.get_or_create(defaults={"data_key_fingerprint": fingerprint})
    if installation.data_key_fingerprint == UNFINISHED:
        raise ImproperlyConfigured(
            "A restore did not finish, so this database may hold people who were erased. "
            "Run `shirube restore FILE` again."
        )
    if installation.data_key_fingerprint != fingerprint:
        raise ImproperlyConfigured(
            "This database was written with another data key: set SHIRUBE_DATA_KEY to the key it was set up with "
            "(secrets/SHIRUBE_DATA_KEY in the data directory of its first start)."
        )
