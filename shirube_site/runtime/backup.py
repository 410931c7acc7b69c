"""Dumping the whole database, with the role that row-level security does not bind."""

import os
import subprocess
import tempfile
from pathlib import Path

from django.db import connections
from psycopg.conninfo import make_conninfo

from memory.models import Tenant
from memory.privacy.audit import Action, record
from memory.tenancy.actors import system_actor
from memory.tenancy.scope import tenant_scope
from shirube_site.runtime.database import can_prepare_database
from shirube_site.runtime.errors import StartupError, first_line
from shirube_site.runtime.postgres import postgres_binary


def back_up(path: Path, *, plain: bool) -> None:
    """The file appears only once it is whole, and only its owner can read it."""
    if not can_prepare_database():
        raise StartupError("A backup needs the role that can read every tenant. Set SHIRUBE_ADMIN_DATABASE_URL.")
    parameters = {
        name: value
        for name, value in connections["admin"].get_connection_params().items()
        if isinstance(value, str | int)
    }
    # Through the environment, because other users can read a command line.
    env = os.environ | {"PGPASSWORD": str(parameters.pop("password", ""))}
    if "host" in parameters:
        parameters["host"] = str(parameters["host"]).replace("/proc/self/", f"/proc/{os.getpid()}/")
    command = [str(postgres_binary("pg_dump")), "--no-password", f"--format={'plain' if plain else 'custom'}"]
    try:
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch, Path(scratch, path.name).open("wb") as draft:
            os.fchmod(draft.fileno(), 0o600)
            dump = subprocess.run(
                [*command, make_conninfo("", **parameters)], env=env, stdout=draft, stderr=subprocess.PIPE
            )
            if dump.returncode:
                raise StartupError(f"The backup failed ({first_line(dump.stderr.decode(errors='replace'))}).")
            os.fsync(draft.fileno())
            Path(draft.name).replace(path)
    except OSError as error:
        raise StartupError(f"Cannot write {path} ({error.strerror}). Choose another place.") from error
    for tenant in Tenant.objects.all():
        with tenant_scope(tenant.id):
            record(system_actor(tenant), Action.BACKUP_MADE)
