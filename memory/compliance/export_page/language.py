"""The page's words, and its dates in words."""

from datetime import date, datetime, time
from functools import cache
from importlib.resources import files
from typing import Any
from zoneinfo import ZoneInfo

import yaml


@cache
def load_wording(language: str) -> dict[str, Any]:
    wording: dict[str, Any] = yaml.safe_load(files(__package__).joinpath(f"wording/{language}.yaml").read_text("utf-8"))
    return wording


class Language:
    def __init__(self, code: str, timezone: str) -> None:
        self.words = load_wording(code)
        self._zone = ZoneInfo(timezone)

    def write_day(self, moment: str) -> str:
        return self._write("day", self._localise(moment))

    def write_time(self, moment: str) -> str:
        return self._write("time", self._localise(moment))

    def write_month(self, moment: str) -> str:
        """Midnight UTC is how a day with no time is stored, so it is not moved into the day before."""
        parsed = datetime.fromisoformat(moment)
        return self._write("month", parsed if parsed.time() == time.min else self._localise(moment))

    def write_days(self, moments: list[str]) -> str:
        """From the first to the last."""
        first, last = (self.write_day(pick(moments, key=datetime.fromisoformat)) for pick in (min, max))
        return first if first == last else str(self.words["dates"]["span"].format(first=first, last=last))

    def name_zone(self) -> str:
        city = spell_out(self._zone.key.rpartition("/")[2])
        return str(self.words["dates"]["zones"].get(city, city))

    def count(self, forms: list[str], number: int) -> str:
        return forms[number != 1].format(count=number)

    def _localise(self, moment: str) -> date:
        parsed = datetime.fromisoformat(moment)
        return parsed.astimezone(self._zone) if parsed.tzinfo else parsed

    def _write(self, form: str, moment: date) -> str:
        dates = self.words["dates"]
        return str(dates[form].format(at=moment, month=dates["months"][moment.month - 1]))


def spell_out(code: str) -> str:
    """A code such as order_number or MENTORS, as words."""
    return " ".join(code.replace("_", " ").split())


def capitalise(text: str) -> str:
    return text[:1].upper() + text[1:]
