"""IBANs: a country, two check digits, and as many more characters as that country uses."""

import re
from collections.abc import Iterator

from stdnum.iso7064 import mod_97_10

from ..cues import Evidence, weigh_context
from ..policy import IBAN_CODE
from .spans import Span, keep_digits

_COUNTRIES = {
    15: "NO",
    16: "BE",
    18: "DK FI FK FO GL NL SD",
    19: "MK SI",
    20: "AT BA EE KZ LT LU MN XK",
    21: "CH HR LI LV",
    22: "BG BH CR DE GB GE IE ME RS VA",
    23: "AE GI IL IQ OM SO TL",
    24: "AD CZ ES MD PK RO SA SE SK TN VG",
    25: "AO CV GW LY MZ PT ST",
    26: "IS TR",
    27: "BI DJ FR GR IT MC MR SM",
    28: "AL AZ BY CY DO GT HU LB NI PL SV",
    29: "BR EG PS QA UA",
    30: "JO KW MU YE",
    31: "MT SC",
    32: "LC",
    33: "RU",
}
_BODIES = {
    country: re.compile(rf"(?:[ .\n-]?[A-Za-z\d]){{{length - 4}}}(?![A-Za-z\d])")
    for length, countries in _COUNTRIES.items()
    for country in countries.split()
}
_GAPS = re.compile(r"[ .\n-]")
_START = re.compile(r"(?:\b|(?<=IBAN))([A-Za-z]{2}) ?\d\d")
_DIGIT_RUN = re.compile(r"\d{3}")
_MISTYPED_BODY = re.compile(r"(?: ?[A-Z]{4})?(?>[ -]?[A-Z]{0,4}\d[A-Z\d]{0,30}+){1,8}+")


def find_ibans(text: str) -> Iterator[Span]:
    for start in _START.finditer(text):
        if not (layout := _BODIES.get(start[1].upper())):
            continue
        if not _DIGIT_RUN.search(text, start.end(), start.end() + 30):
            continue
        body = layout.match(text, start.end())
        if body and mod_97_10.is_valid(_GAPS.sub("", body[0] + start[0])):
            yield Span(start.start(), body.end(), 1.0)
            continue
        needed = Evidence.NONE if body and start[1].isupper() and body[0] == body[0].upper() else Evidence.NEARBY
        body = body or _MISTYPED_BODY.match(text, start.end())
        if (
            body
            and len(keep_digits(body[0])) >= 9
            and weigh_context(text, start.start(), body.end(), IBAN_CODE) >= needed
        ):
            yield Span(start.start(), body.end(), 0.85)
