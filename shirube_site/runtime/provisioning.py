"""Making what must exist before Shirube's tables can: the database, pgvector and the app's role.

Either all of it is made, or nothing is and one error names all that is missing.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from django.db import connections
from psycopg import sql

from shirube_site.runtime import requirements
from shirube_site.runtime.access import guard_tables
from shirube_site.runtime.app_role import (
    create_app_role,
    name_app_role,
    role_exists,
    set_search_path,
    wants_plain_password,
)
from shirube_site.runtime.environment import uses_embedded_database
from shirube_site.runtime.errors import StartupError, first_line

PREPARE_LOCK = int.from_bytes(b"shirube")

URL_VARIABLES = {"default": "DATABASE_URL", "admin": "SHIRUBE_ADMIN_DATABASE_URL"}
# Where Supabase keeps extensions, out of reach of its API.
EXTENSION_SCHEMA = "extensions"


def connect_as_admin(**overrides: Any) -> psycopg.Connection:
    parameters: dict[str, Any] = connections["admin"].get_connection_params() | {"autocommit": True} | overrides
    return psycopg.connect(**parameters)


def unreachable(alias: str, error: Exception) -> StartupError:
    if uses_embedded_database():
        return StartupError(f"Cannot connect to the embedded database ({first_line(error)}). Start Shirube again.")
    advice = f"Check that PostgreSQL is running and that {URL_VARIABLES[alias]} is right"
    if alias == "default":
        advice += "; `shirube setup` creates a missing database or role"
    return StartupError(f"Cannot connect to the database ({first_line(error)}). {advice}.")


def provision() -> None:
    """Safe to repeat, and to run from several machines at once."""
    with _open_or_create_database() as admin:
        try:
            _provision(admin, hashed=True)
        except psycopg.Error as error:
            if not wants_plain_password(error):
                raise
            _provision(admin, hashed=False)


def _provision(admin: psycopg.Connection, *, hashed: bool) -> None:
    with admin.transaction():
        admin.execute("SELECT pg_advisory_xact_lock(%s)", [PREPARE_LOCK])
        role = name_app_role(admin)
        requirements.refuse_if_any(
            [
                *requirements.list_server_needs(admin),
                *(list(requirements.list_pgvector_needs(admin)) or _install_pgvector(admin)),
                *requirements.list_role_needs(admin, role),
                *requirements.list_schema_needs(admin, role),
                *requirements.list_table_needs(admin),
            ]
        )
        schemas = requirements.list_schemas(admin)
        requirements.try_pgvector(admin, schemas[-1])
        if not role_exists(admin, role):
            create_app_role(admin, role, hashed=hashed)
            set_search_path(admin, role, schemas)
        [(database,)] = admin.execute("SELECT current_database()")
        admin.execute(
            sql.SQL("GRANT CONNECT ON DATABASE {0} TO {2}; GRANT USAGE ON SCHEMA {1} TO {2}").format(
                sql.Identifier(database), sql.SQL(", ").join(map(sql.Identifier, schemas)), sql.Identifier(role)
            )
        )
        guard_tables(admin)


def _install_pgvector(admin: psycopg.Connection) -> list[str]:
    """Returns what stood in the way. Hosts have rules of their own for who may, so only trying can tell."""
    if requirements.locate_pgvector(admin):
        return []
    [(is_kept_apart,)] = admin.execute("SELECT %s = ANY(current_schemas(false))", [EXTENSION_SCHEMA])
    statement = f"CREATE EXTENSION vector SCHEMA {EXTENSION_SCHEMA}" if is_kept_apart else "CREATE EXTENSION vector"
    try:
        with admin.transaction():
            admin.execute(statement)
    except psycopg.Error as error:
        return [
            f"pgvector cannot be added ({first_line(error)}). Allow it in your host's console, or have a superuser "
            f'run `{statement}` in the database "{admin.info.dbname}". If that is missing, create it first, '
            "with the role in SHIRUBE_ADMIN_DATABASE_URL as its owner."
        ]
    return []


@contextmanager
def _open_or_create_database() -> Iterator[psycopg.Connection]:
    """One that is created here goes again if the block refuses it."""
    try:
        admin = connect_as_admin()
    except psycopg.errors.ConnectionTimeout as error:
        raise unreachable("admin", error) from error
    except psycopg.OperationalError as error:
        # A failed connection carries no error code, so only the server's catalogue can say if the database is missing.
        try:
            maintenance = connect_as_admin(dbname="postgres")
        except psycopg.OperationalError:
            raise unreachable("admin", error) from error
    else:
        with admin:
            yield admin
        return
    name = connections["admin"].settings_dict["NAME"]
    with maintenance:
        is_new = _create_database(maintenance, name)
        try:
            with connect_as_admin() as admin:
                yield admin
        except StartupError:
            if is_new:
                with suppress(psycopg.errors.ObjectInUse):
                    maintenance.execute(sql.SQL("DROP DATABASE {}").format(sql.Identifier(name)))
            raise


def _create_database(maintenance: psycopg.Connection, name: str) -> bool:
    if maintenance.execute("SELECT FROM pg_database WHERE datname = %s", [name]).rowcount:
        return False
    try:
        maintenance.execute(sql.SQL("CREATE DATABASE {} TEMPLATE template0 ENCODING UTF8").format(sql.Identifier(name)))
    except (psycopg.errors.DuplicateDatabase, psycopg.errors.UniqueViolation):  # Another machine was first.
        return False
    except psycopg.errors.InsufficientPrivilege:
        requirements.refuse_if_any(
            [
                f'There is no database "{name}". Create it, or give the role in SHIRUBE_ADMIN_DATABASE_URL CREATEDB.',
                *requirements.list_server_needs(maintenance),
                *requirements.list_pgvector_needs(maintenance),
                *requirements.list_role_needs(maintenance, name_app_role(maintenance)),
            ]
        )
    return True
