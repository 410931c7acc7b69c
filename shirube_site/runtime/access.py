"""Who may reach Shirube's tables: the app's role one tenant at a time, the administrator's all rows, a public API none.

Forcing row-level security matters only to a table's owner, and the app's role is never one. So where the
administrator's role cannot have BYPASSRLS, it is left unforced: the owner then sees every row, just as BYPASSRLS would
let it. Should it be forced all the same, the owner's queries and pg_dump fail. They do not return fewer rows.
"""

import re
from collections.abc import Callable
from typing import Any

import psycopg
from django.apps import apps
from psycopg import sql

from memory.tenancy.constraints import RowSecurity
from shirube_site.runtime.catalogue import MARK, list_own, list_own_tables_where, with_own_objects

# Supabase serves these over HTTP, and by default grants them whatever is created in the schema `public`.
API_ROLES = ["anon", "authenticated", "service_role"]

APP_PRIVILEGES = {"TABLE": "SELECT, INSERT, UPDATE, DELETE", "SEQUENCE": "USAGE", "FUNCTION": "EXECUTE"}
NEEDS_GUARDING = re.compile(r"\bCREATE [A-Z ]*(TABLE|SEQUENCE|FUNCTION)\b|\bROW LEVEL SECURITY\b", re.IGNORECASE)

EXPOSED = """
    SELECT rolname, kind, name FROM own_objects AS own, pg_roles WHERE rolname = ANY(%s) AND CASE kind
        WHEN 'TABLE' THEN has_table_privilege(rolname, own.oid, 'DELETE, TRUNCATE, TRIGGER')
            OR has_any_column_privilege(rolname, own.oid, 'SELECT, INSERT, UPDATE, REFERENCES')
        WHEN 'SEQUENCE' THEN has_sequence_privilege(rolname, own.oid, 'USAGE, SELECT, UPDATE')
        ELSE has_function_privilege(rolname, own.oid, 'EXECUTE') END
    ORDER BY kind DESC, name, rolname
"""


def guard_tables(admin: psycopg.Connection) -> None:
    """Call it in the transaction that creates something, and no other session sees that unguarded."""
    for table in list_own_tables_where(admin, "obj_description(oid, 'pg_class') IS NULL"):
        admin.execute(f"COMMENT ON TABLE {table} IS '{MARK}'")
    [(bypasses,)] = admin.execute("SELECT rolsuper OR rolbypassrls FROM pg_roles WHERE rolname = current_user")
    for table in list_own_tables_where(
        admin, "relname = ANY(%s) AND relforcerowsecurity <> %s", _list_isolated(), bypasses
    ):
        admin.execute(f"ALTER TABLE {table} {'' if bypasses else 'NO'} FORCE ROW LEVEL SECURITY")
    for table in list_shut_tables(admin):
        admin.execute(f"ALTER TABLE {table} DISABLE ROW LEVEL SECURITY")
    for role, kind, name in list_exposed(admin):
        admin.execute(f"REVOKE ALL ON {kind} {name} FROM PUBLIC, {role} CASCADE")


def guard_after(execute: Callable[..., Any], statement: str, parameters: Any, many: bool, context: Any) -> Any:
    """For Django's `execute_wrapper`, while it migrates."""
    result = execute(statement, parameters, many, context)
    if NEEDS_GUARDING.search(statement):
        guard_tables(context["connection"].connection)
    return result


def grant_row_access(admin: psycopg.Connection, role: str) -> None:
    grantee = sql.Identifier(role).as_string(admin)
    with admin.transaction():
        for kind, privileges in APP_PRIVILEGES.items():
            admin.execute(f"GRANT {privileges} ON {kind} {', '.join(list_own(admin, kind))} TO {grantee}")
        admin.execute(f"REVOKE INSERT, UPDATE, DELETE ON django_migrations FROM {grantee}")


def list_exposed(connection: psycopg.Connection) -> list[tuple[str, str, str]]:
    """Each role of a public API with the kind and name of each object that it may use."""
    return connection.execute(with_own_objects() + EXPOSED, [API_ROLES]).fetchall()


def list_shut_tables(connection: psycopg.Connection) -> list[str]:
    """A host can turn on row-level security for every table. One that has no policy then looks empty to the app."""
    shared = sorted(
        {model._meta.db_table for model in apps.get_models(include_auto_created=True)} - {*_list_isolated()}
    )
    no_policy = "relrowsecurity AND oid NOT IN (SELECT polrelid FROM pg_policy)"
    return list_own_tables_where(connection, f"relname = ANY(%s) AND {no_policy}", [*shared, "django_migrations"])


def find_blind_spot(admin: psycopg.Connection) -> str | None:
    """Why the administrator's role cannot read every row, if it cannot."""
    if hidden := list_own_tables_where(admin, "row_security_active(oid) OR NOT has_table_privilege(oid, 'SELECT')"):
        return f"The role in SHIRUBE_ADMIN_DATABASE_URL cannot read every row of {hidden[0]}. Run `shirube setup`."
    return None


def _list_isolated() -> list[str]:
    return [
        model._meta.db_table
        for model in apps.get_models()
        if any(isinstance(constraint, RowSecurity) for constraint in model._meta.constraints)
    ]
