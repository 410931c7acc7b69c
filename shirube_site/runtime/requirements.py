"""What Shirube needs of a server and of its two roles. A need is a sentence: what is missing, and how to add it."""

from collections.abc import Iterator

import psycopg
from psycopg import sql

from shirube_site.runtime.app_role import find_way_past_row_security, role_exists
from shirube_site.runtime.catalogue import MARK, abridge, list_own, list_own_tables_where
from shirube_site.runtime.environment import uses_embedded_database
from shirube_site.runtime.errors import StartupError, first_line

# Foreign keys use ON DELETE SET NULL with a list of columns.
OLDEST_POSTGRES = 15
OLDEST_PGVECTOR = (0, 8)
NAME_NEW_ROLE = "Name a new role and password in DATABASE_URL, and Shirube will create it."

# A build for a newer processor loads without complaint, and dies only when it computes a distance.
DISTANCES = """
    SELECT half OPERATOR({schema}.<=>) half, half::{schema}.vector OPERATOR({schema}.<=>) half::{schema}.vector
    FROM (SELECT array_fill(n, ARRAY[384])::{schema}.halfvec FROM generate_series(1, 2) n) AS probe (half)
"""


def major_version(connection: psycopg.Connection) -> int:
    return connection.info.server_version // 10_000


def list_server_needs(connection: psycopg.Connection) -> Iterator[str]:
    if (version := major_version(connection)) < OLDEST_POSTGRES:
        yield f"The server runs PostgreSQL {version}, and Shirube needs {OLDEST_POSTGRES} or later. Upgrade it."


def locate_pgvector(connection: psycopg.Connection) -> tuple[str, str] | None:
    """Its version and its schema, if this database has it."""
    return connection.execute(
        "SELECT extversion, nspname FROM pg_extension JOIN pg_namespace ON pg_namespace.oid = extnamespace "
        "WHERE extname = 'vector'"
    ).fetchone()


def sees_pgvector(connection: psycopg.Connection) -> bool:
    return bool(connection.execute("SELECT WHERE to_regtype('halfvec') IS NOT NULL").rowcount)


def list_schemas(connection: psycopg.Connection) -> list[str]:
    """The search path that Shirube needs: the schema of its tables, and then that of pgvector."""
    [(schema,)] = connection.execute("SELECT current_schema()")
    pgvector = locate_pgvector(connection)
    return list(dict.fromkeys(name for name in (schema, pgvector and pgvector[1]) if name))


def list_pgvector_needs(connection: psycopg.Connection) -> Iterator[str]:
    """Of the version in this database or, if there is none, of the one that the server would install."""
    offered = connection.execute("SELECT default_version FROM pg_available_extensions WHERE name = 'vector'").fetchone()
    installed = locate_pgvector(connection)
    install = f"Install pgvector {'.'.join(map(str, OLDEST_PGVECTOR))} or later on the server"
    if installed and _is_too_old(installed[0]):
        advice = "Have" if offered and not _is_too_old(offered[0]) else f"{install}, and have"
        yield f"pgvector {installed[0]} is too old. {advice} its owner run `ALTER EXTENSION vector UPDATE`."
    elif not installed and not offered:
        yield f"The server has no pgvector. {install}."
    elif not installed and offered and _is_too_old(offered[0]):
        yield f"The server's pgvector {offered[0]} is too old. {install}."


def _is_too_old(version: str) -> bool:
    return tuple(int(part) for part in version.split(".")[:2]) < OLDEST_PGVECTOR


def try_pgvector(connection: psycopg.Connection, schema: str) -> None:
    try:
        connection.execute(sql.SQL(DISTANCES).format(schema=sql.Identifier(schema)))
    except psycopg.Error as error:
        advice = "Set DATABASE_URL to a PostgreSQL with" if uses_embedded_database() else "Give the server a"
        raise StartupError(
            f"pgvector does not work in this database ({first_line(error)}). "
            f"{advice} pgvector that was built for its machine."
        ) from error


def list_role_needs(admin: psycopg.Connection, role: str) -> Iterator[str]:
    [(administrator, creates_roles)] = admin.execute(
        "SELECT rolname, rolsuper OR rolcreaterole FROM pg_roles WHERE rolname = current_user"
    )
    if role == administrator:
        yield f'DATABASE_URL and SHIRUBE_ADMIN_DATABASE_URL both use the role "{role}". {NAME_NEW_ROLE}'
    elif not role_exists(admin, role):
        if not creates_roles:
            yield f'"{administrator}" may not create the role "{role}". Create that role, or give this one CREATEROLE.'
    elif way := find_way_past_row_security(admin, role, owner=administrator):
        yield f'The role "{role}" in DATABASE_URL {way}. {NAME_NEW_ROLE}'


def list_schema_needs(admin: psycopg.Connection, role: str) -> Iterator[str]:
    [(administrator, database, schema, may_create)] = admin.execute(
        "SELECT current_user, current_database(), current_schema(), has_schema_privilege(current_schema(), 'CREATE')"
    )
    if not may_create:
        yield _ask_owner(
            f'"{administrator}" may not create tables', "CREATE", "SCHEMA", schema or "public", administrator
        )
    wanted = [("CONNECT", "DATABASE", database), *(("USAGE", "SCHEMA", name) for name in list_schemas(admin))]
    for privilege, kind, name in wanted:
        has = f"has_{kind}_privilege"
        [(admin_has, app_gets)] = admin.execute(
            f"SELECT {has}(%(name)s, '{privilege}'), "
            f"{has}(%(name)s, '{privilege} WITH GRANT OPTION') OR {has}(%(role)s, %(name)s, '{privilege}')",
            {"name": name, "role": role if role_exists(admin, role) else "public"},
        )
        if not (admin_has and app_gets):
            problem = f'Both roles need the {kind.lower()} "{name}"'
            yield _ask_owner(problem, privilege, kind, name, administrator, " WITH GRANT OPTION")


def _ask_owner(problem: str, privilege: str, kind: str, name: str, role: str, option: str = "") -> str:
    grant = f'GRANT {privilege} ON {kind} "{name}" TO "{role}"{option}'
    return f"{problem}. Have the {kind.lower()}'s owner run `{grant}`."


def list_table_needs(admin: psycopg.Connection) -> Iterator[str]:
    unmarked = list_own_tables_where(admin, "obj_description(oid, 'pg_class') IS DISTINCT FROM %s", MARK)
    if unmarked and "memory_installation" not in list_own(admin, "TABLE"):
        yield f"Another application has tables with names that Shirube needs ({abridge(unmarked)}). Use a new database."
    elif foreign := list_own_tables_where(admin, "NOT pg_has_role(relowner, 'USAGE')"):
        yield (
            f"The role in SHIRUBE_ADMIN_DATABASE_URL does not own {abridge(foreign)}, so it cannot migrate them, with "
            "or without BYPASSRLS. Name their owner there, or make this role a member of it."
        )


def refuse_if_any(needs: list[str]) -> None:
    if needs:
        numbered = needs if len(needs) == 1 else [f"({number}) {need}" for number, need in enumerate(needs, 1)]
        raise StartupError(f"{' '.join(numbered)} Nothing was changed.")
