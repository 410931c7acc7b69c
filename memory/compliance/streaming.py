"""Reading a whole table of a tenant's in little memory."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar
from uuid import UUID, uuid4

from django.db import connection, transaction
from django.db.models import Model, QuerySet, prefetch_related_objects

from memory.tenancy.scope import tenant_scope

M = TypeVar("M", bound=Model)

PAGE_ROWS = 500


def stream(rows: QuerySet[Any], *columns: str, size: int = 1000) -> Iterator[tuple[Any, ...]]:
    """Each row's id and columns, a page at a time. Paging by the filter could scan the table for every page."""
    ids = sorted(rows.values_list("id", flat=True))
    for start in range(0, len(ids), size):
        yield from (
            rows.model.objects.filter(id__in=ids[start : start + size]).order_by("id").values_list("id", *columns)
        )


@contextmanager
def snapshot_scope(tenant_id: UUID) -> Iterator[None]:
    """A tenant's scope that sees one moment throughout. It takes no lock, so however long it lasts, no write waits."""
    with transaction.atomic(durable=True):
        with connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        with tenant_scope(tenant_id):
            yield


def read_pages(rows: QuerySet[M], *related: str) -> Iterator[list[M]]:
    """In their order, which is worked out once. No page is empty. Read them within one scope."""
    for page in read_raw_pages(rows.model, *rows.query.sql_with_params()):
        prefetch_related_objects(page, *related)
        yield page


def read_raw_pages(model: type[M], sql: str, parameters: Sequence[Any]) -> Iterator[list[M]]:
    """The cursor ends with the transaction, so it works behind a pooler, for which Django's own are turned off."""
    name = f"pages_{uuid4().hex}"
    with connection.cursor() as cursor:
        cursor.execute(f"DECLARE {name} NO SCROLL CURSOR FOR {sql}", parameters)
    while page := list(model._base_manager.raw(f"FETCH {PAGE_ROWS} FROM {name}")):
        yield page
        if len(page) < PAGE_ROWS:
            return
