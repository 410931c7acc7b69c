"""Checks of the database, as the app's own role sees it."""

from typing import Any

from django import db
from django.db import connections

from memory.jobs.cluster import worker_names
from memory.jobs.heartbeats import live_workers
from memory.models import Installation, Job
from memory.tenancy.fingerprint import UNFINISHED, check_data_key
from shirube_site.ops.doctor.findings import Level, Verdicts
from shirube_site.runtime.database import (
    USE_PLAIN_ROLE,
    can_prepare_database,
    count_pending_migrations,
    inspect_app_role,
)
from shirube_site.runtime.environment import uses_embedded_database
from shirube_site.runtime.errors import first_line

OLDEST_PGVECTOR = (0, 8)


def ask(query: str, alias: str = "default") -> list[Any]:
    with connections[alias].cursor() as cursor:
        cursor.execute(query)
        return list(cursor.fetchall())


def check_connection() -> Verdicts:
    try:
        [(version,)] = ask("SHOW server_version")
    except db.OperationalError as error:
        advice = "" if uses_embedded_database() else "Check that PostgreSQL is running and that DATABASE_URL is right. "
        yield Level.FAIL, f"Cannot connect ({first_line(error)}). {advice}`shirube setup` creates a database or role."
    else:
        yield Level.OK, f"PostgreSQL {version.split()[0]} answers{' (embedded)' if uses_embedded_database() else ''}."


def check_pgvector() -> Verdicts:
    mend = "Install pgvector 0.8 or later on the server, and run `shirube setup`."
    found = ask("SELECT extversion FROM pg_extension WHERE extname = 'vector'")
    if not found:
        yield Level.FAIL, f"It is not in this database. {mend}"
    elif tuple(int(part) for part in found[0][0].split(".")[:2]) < OLDEST_PGVECTOR:
        yield Level.FAIL, f"{found[0][0]} is too old. Install 0.8 or later, and run `ALTER EXTENSION vector UPDATE`."
    else:
        try:
            ask("SELECT v <=> v FROM (SELECT array_fill(n, ARRAY[384])::halfvec FROM generate_series(1, 2) n) t (v)")
        except db.Error as error:
            yield Level.FAIL, f"It fails ({first_line(error)}). Use a build of pgvector for this machine's processor."
        else:
            yield Level.OK, f"{found[0][0]} computes distances."


def check_roles() -> Verdicts:
    role, bypasses, owns, ungranted = inspect_app_role()
    if bypasses or owns:
        yield Level.FAIL, f'"{role}" in DATABASE_URL can get past row-level security. {USE_PLAIN_ROLE}'
    elif ungranted:
        yield Level.FAIL, f'"{role}" may not read every table. Run `shirube setup`.'
    else:
        yield Level.OK, f'"{role}" neither owns tables nor bypasses row-level security.'


def check_admin_role() -> Verdicts:
    if not can_prepare_database():
        yield Level.SKIP, "Not set here. Setup, backup, restore and compact need SHIRUBE_ADMIN_DATABASE_URL."
        return
    try:
        query = "SELECT rolname, rolsuper OR rolbypassrls FROM pg_roles WHERE rolname = current_user"
        [(role, sees_all)] = ask(query, "admin")
    except db.OperationalError as error:
        yield Level.FAIL, f"Cannot connect ({first_line(error)}). Check SHIRUBE_ADMIN_DATABASE_URL."
        return
    if sees_all:
        yield Level.OK, f'"{role}" can read every tenant, to migrate and back up.'
    else:
        yield Level.FAIL, f'It cannot read every tenant. Have a superuser run: ALTER ROLE "{role}" BYPASSRLS'


def check_migrations() -> Verdicts:
    if pending := count_pending_migrations("default"):
        yield Level.FAIL, f"{pending} are not applied. Back up, then run `shirube setup`."
    else:
        yield Level.OK, "All are applied."


def check_key() -> Verdicts:
    installation = Installation.objects.only("data_key_fingerprint").first()
    if installation is None:
        yield Level.OK, "The database will take this key at its first start."
    elif installation.data_key_fingerprint == UNFINISHED:
        yield Level.FAIL, "A restore did not finish, so the database accepts no key. Run `shirube restore FILE` again."
    else:
        check_data_key()
        yield Level.OK, "It is the one that the database was written with."


def check_workers() -> Verdicts:
    others = "FROM pg_stat_activity WHERE datname = current_database() AND usename = user AND pid <> pg_backend_pid()"
    if not ask(f"SELECT pid {others}"):
        yield Level.WARN, "Shirube is not running. Start it with `shirube serve`, or `web` and `worker`."
    elif silent := sorted(set(worker_names()) - live_workers()):
        yield Level.FAIL, f"No sign of life from {', '.join(silent)}. Start `shirube worker`, or read its log."
    else:
        yield Level.OK, f"All {len(worker_names())} are alive."
    if dead := Job.across_tenants.filter(status=Job.Status.DEAD).count():
        yield Level.WARN, f"{dead} job(s) ran out of tries. See why, and retry them, on the console's Workers page."
