"""Figures for the dashboard's charts. Each takes a fixed number of queries, and runs inside a tenant scope."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import accumulate
from typing import Any

from django.db.models import Aggregate, Count, QuerySet
from django.db.models.functions import TruncDate
from django.utils import timezone

DAYS = 30


@dataclass(frozen=True)
class Chart:
    title: str
    headline: int
    caption: str
    values: dict[date, int]

    @property
    def bars(self) -> list[tuple[date, int, int]]:
        """Each day, its value, and its height in percent."""
        top = max(self.values.values()) or 1
        return [(day, value, round(100 * value / top)) for day, value in self.values.items()]


def count_by_day(rows: QuerySet[Any], column: str, measure: Aggregate | None = None) -> dict[date, int]:
    days = [timezone.now().date() - timedelta(days=back) for back in reversed(range(DAYS))]
    recent = rows.filter(**{f"{column}__gte": datetime.combine(days[0], time.min, UTC)})
    counts = dict(recent.values_list(TruncDate(column)).annotate(count=measure or Count("id")).order_by())
    return {day: counts.get(day, 0) for day in days}


def chart_total(title: str, rows: QuerySet[Any], column: str) -> Chart:
    """How many of today's rows there were by each day."""
    total, daily = rows.count(), count_by_day(rows, column)
    added = sum(daily.values())
    totals = list(accumulate(daily.values(), initial=total - added))[1:]
    return Chart(title, total, f"+{added:,} in {DAYS} days", dict(zip(daily, totals, strict=True)))


def chart_daily(title: str, *series: dict[date, int]) -> Chart:
    daily = {day: sum(counts[day] for counts in series) for day in series[0]}
    return Chart(title, sum(daily.values()), f"In the last {DAYS} days", daily)
