"""Which of a database's objects are Shirube's. Other applications may share the database, and even the schema."""

from functools import cache

import psycopg
from django.apps import apps
from django.db import connections
from django.db.migrations import CreateModel
from django.db.migrations.loader import MigrationLoader
from psycopg import sql

SCHEMA = "to_regnamespace(quote_ident(current_schema()))"
# The comment on each table. By it, a version knows the tables that a later one made.
MARK = "Shirube"
FUNCTION_PREFIX = "shirube_"


def open_connection(alias: str) -> psycopg.Connection:
    """The driver's connection inside one of Django's."""
    connections[alias].ensure_connection()
    return connections[alias].connection


@cache
def list_table_names() -> frozenset[str]:
    """Those of this version and of every earlier one."""
    created = {
        operation.options.get("db_table", f"{app}_{operation.name.lower()}")
        for (app, _), migration in MigrationLoader(None).disk_migrations.items()
        for operation in migration.operations
        if isinstance(operation, CreateModel) and not operation.options.get("proxy")
    }
    present = {model._meta.db_table for model in apps.get_models(include_auto_created=True)}
    return frozenset({"django_migrations", *created, *present})


@cache
def with_own_objects() -> str:
    """Begins a query that can read `own_tables`, which are rows of `pg_class`, and `own_objects`."""
    return f"""
        WITH own_tables AS (
            SELECT * FROM pg_class WHERE relkind IN ('r', 'p') AND relnamespace = {SCHEMA} AND (
                relname = ANY({sql.quote(sorted(list_table_names()))}) OR obj_description(oid, 'pg_class') = '{MARK}'
            )
        ), own_objects (kind, oid, name) AS (
            SELECT 'TABLE', oid, oid::regclass::text FROM own_tables
            UNION ALL SELECT 'SEQUENCE', oid, oid::regclass::text FROM pg_class JOIN pg_depend ON objid = oid
                WHERE relkind = 'S' AND classid = 'pg_class'::regclass AND refobjid IN (SELECT oid FROM own_tables)
            UNION ALL SELECT 'FUNCTION', oid, oid::regprocedure::text FROM pg_proc
                WHERE pronamespace = {SCHEMA} AND starts_with(proname, '{FUNCTION_PREFIX}')
        )
    """


def list_own(connection: psycopg.Connection, kind: str) -> list[str]:
    """The names, quoted for SQL, of Shirube's objects of one kind: TABLE, SEQUENCE or FUNCTION."""
    query = f"{with_own_objects()} SELECT name FROM own_objects WHERE kind = %s ORDER BY name"
    return [name for (name,) in connection.execute(query, [kind])]


def list_own_tables_where(connection: psycopg.Connection, condition: str, *parameters: object) -> list[str]:
    query = f"{with_own_objects()} SELECT oid::regclass::text FROM own_tables WHERE {condition} ORDER BY relname"
    return [name for (name,) in connection.execute(query, parameters)]


def list_other_relations(connection: psycopg.Connection) -> list[str]:
    """The quoted names of other applications' tables, views and sequences in Shirube's schema."""
    query = f"""
        {with_own_objects()} SELECT quote_ident(relname) FROM pg_class
        WHERE relkind IN ('r', 'p', 'f', 'v', 'm', 'S') AND relnamespace = {SCHEMA}
            AND oid NOT IN (SELECT oid FROM own_objects WHERE kind <> 'FUNCTION')
    """
    return [name for (name,) in connection.execute(query)]


def abridge(names: list[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
