"""How a scheduled task says when it next has work in a tenant: see `memory.jobs.agenda`."""

from datetime import UTC, datetime, timedelta
from typing import Any

from django.db.models import QuerySet

# Any that has passed means at once. An empty list means never, unless the tenant's data changes.
Times = list[datetime]
AT_ONCE = datetime.fromtimestamp(0, UTC)


def earliest(rows: QuerySet[Any], column: str, *, plus: timedelta = timedelta()) -> Times:
    first = rows.filter(**{f"{column}__isnull": False}).order_by(column).values_list(column, flat=True)[:1]
    return [time + plus for time in first]


def at_once_if(rows: QuerySet[Any]) -> Times:
    return [AT_ONCE] if rows.exists() else []
