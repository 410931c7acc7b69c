"""Finds the days that a text speaks of, in English and Portuguese."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from memory.recall.analysis import fold


def _number(names: str, start: int) -> dict[str, int]:
    return {name: number for number, group in enumerate(names.split(), start) for name in group.split("/")}


MONTHS = _number(
    "january/janeiro/jan february/fevereiro/feb march/marco april/abril/apr may/maio june/junho/jun july/julho/jul "
    "august/agosto/aug september/setembro/sept/sep october/outubro/oct november/novembro/nov december/dezembro/dec",
    1,
)
_WEEKDAYS = _number(
    "monday/segunda/mon tuesday/terca/tues/tue wednesday/quarta/wed thursday/quinta/thurs/thu friday/sexta/fri "
    "saturday/sabado/sat sunday/domingo",
    0,
)
_COUNTS = _number("a/an/one/um/uma two/couple/dois/duas three/few/tres/alguns/algumas four/quatro five/cinco", 1)
_UNIT_DAYS = {"day": 1, "dia": 1, "week": 7, "semana": 7, "month": 30, "mes": 30, "year": 365, "ano": 365}
_NEAR_DAYS = {
    **dict.fromkeys(["today", "tonight", "this morning", "hoje"], 0),
    **dict.fromkeys(["yesterday", "last night", "ontem"], -1),
    **dict.fromkeys(["tomorrow", "amanha"], 1),
    "anteontem": -2,
}
_STEPS = {
    **dict.fromkeys(["last", "past", "passado", "passada", "ultimo", "ultima"], -1),
    **dict.fromkeys(["this", "este", "esta", "neste", "nesta", "esse", "essa"], 0),
    **dict.fromkeys(["next", "proximo", "proxima", "que vem"], 1),
}

_MONTH = f"(?P<month>{'|'.join(MONTHS)})"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|o)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
# Alone, a number is a year only after a word that leads to a time, and if it counts nothing: not "port 2025".
_BEFORE_YEAR = (
    "in|of|during|since|until|till|from|before|after|around|between|throughout|early|late|mid|year|q[1-4]"
    "|spring|summer|autumn|fall|winter|christmas|em|de|desde|ate|durante|entre|apos|ano"
)
_UNITS = (
    "words|characters|tokens|lines|rows|records|requests|users|people|steps|calories|kcal|[kmg]?b|bytes|ms|seconds|k?m"
    "|miles|k?g|px|rpm|euros|dollars|pounds|palavras|caracteres|linhas|pessoas|passos|calorias|metros|reais|dolares"
)
_AFTER_A_YEAR = r"(?<=(?:19|20)\d\d )(?:and|or|to|e|ou|a)"
_LONE_YEAR = rf"(?:{_BEFORE_YEAR}|{_AFTER_A_YEAR})[ -]{_YEAR}(?![.,]\d| ?(?:[%€$]|(?:{_UNITS})\b))"
_THEN_YEAR = rf"(?:,? ?(?:of |de )?{_YEAR})"
_COUNT = rf"(?P<count>\d\d?|{'|'.join(_COUNTS)})(?: of)? (?P<unit>{'|'.join(_UNIT_DAYS)})(?:e?s)?"
_SPAN = f"(?P<span>weekend|fim de semana|week|semana|month|mes|year|ano|{'|'.join(_WEEKDAYS)})(?:-feira)?"
_STEP = f"(?P<step>{'|'.join(_STEPS)})"
# The most exact come first, and each takes its words out of the text.
_PATTERNS = [
    re.compile(rf"\b{pattern}\b")
    for pattern in (
        rf"{_YEAR}-(?P<month>\d\d)-(?P<day>\d\d)",
        rf"{_DAY} (?:of |de )?{_MONTH}{_THEN_YEAR}?",
        rf"{_MONTH} (?:the )?{_DAY}{_THEN_YEAR}?",
        rf"{_MONTH}{_THEN_YEAR}",
        # Alone, "may", "march" and "marco" are more often something else.
        rf"(?:in|of|during|since|until|early|late|mid|last|next|em|de|desde)[ -]{_MONTH}",
        _LONE_YEAR,
        f"(?P<near>{'|'.join(_NEAR_DAYS)})",
        f"{_COUNT} (?:ago|back|atras)",
        f"(?:ha|faz) {_COUNT}",
        f"{_STEP} {_SPAN}",
        f"{_SPAN} (?P<step>passad[oa]|que vem)",
    )
]


@dataclass(frozen=True)
class Period:
    first: date
    last: date
    # The text gave no year, so the nearest was taken.
    any_year: bool = False


def find_periods(text: str, today: date) -> Iterator[Period]:
    """The most exact first. `today` is the day on which the text was said."""
    text = fold(text)
    for pattern in _PATTERNS:
        matches = list(pattern.finditer(text))
        for match in matches:
            try:
                yield _read_period(match.groupdict(), today)
            except (ValueError, OverflowError):
                continue  # No such day, as in "30 February".
        if matches:
            text = pattern.sub("|", text)


def _read_period(found: dict[str, str], today: date) -> Period:
    if "near" in found:
        day = today + timedelta(_NEAR_DAYS[found["near"]])
        return Period(day, day)
    if "count" in found:
        unit = _UNIT_DAYS[found["unit"]]
        day = today - timedelta(unit * (_COUNTS.get(found["count"]) or int(found["count"])))
        return Period(day - timedelta(unit // 2), day + timedelta(unit // 2))
    if "span" in found:
        return _step_from(today, found["span"], _STEPS[found["step"]])
    if "month" not in found:
        return _whole_year(int(found["year"]))
    month = MONTHS.get(found["month"]) or int(found["month"])
    year = int(found.get("year") or today.year + round((today.month - month) / 12))
    first = date(year, month, int(found.get("day") or 1))
    return Period(first, first if "day" in found else first + relativedelta(day=31), any_year=not found.get("year"))


def _whole_year(year: int) -> Period:
    return Period(date(year, 1, 1), date(year, 12, 31))


def _step_from(today: date, span: str, step: int) -> Period:
    if span in ("year", "ano"):
        return _whole_year(today.year + step)
    if span in ("month", "mes"):
        first = today + relativedelta(months=step, day=1)
        return Period(first, first + relativedelta(day=31))
    monday = today - timedelta(today.weekday())
    if span in _WEEKDAYS:
        day = monday + timedelta(_WEEKDAYS[span])
        if (day - today).days * step <= 0:
            day += timedelta(weeks=step)
        return Period(day, day)
    monday += timedelta(weeks=step)
    return Period(monday + timedelta(0 if span in ("week", "semana") else 5), monday + timedelta(6))
