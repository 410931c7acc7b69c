"""Plain, prepared SQL, for /context, /search and POST /messages alone. Everything else uses the ORM.

Django takes about a millisecond to compile a query, and PostgreSQL half as long to plan it: together, more than running
it and most of a request. These routes' queries are written out instead, and prepared once on each connection unless
SHIRUBE_PREPARED_STATEMENTS is off. pyproject.toml lists the modules that may import this one.

Row-level security binds them like any query. They have no manager to add the tenant, so one on a table that is read
before the tenant is known must name it.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from types import NoneType
from typing import Any, Generic, TypeVar
from uuid import UUID

import psycopg
from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model
from django.db.models.base import ModelState
from psycopg.types.json import set_json_loads
from pydantic_core import from_json

M = TypeVar("M", bound=Model)

# A context reads some two hundred small JSON values, and the standard library's parser is slow to start on each.
set_json_loads(from_json)
# Most of a row's values are of these types, which no field would change.
_AS_THEY_ARE = (UUID, int, bool, NoneType)


def _open_cursor() -> Any:
    """Not Django's own, which writes the parameters into the SQL, so that no statement of its is ever prepared."""
    connection = connections[DEFAULT_DB_ALIAS]
    connection.close_if_health_check_failed()
    connection.ensure_connection()
    raw = connection.connection
    raw.prepare_threshold = 0 if settings.SHIRUBE_PREPARED_STATEMENTS else None
    with connection.wrap_database_errors:
        cursor: Any = psycopg.Cursor(raw)
    cursor.format = psycopg.pq.Format.BINARY
    # Wrapped as Django wraps its own, which gives Django's exceptions and its log of queries.
    return connection.make_debug_cursor(cursor) if connection.queries_logged else connection.make_cursor(cursor)


@contextmanager
def sending_ahead() -> Iterator[None]:
    """In a transaction: send statements without waiting for each, so that PostgreSQL works while the next is built.

    A statement's error may be raised by a later one, or at the end. Rows can be fetched as usual, but no count of
    changed rows is known, so keep the ORM's `save`, `update` and `delete` out of it.
    """
    connection = connections[DEFAULT_DB_ALIAS]
    with connection.wrap_database_errors, connection.connection.pipeline():
        yield


def fetch(sql: str, **parameters: Any) -> list[tuple[Any, ...]]:
    """`sql` is one of a fixed set of statements: values go in `parameters`."""
    cursor = _open_cursor()
    cursor.execute(sql, parameters)
    return cursor.cursor.fetchall()


def write_array(values: Iterable[float | UUID]) -> str:
    """As a parameter. psycopg takes ten times as long over a list."""
    return "{" + ",".join([value.hex if isinstance(value, UUID) else str(value) for value in values]) + "}"


class Columns(Generic[M]):
    """A model's columns in a SELECT list, and the instance that their values make. Those not named are deferred."""

    def __init__(self, model: type[M], alias: str, *only: str) -> None:
        self._model = model
        self._names = [field.attname for field in model._meta.concrete_fields if not only or field.name in only]
        self._sql = ", ".join(f'{alias}."{name}"' for name in self._names)

    def __str__(self) -> str:
        return self._sql

    def __len__(self) -> int:
        return len(self._names)

    def build(self, row: Sequence[Any], start: int = 0, **related: Model) -> M:
        """Like `Model.from_db`, without the signals and descriptors that make that ten times slower."""
        instance = self._model.__new__(self._model)
        vars(instance).update(zip(self._names, row[start:], strict=False))
        instance._state = ModelState()
        _mark_stored(instance)
        instance._state.fields_cache = related
        return instance


def _mark_stored(instance: Model) -> None:
    instance._state.adding, instance._state.db = False, DEFAULT_DB_ALIAS


@cache
def _write_insert(model: type[Model]) -> tuple[str, list[Any]]:
    fields = [field for field in model._meta.concrete_fields if not field.has_db_default()]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    return f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})", fields


def insert_rows(rows: Sequence[Model]) -> None:
    """Like `bulk_create`. A column that has a default in the database always gets that."""
    if not rows:
        return
    sql, fields = _write_insert(type(rows[0]))
    values = [_read_values(row, fields, adding=True) for row in rows]
    if len(values) > 1:
        _open_cursor().executemany(sql, values)
    else:
        _open_cursor().execute(sql, values[0])
    for row in rows:
        _mark_stored(row)


def update_row(row: Model, names: Sequence[str]) -> None:
    """Like `save(update_fields=names)`."""
    fields: list[Any] = [row._meta.get_field(name) for name in names]
    assignments = ", ".join(f'"{field.column}" = %s' for field in fields)
    sql = f"UPDATE {row._meta.db_table} SET {assignments} WHERE id = %s"
    _open_cursor().execute(sql, [*_read_values(row, fields, adding=False), row.pk])


def _read_values(row: Model, fields: Sequence[Any], *, adding: bool) -> list[Any]:
    """Through the fields, because that is where a column refuses text that was not scrubbed."""
    database = connections[DEFAULT_DB_ALIAS]
    values = ((field, field.pre_save(row, adding)) for field in fields)
    return [
        value if type(value) in _AS_THEY_ARE else field.get_db_prep_save(value, database) for field, value in values
    ]
