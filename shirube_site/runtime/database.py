"""Preparing a database with the administrator's role, and checking it with the app's.

The app's role may read and write rows and nothing more. It owns no table and cannot truncate one, because either
would take it past row-level security.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from django import db
from django.conf import settings
from django.core.management import call_command
from django.db import connections
from django.db.migrations.executor import MigrationExecutor
from psycopg import sql

from memory.jobs.cluster import install_schedules
from memory.tenancy.fingerprint import check_data_key
from shirube_site.runtime.environment import uses_embedded_database
from shirube_site.runtime.errors import StartupError, first_line

PREPARE_LOCK = int.from_bytes(b"shirube")

URL_VARIABLES = {"default": "DATABASE_URL", "admin": "SHIRUBE_ADMIN_DATABASE_URL"}
RUN_SETUP = "Set SHIRUBE_ADMIN_DATABASE_URL to an administrator's role and run `shirube setup`."
USE_PLAIN_ROLE = (
    "Put this URL in SHIRUBE_ADMIN_DATABASE_URL, name a new role and password in DATABASE_URL, and run `shirube setup`."
)

TABLES = "SELECT FROM pg_class WHERE relkind IN ('r', 'p') AND relnamespace = to_regnamespace(current_schema())"

# On the role, because a pooler neither passes on nor keeps a session's own settings.
ROLE_SETTINGS = {
    "timezone": "UTC",
    "jit": "off",
    # A machine that vanishes in mid-transaction would otherwise keep its locks for two hours.
    "tcp_keepalives_idle": "15",
    "tcp_keepalives_interval": "5",
    "tcp_keepalives_count": "3",
}

GRANTS = """
    GRANT CONNECT ON DATABASE {database} TO {role};
    GRANT USAGE ON SCHEMA {schema} TO {role};
    GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA {schema} TO {role};
    GRANT USAGE ON ALL SEQUENCES IN SCHEMA {schema} TO {role};
    REVOKE INSERT, UPDATE, DELETE ON django_migrations FROM {role};
