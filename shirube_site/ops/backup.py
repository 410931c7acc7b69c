"""Dumping Shirube's tables, with the role that row-level security does not bind."""

import hashlib
import os
import tempfile
from pathlib import Path

import psycopg
from django.conf import settings
from psycopg import sql

from memory.ledger.entries import list_entries
from memory.ledger.lines import append_entries, check_writable, find_missing, sync_directory
from memory.models import Tenant
from memory.privacy.audit import Action, record
from memory.tenancy.actors import system_actor
from memory.tenancy.scope import tenant_scope
from shirube_site.ops.client_programs import find_pg_dump, run_pg_dump
from shirube_site.ops.dumps import CHECKSUM_COMMENT
from shirube_site.runtime.access import find_blind_spot
from shirube_site.runtime.catalogue import list_other_relations
from shirube_site.runtime.database import can_prepare_database
from shirube_site.runtime.environment import data_dir, load_env
from shirube_site.runtime.errors import StartupError
from shirube_site.runtime.provisioning import connect_as_admin, unreachable


def back_up(path: Path, *, plain: bool) -> None:
    require_admin("A backup")
    write_dump(path, plain=plain)
    record_for_all_tenants(Action.BACKUP_MADE)


def require_admin(what: str) -> None:
    if not can_prepare_database():
        raise StartupError(f"{what} needs the role that owns the tables. Set SHIRUBE_ADMIN_DATABASE_URL.")


def write_dump(path: Path, *, plain: bool) -> None:
    """The file appears only once it is whole, and only its owner can read it."""
    if path.exists() and not path.is_file():
        raise StartupError(f"{path} is not a regular file. Give the name of a file to write.")
    if path.resolve() == settings.SHIRUBE_LEDGER_PATH.resolve():
        raise StartupError(f"{path} is the erasure ledger. Choose another name.")
    try:
        with connect_as_admin() as admin:
            if blind_spot := find_blind_spot(admin):
                raise StartupError(blind_spot)
            program, selection = find_pg_dump(admin), _select_own_objects(admin)
    except psycopg.OperationalError as error:
        raise unreachable("admin", error) from error
    try:
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch, Path(scratch, path.name).open("w+b") as draft:
            os.fchmod(draft.fileno(), 0o600)
            # By name: on standard output pg_dump appends, and so writes its table of contents twice.
            output = [f"--file={draft.name}", f"--format={'plain' if plain else 'custom'}"]
            if complaint := run_pg_dump(program, *output, *selection):
                raise StartupError(f"The backup failed ({complaint}).")
            if plain:  # The custom format's compression has checksums of its own.
                draft.write(CHECKSUM_COMMENT + hashlib.file_digest(draft, "sha256").hexdigest().encode() + b"\n")
                draft.flush()
            os.fsync(draft.fileno())
            Path(draft.name).replace(path)
        sync_directory(path.parent)
    except OSError as error:
        raise StartupError(f"Cannot write {path} ({error.strerror}). Choose another place.") from error


def _select_own_objects(admin: psycopg.Connection) -> list[str]:
    """By leaving out the others, because pg_dump gives no functions with a list of tables."""
    [(name, has_other_schemas)] = admin.execute(
        "SELECT current_schema(), EXISTS (SELECT FROM pg_namespace "
        "WHERE nspname NOT IN (current_schema(), 'information_schema') AND NOT starts_with(nspname, 'pg_'))"
    )
    schema = sql.Identifier(name).as_string(admin)
    options = ["--no-blobs", *(f"--exclude-table={schema}.{other}" for other in list_other_relations(admin))]
    # Only if need be: the dump then creates its schema, which makes psql and pg_restore complain of `public`.
    return [*options, f"--schema={schema}", "--extension=vector"] if has_other_schemas else options


def record_for_all_tenants(action: Action) -> None:
    for tenant in Tenant.objects.all():
        with tenant_scope(tenant.id):
            record(system_actor(tenant), action)


def complete_ledger() -> None:
    """Have the ledger exist, and hold all that the database knows of. It works on a schema that is not migrated yet."""
    if not settings.SHIRUBE_LEDGER_PATH.exists():
        check_writable()
    append_entries(find_missing(list_entries("admin")))


def describe_what_to_keep() -> str:
    return (
        "A backup holds neither the secrets nor later erasures. Keep these too, but not in the same place:\n"
        f"  SHIRUBE_DATA_KEY    {_locate('SHIRUBE_DATA_KEY')}: no backup can be restored without it\n"
        f"  SHIRUBE_SECRET_KEY  {_locate('SHIRUBE_SECRET_KEY')}: with another, console users log in again\n"
        f"  the erasure ledger  {settings.SHIRUBE_LEDGER_PATH}: its newest copy keeps what was removed from returning"
    )


def _locate(secret: str) -> str:
    return "from the environment" if load_env().str(secret, "") else str(data_dir() / "secrets" / secret)


def safety_copy_dir() -> Path:
    """Where a restore saves the database that it replaces."""
    return data_dir() / "before-restore"
