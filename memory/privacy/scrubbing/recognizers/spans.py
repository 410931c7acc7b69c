"""What the recognizers share."""

import re
from typing import NamedTuple

# A number does not start or end inside a longer one, such as a version, a decimal or a hyphenated order number.
NUMBER_START = r"(?<!\d)(?<!\d[.-])"
NUMBER_END = r"(?![.-]?\d)"

UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)

_NOT_DIGITS = re.compile(r"\D+")


class Span(NamedTuple):
    start: int
    end: int
    score: float


def keep_digits(text: str) -> str:
    return _NOT_DIGITS.sub("", text)
