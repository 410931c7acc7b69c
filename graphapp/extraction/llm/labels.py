"""What an item of the model's answer is about, and the day that it speaks of."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, time
from typing import Any

from memory.lib.categories import Category
from memory.reading.categories import list_categories
from memory.recall.event_dates import find_event_date

# Anything can touch these besides its own category, so the model is asked about each: a baptism is also an event.
FLAGS = (Category.HEALTH, Category.SENSITIVE)
# A date that is further than this from its message is a model's stand-in for "unknown".
MAX_YEARS_AWAY = 120


def read_categories(item: dict[str, Any], text: str) -> list[Category]:
    """The main one comes first. Skipping a category is a privacy control, so the model's word is not the only one."""
    named = [Category(item["category"])] if item["category"] else []
    return [*named, *list_categories(text), *(flag for flag in FLAGS if item[flag])]


def read_event_date(item: dict[str, Any], texts: Sequence[str], said_on: date) -> date | None:
    """The model's, if it is a real day, or else the first that one of the texts names."""
    with suppress(ValueError):
        day = date.fromisoformat(item["event_date"] or "")
        if abs(day.year - said_on.year) <= MAX_YEARS_AWAY:
            return day
    said_at = datetime.combine(said_on, time.min)
    return next(filter(None, (find_event_date(text, said_at) for text in texts)), None)
