"""Reading a whole table of a tenant's in little memory."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet


def stream(rows: QuerySet[Any], *columns: str, size: int = 1000) -> Iterator[tuple[Any, ...]]:
    """Each row's id and columns, a page at a time. Paging by the filter could scan the table for every page."""
    ids = sorted(rows.values_list("id", flat=True))
    for start in range(0, len(ids), size):
        yield from (
            rows.model.objects.filter(id__in=ids[start : start + size]).order_by("id").values_list("id", *columns)
        )
