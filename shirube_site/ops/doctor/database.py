"""Checks of the database, as the app's own role sees it."""

from typing import Any

from django import db
from django.db import connections

from memory.jobs.cluster import worker_names
from memory.jobs.heartbeats import live_workers
from memory.lib.disk import DATABASE_FULL, is_database_full
from memory.models import Installation, Job
from memory.tenancy.fingerprint import UNFINISHED, check_data_key
from shirube_site.ops.client_programs import find_pg_dump
from shirube_site.ops.doctor.findings import Level, Verdicts
from shirube_site.runtime import requirements
from shirube_site.runtime.access import find_blind_spot
from shirube_site.runtime.app_role import name_app_role
from shirube_site.runtime.catalogue import open_connection
from shirube_site.runtime.database import (
    USE_PLAIN_ROLE,
    can_prepare_database,
    count_pending_migrations,
    inspect_app_role,
)
from shirube_site.runtime.environment import uses_embedded_database
from shirube_site.runtime.errors import first_line
from shirube_site.runtime.postgres import postgres_binary


def ask(query: str) -> list[Any]:
    with connections["default"].cursor() as cursor:
        cursor.execute(query)
        return list(cursor.fetchall())


def check_connection() -> Verdicts:
    try:
        [(version,)] = ask("SHOW server_version")
    except db.OperationalError as error:
        advice = "" if uses_embedded_database() else "Check that PostgreSQL is running and that DATABASE_URL is right. "
        yield Level.FAIL, f"Cannot connect ({first_line(error)}). {advice}`shirube setup` creates a database or role."
        return
    if needs := list(requirements.list_server_needs(open_connection("default"))):
        yield Level.FAIL, needs[0]
    else:
        yield Level.OK, f"PostgreSQL {version.split()[0]} answers{' (embedded)' if uses_embedded_database() else ''}."


def check_room() -> Verdicts:
    yield (
        (Level.FAIL, DATABASE_FULL) if is_database_full(ask=True) else (Level.OK, "The database can write to its disk.")
    )


def check_pgvector() -> Verdicts:
    app = open_connection("default")
    if needs := list(requirements.list_pgvector_needs(app)):
        yield Level.FAIL, needs[0]
    elif not (found := requirements.locate_pgvector(app)):
        yield Level.FAIL, "It is not in this database. Run `shirube setup`."
    elif not requirements.sees_pgvector(app):
        yield Level.FAIL, f'The role in DATABASE_URL does not look in its schema, "{found[1]}". Run `shirube setup`.'
    else:
        requirements.try_pgvector(app, found[1])
        yield Level.OK, f"{found[0]} computes distances."


def check_roles() -> Verdicts:
    role, way_past, ungranted = inspect_app_role()
    if way_past:
        yield Level.FAIL, f'"{role}" in DATABASE_URL {way_past}. {USE_PLAIN_ROLE}'
    elif ungranted:
        yield Level.FAIL, f'"{role}" may not read every table. Run `shirube setup`.'
    else:
        yield Level.OK, f'"{role}" neither owns tables nor bypasses row-level security.'


def check_admin_role() -> Verdicts:
    if not can_prepare_database():
        yield Level.SKIP, "Not set here. Setup, backup, restore and compact need SHIRUBE_ADMIN_DATABASE_URL."
        return
    try:
        admin = open_connection("admin")
    except db.OperationalError as error:
        yield Level.FAIL, f"Cannot connect ({first_line(error)}). Check SHIRUBE_ADMIN_DATABASE_URL."
        return
    needs = [*requirements.list_table_needs(admin), *requirements.list_schema_needs(admin, name_app_role(admin))]
    if problem := " ".join(needs) or find_blind_spot(admin):
        yield Level.FAIL, problem
    else:
        yield Level.OK, f'"{admin.info.user}" can read every tenant, to migrate and back up.'


def check_backups() -> Verdicts:
    admin = open_connection("admin")
    program = find_pg_dump(admin)
    if program != postgres_binary("pg_dump"):
        yield Level.OK, f"{program} can reach the server."
    elif admin.pgconn.ssl_in_use:
        yield Level.WARN, "They would travel without TLS. Install a pg_dump as new as the server, which has it."
    else:
        yield Level.OK, "The bundled pg_dump can reach the server."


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