"""


def can_prepare_database() -> bool:
    return "admin" in settings.DATABASES


def prepare_database() -> None:
    """Create what is missing, migrate and grant. Safe to repeat, and to run from several machines at once."""
    if not can_prepare_database():
        raise StartupError(f"Preparing the database needs a second role. {RUN_SETUP}")
    role = settings.DATABASES["default"]["USER"]
    try:
        with _connect_as_admin() as admin, _hold_prepare_lock():
            _check_admin_role(admin)
            _create_app_role(admin)
            _install_pgvector(admin)
            # Grants come last, so a missing one also reveals a run that was cut short after its last migration.
            ungranted = admin.execute(f"{TABLES} AND NOT has_table_privilege(%s, oid, 'SELECT')", [role]).rowcount
            if ungranted or count_pending_migrations("admin"):
                call_command("migrate", database="admin", interactive=False, verbosity=0, skip_checks=True)
            _grant_row_access(admin, role)
            _connect_as_app()
            install_schedules()
    except (psycopg.Error, db.Error) as error:
        advice = (
            "Check the free disk space, and try again"
            if uses_embedded_database()
            else "Check that SHIRUBE_ADMIN_DATABASE_URL names a role that may create roles and tables in it"
        )
        raise StartupError(f"Cannot prepare the database ({first_line(error)}). {advice}.") from error
    finally:
        connections["admin"].close()


def check_database() -> None:
    """Refuse a role that row-level security does not bind, a schema that is behind, and the wrong data key."""
    _connect_as_app()
    role, bypasses, owns, ungranted = inspect_app_role()
    if bypasses or owns:
        reason = "bypasses row-level security" if bypasses else "owns tables, so it can turn off row-level security"
        raise StartupError(f'The role "{role}" in DATABASE_URL {reason}. {USE_PLAIN_ROLE}')
    if ungranted or count_pending_migrations("default"):
        raise StartupError(f"The database is not prepared for this version of Shirube. {RUN_SETUP}")
    check_data_key()


def inspect_app_role() -> tuple[str, bool, bool, bool]:
    """Its name, and whether it bypasses row-level security, owns a table, or may not read one."""
    with connections["default"].cursor() as cursor:
        # Membership counts: a member of a role can become it.
        cursor.execute(
            f"""
            SELECT current_user,
                EXISTS (SELECT FROM pg_roles WHERE (rolsuper OR rolbypassrls) AND pg_has_role(oid, 'MEMBER')),
                EXISTS ({TABLES} AND pg_has_role(relowner, 'MEMBER')),
                EXISTS ({TABLES} AND NOT has_table_privilege(oid, 'SELECT'))
            """
        )
        return cursor.fetchone()


def _connect_as_app() -> None:
    try:
        connections["default"].ensure_connection()
    except db.OperationalError as error:
        raise _unreachable("default", error) from error


def _unreachable(alias: str, error: Exception) -> StartupError:
    if uses_embedded_database():
        return StartupError(f"Cannot connect to the embedded database ({first_line(error)}). Start Shirube again.")
    advice = f"Check that PostgreSQL is running and that {URL_VARIABLES[alias]} is right"
    if alias == "default":
        advice += "; `shirube setup` creates a missing database or role"
    return StartupError(f"Cannot connect to the database ({first_line(error)}). {advice}.")


@contextmanager
def _connect_as_admin() -> Iterator[psycopg.Connection]:
    parameters: dict[str, Any] = connections["admin"].get_connection_params() | {"autocommit": True}
    try:
        admin = psycopg.connect(**parameters)
    except psycopg.errors.ConnectionTimeout as error:
        raise _unreachable("admin", error) from error
    except psycopg.OperationalError as error:
        # A failed connection carries no error code, so only the server's catalogue can say if the database is missing.
        elsewhere: dict[str, Any] = parameters | {"dbname": "postgres"}
        try:
            maintenance = psycopg.connect(**elsewhere)
        except psycopg.OperationalError:
            raise _unreachable("admin", error) from error
        with maintenance:
            _create_database(maintenance, parameters["dbname"])
        admin = psycopg.connect(**parameters)
    with admin:
        yield admin


@contextmanager
def _hold_prepare_lock() -> Iterator[None]:
    """In a transaction of its own. A session's lock would stay behind in a pooler's connection."""
    with _connect_as_admin() as holder, holder.transaction():
        holder.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        holder.execute("SELECT pg_advisory_xact_lock(%s)", [PREPARE_LOCK])
        yield


def _create_database(maintenance: psycopg.Connection, name: str) -> None:
    if maintenance.execute("SELECT FROM pg_database WHERE datname = %s", [name]).rowcount:
        return
    with suppress(psycopg.errors.DuplicateDatabase, psycopg.errors.UniqueViolation):  # Another machine was first.
        maintenance.execute(sql.SQL("CREATE DATABASE {} TEMPLATE template0 ENCODING UTF8").format(sql.Identifier(name)))


def _check_admin_role(admin: psycopg.Connection) -> None:
    # Row-level security is forced, so it binds the tables' owner too, and a migration would not see every row.
    if not admin.execute("SELECT FROM pg_roles WHERE rolname = current_user AND (rolsuper OR rolbypassrls)").rowcount:
        raise StartupError(
            "The role in SHIRUBE_ADMIN_DATABASE_URL must see every tenant's rows to migrate them. "
            f'Have a superuser run: ALTER ROLE "{admin.info.user}" BYPASSRLS'
        )


def _create_app_role(admin: psycopg.Connection) -> None:
    app = settings.DATABASES["default"]
    role, password = app["USER"], app["PASSWORD"]
    if role == admin.info.user:
        raise StartupError(
            f'DATABASE_URL and SHIRUBE_ADMIN_DATABASE_URL both use the role "{role}". '
            "Name a new role and password in DATABASE_URL, and Shirube will create it."
        )
    if admin.execute("SELECT FROM pg_roles WHERE rolname = %s", [role]).rowcount:
        return
    # Hashed here, so that the password cannot reach the server's log.
    hashed = admin.pgconn.encrypt_password(password.encode(), role.encode()).decode() if password else None
    admin.execute(sql.SQL("CREATE ROLE {} LOGIN PASSWORD {}").format(sql.Identifier(role), hashed))
    for name, value in ROLE_SETTINGS.items():
        admin.execute(sql.SQL("ALTER ROLE {} SET {} = {}").format(sql.Identifier(role), sql.Identifier(name), value))


def _install_pgvector(admin: psycopg.Connection) -> None:
    try:
        admin.execute("CREATE EXTENSION IF NOT EXISTS vector")
        # A build for a newer processor loads without complaint, and dies only when it computes a distance.
        with admin.transaction(force_rollback=True):
            admin.execute("CREATE TEMPORARY TABLE probe AS SELECT array_fill(1, ARRAY[384])::halfvec AS embedding")
            admin.execute("SELECT embedding <=> embedding, embedding::vector <=> embedding::vector FROM probe")
    except psycopg.Error as error:
        advice = (
            "Set DATABASE_URL to a PostgreSQL with pgvector that was built for this machine"
            if uses_embedded_database()
            else "Install pgvector 0.8 or later on the server, and have a superuser run `CREATE EXTENSION vector`"
        )
        raise StartupError(f"pgvector does not work in this database ({first_line(error)}). {advice}.") from error


def count_pending_migrations(alias: str) -> int:
    executor = MigrationExecutor(connections[alias])
    return len(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def _grant_row_access(admin: psycopg.Connection, role: str) -> None:
    [(schema,)] = admin.execute("SELECT current_schema()")
    names = {"database": admin.info.dbname, "schema": schema, "role": role}
    with admin.transaction():
        admin.execute(sql.SQL(GRANTS).format(**{key: sql.Identifier(name) for key, name in names.items()}))
