"""Queries whose usual form is too slow for a whole graph at once, which is what an import derives."""

import json
from collections.abc import Collection, Sequence

from django.db import connection
from django.db.models import Q

from graphapp.models import Edge, Node

ROWS_PER_QUERY = 2000
# PostgreSQL compares each key of a row with each of these. Past this many, reading every row is quicker.
MOST_KEYS = 2000


def update_rows(rows: Sequence[Node] | Sequence[Edge], columns: Sequence[str]) -> None:
    """As `bulk_update`, which builds a CASE with a branch for each value, and so takes most of an import's time."""
    changes = ", ".join(f'"{column}" = new."{column}"' for column in columns)
    for start in range(0, len(rows), ROWS_PER_QUERY):
        table, part = rows[0]._meta.db_table, rows[start : start + ROWS_PER_QUERY]
        values = [{column: getattr(row, column) for column in ("id", *columns)} for row in part]
        with connection.cursor() as cursor:
            cursor.execute(
                f"UPDATE {table} SET {changes} FROM json_populate_recordset(NULL::{table}, %s) new "
                f"WHERE {table}.id = new.id",
                [json.dumps(values, default=str)],
            )


def may_overlap(column: str, keys: Collection[str]) -> Q:
    """The rows that have one of these keys, and perhaps others."""
    return Q(**{f"{column}__overlap": list(keys)}) if len(keys) <= MOST_KEYS else Q(id__isnull=False)
