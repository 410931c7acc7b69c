"""Preparing a database with the administrator's role, and checking it with the app's."""

from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from django import db
from django.conf import settings
from django.core.management import call_command
from django.db import connections
from django.db.migrations.executor import MigrationExecutor
from psycopg import sql

from memory.jobs.cluster import install_schedules
from memory.tenancy.fingerprint import check_data_key
from shirube_site.runtime.access import grant_row_access, guard_after
from shirube_site.runtime.app_role import find_way_past_row_security, name_app_role, set_search_path
from shirube_site.runtime.catalogue import list_own_tables_where, open_connection
from shirube_site.runtime.environment import uses_embedded_database
from shirube_site.runtime.errors import StartupError, first_line
from shirube_site.runtime.provisioning import PREPARE_LOCK, connect_as_admin, provision, unreachable
from shirube_site.runtime.requirements import list_schemas, list_server_needs, refuse_if_any, sees_pgvector

RUN_SETUP = "Set SHIRUBE_ADMIN_DATABASE_URL to an administrator's role and run `shirube setup`."
USE_PLAIN_ROLE = (
    "Put this URL in SHIRUBE_ADMIN_DATABASE_URL, name a new role and password in DATABASE_URL, and run `shirube setup`."
)


def can_prepare_database() -> bool:
    return "admin" in settings.DATABASES


def prepare_database() -> None:
    """Create what is missing, migrate and grant. Safe to repeat, and to run from several machines at once."""
    if not can_prepare_database():
        raise StartupError(f"Preparing the database needs a second role. {RUN_SETUP}")
    with explaining_failures():
        provision()
        with _hold_prepare_lock():
            admin = open_connection("admin")
            role, schemas = name_app_role(admin), list_schemas(admin)
            _lead_app_to(schemas, role)
            # Grants come last, so a missing one also reveals a run that was cut short after its last migration.
            ungranted = list_own_tables_where(admin, "NOT has_table_privilege(%s, oid, 'SELECT')", role)
            if ungranted or count_pending_migrations("admin"):
                _migrate(schemas)
            grant_row_access(admin, role)
            install_schedules()


@contextmanager
def explaining_failures() -> Iterator[None]:
    try:
        yield
    except (psycopg.Error, db.Error) as error:
        advice = (
            "Check the free disk space, and try again"
            if uses_embedded_database()
            else "Check DATABASE_URL, and that SHIRUBE_ADMIN_DATABASE_URL names a role that may create roles and tables"
        )
        raise StartupError(f"Cannot prepare the database ({first_line(error)}). {advice}.") from error
    finally:
        connections["admin"].close()


def check_database() -> None:
    """Refuse an old server, a role that row-level security does not bind, an old schema, and the wrong data key."""
    refuse_if_any(list(list_server_needs(_connect_as_app())))
    role, way_past, ungranted = inspect_app_role()
    if way_past:
        raise StartupError(f'The role "{role}" in DATABASE_URL {way_past}. {USE_PLAIN_ROLE}')
    if ungranted or count_pending_migrations("default"):
        raise StartupError(f"The database is not prepared for this version of Shirube. {RUN_SETUP}")
    check_data_key()


def inspect_app_role() -> tuple[str, str | None, bool]:
    """Its name, how it can get past row-level security, and whether there is a table that it may not read."""
    with connections["default"].wrap_database_errors:
        app = open_connection("default")
        [(role,)] = app.execute("SELECT current_user")
        ungranted = list_own_tables_where(app, "NOT has_table_privilege(oid, 'SELECT')")
        return role, find_way_past_row_security(app, role), bool(ungranted)


def count_pending_migrations(alias: str) -> int:
    executor = MigrationExecutor(connections[alias])
    return len(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def _connect_as_app() -> psycopg.Connection:
    try:
        return open_connection("default")
    except db.OperationalError as error:
        raise unreachable("default", error) from error


@contextmanager
def _hold_prepare_lock() -> Iterator[None]:
    """In a transaction of its own. A session's lock would stay behind in a pooler's connection."""
    with connect_as_admin() as holder, holder.transaction():
        holder.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        holder.execute("SELECT pg_advisory_xact_lock(%s)", [PREPARE_LOCK])
        yield


def _lead_app_to(schemas: list[str], role: str) -> None:
    """A role that somebody else made may not look where the tables or pgvector are."""
    app = _connect_as_app()
    if list_schemas(app) != schemas or not sees_pgvector(app):
        set_search_path(app, role, schemas)
        connections["default"].close()


def _migrate(schemas: list[str]) -> None:
    admin = open_connection("admin")
    if not sees_pgvector(admin):
        admin.execute(sql.SQL("SET search_path = {}").format(sql.SQL(", ").join(map(sql.Identifier, schemas))))
    with connections["admin"].execute_wrapper(guard_after):
        call_command("migrate", database="admin", interactive=False, verbosity=0, skip_checks=True)
