"""Reading a whole table of a tenant's in little memory."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet


def stream(rows: QuerySet[Any], *columns: str, size: int = 1000) -> Iterator[tuple[Any, ...]]:
    """Each row's id and columns. In pages, since a server's cursor does not pass through every pooler."""
    later = ordered = rows.order_by("id").values_list("id", *columns)
    while True:
        page = list(later[:size])
        yield from page
        if len(page) < size:
            return
        later = ordered.filter(id__gt=page[-1][0])
