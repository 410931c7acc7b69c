"""Picks the parts of a long text that are worth reading again, so that one change does not cost a whole pass."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from .folding import Reading

# Further than any label stands from its value.
REACH = 160
# A text up to this length is simply read again in full.
MIN_LENGTH = 2000

_TOKEN_REST = re.compile(r"\S*")


class Stretch(NamedTuple):
    """Read from `start` to `end`. Only what touches the core counts, since the edges have lost their context."""

    start: int
    core_start: int
    core_end: int
    end: int


def cover_text(reading: Reading) -> list[Stretch]:
    return [Stretch(0, 0, len(reading.text), len(reading.text))]


def cover_places(reading: Reading, places: Iterable[int]) -> list[Stretch]:
    """Cover the surroundings of these offsets of the text as typed."""
    if len(reading.text) <= MIN_LENGTH:
        return cover_text(reading)
    stretches: list[Stretch] = []
    for place in sorted(places):
        middle = bisect_left(reading.starts, place)
        start, core_start, end = max(0, middle - 2 * REACH), middle - REACH, middle + 2 * REACH
        if stretches and start <= stretches[-1].end:
            start, core_start, _, previous_end = stretches.pop()
            end = max(end, previous_end)
        rest = _TOKEN_REST.match(reading.text, end)
        stretches.append(Stretch(start, core_start, middle + REACH, rest.end() if rest else end))
    return stretches
