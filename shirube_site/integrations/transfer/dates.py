"""Dates as people, programs and spreadsheets write them, in English and Portuguese. With no offset, they are UTC."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta, tzinfo
from enum import StrEnum
from typing import Any

from dateutil import parser, tz

from memory.lib.errors import Invalid
from shirube_site.integrations.transfer.advice import Advice
from shirube_site.integrations.transfer.rows import Place

LONGEST = 100
UNREADABLE = "This is not a date with a day, a month and a year. Write it like 2024-03-25T14:30:00Z."
UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# Numbers in these ranges are dates between 1973 and 2286, or near that. Each has its start and its unit.
COUNTS = (
    (20_000, 80_000, datetime(1899, 12, 30, tzinfo=UTC), 86_400),  # A spreadsheet's days.
    (1e8, 1e10, UNIX_EPOCH, 1),
    (1e11, 1e13, UNIX_EPOCH, 1e-3),
    (1e14, 1e16, UNIX_EPOCH, 1e-6),
    (1e17, 1e19, UNIX_EPOCH, 1e-9),
)
PORTUGUESE_MONTHS = "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro"

_NUMBER = re.compile(r"\d+([.,]\d+)?", re.ASCII)
_COMPACT = re.compile(r"(19|20)\d{6}(\d{6})?", re.ASCII)
_NUMERIC = re.compile(r"(?<![\d:./-])(\d{1,2}) ?([/.-]) ?(\d{1,2}) ?\2 ?(\d{4}|\d\d)(?!\d)")
_YEAR_FIRST = re.compile(r"(?<!\d)\d{4}[/.-]\d\d?[/.-]\d|^\d{8}T")
_WORD = re.compile(r"[^\W\d]+")
# dateutil reads GMT-3 as POSIX does, three hours east. People and JavaScript mean west.
_NOISE = re.compile(r"(GMT|UTC)(?= ?[+-]\d)|\([^()]*\)$|(?<=\d)[º°]|^(segunda|terça|quarta|quinta|sexta)-feira", re.I)
_HOURS = re.compile(r"\b(\d\d?)h(\d\d)\b")


class Order(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


class _BothLanguages(parser.parserinfo):
    JUMP = [*parser.parserinfo.JUMP, "de", "às", "as", "sábado", "domingo"]
    MONTHS: Any = [
        (*english, name, name[:3], name.replace("ç", "c"))
        for english, name in zip(parser.parserinfo.MONTHS, PORTUGUESE_MONTHS.split(), strict=True)
    ]


_LANGUAGES = _BothLanguages()
_PARSER = parser.parser(_LANGUAGES)


def find_order(dates: Iterable[tuple[Place, Any]]) -> Order:
    """01/02/2024 is read like the file's other dates. If those do not settle it, the user has to."""
    shown: set[Order] = set()
    doubtful = ""
    for place, value in dates:
        if isinstance(value, str) and (match := _NUMERIC.search(value[:LONGEST])):
            first, second = int(match[1]), int(match[3])
            if min(first, second) <= 12 < max(first, second) <= 31:
                shown.add(Order.DAY_FIRST if first > 12 else Order.MONTH_FIRST)
            elif first != second and max(first, second) <= 12:
                doubtful = doubtful or f"{place}: {match[0]} can be read with the day or the month first"
    if doubtful and len(shown) != 1:
        others = "has dates of both kinds" if shown else "has no date that settles it"
        raise Invalid(f"{doubtful}, and the file {others}. {Advice.CHOOSE_DATES}")
    return Order.MONTH_FIRST if shown == {Order.MONTH_FIRST} else Order.DAY_FIRST


def read_date(value: Any, order: Order) -> datetime:
    """Raises ValueError, with a message that does not quote the value."""
    text = str(value).strip() if isinstance(value, str | float) or type(value) is int else ""
    try:
        moment = _parse(text, order) if len(text) <= LONGEST else None
        if moment:
            return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except _UnknownZone:
        raise ValueError("The name of a time zone can mean several. Write its offset, such as -03:00.") from None
    except (ValueError, ArithmeticError):
        pass
    raise ValueError(UNREADABLE)


def _parse(text: str, order: Order) -> datetime | None:
    if _COMPACT.fullmatch(text):
        return datetime.fromisoformat(f"{text[:8]}T{text[8:] or '00'}")
    if _NUMBER.fullmatch(text):
        return _count_from_epoch(float(text.replace(",", ".")))
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return _parse_loosely(_HOURS.sub(r"\1:\2", _NOISE.sub("", text)), order)


def _count_from_epoch(number: float) -> datetime | None:
    for least, most, start, unit in COUNTS:
        if least <= number < most:
            seconds = number * unit
            return start + timedelta(seconds=round(seconds) if unit > 1 else seconds)
    return None


def _parse_loosely(text: str, order: Order) -> datetime | None:
    numeric = _NUMERIC.search(text)
    if numeric and numeric[2] == "-" and len(numeric[4]) == 2:
        return None  # In 24-03-25 the year can be at either end.
    if not (numeric or _YEAR_FIRST.search(text) or any(_LANGUAGES.month(word) for word in _WORD.findall(text))):
        return None
    day_first = order == Order.DAY_FIRST if numeric else not _YEAR_FIRST.search(text)
    # dateutil fills in what is missing, which shows when it is given two different things to fill in with.
    one, other = (
        _PARSER.parse(text, default=default, dayfirst=day_first, tzinfos=_find_zone)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))  # noqa: DTZ001
    )
    return one if one == other else None


class _UnknownZone(Exception):
    pass


def _find_zone(name: str | None, offset: int | None) -> tzinfo:
    if name and offset is None:
        raise _UnknownZone
    return tz.tzoffset(None, offset or 0)
