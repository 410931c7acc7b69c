"""What the scrubber returns. Storage accepts only these types, so holding one is the proof of having scrubbed."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NoReturn, Self


class ScrubError(Exception):
    """The input could not be scrubbed, and must not be stored. The message never holds any of it."""


@dataclass(frozen=True, slots=True)
class Finding:
    """One removed value. In JSON, the offsets count from the start of the key or value that held it."""

    type: str
    score: float
    start: int
    end: int
    value: str = field(repr=False)


class Scrubbed(str):
    """Scrubbed text. Slicing or joining it gives a plain string."""

    findings: tuple[Finding, ...]
    # For each finding, where its placeholder would take a number. Empty once the text has been numbered.
    places: tuple[int, ...]

    def __new__(cls, *args: object, **kwargs: object) -> Self:
        raise TypeError("Only scrub_text() makes a Scrubbed.")

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        # The findings hold raw values, which must not follow the text into a queue or a cache.
        return str, (str(self),)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self


class ScrubbedJson(dict[str, Any]):
    """A scrubbed JSON object. Nothing can be added at its top level; treat what is nested as read-only too."""

    findings: tuple[Finding, ...]

    def __new__(cls, *args: object, **kwargs: object) -> Self:
        raise TypeError("Only scrub_json() makes a ScrubbedJson.")

    def _refuse_addition(self, *args: object, **kwargs: object) -> NoReturn:
        raise TypeError("Nothing can be added to a ScrubbedJson. Change the input and scrub it again.")

    __setitem__ = __ior__ = setdefault = update = _refuse_addition

    def __reduce__(self) -> tuple[type[dict[str, Any]], tuple[dict[str, Any]]]:
        return dict, (dict(self),)


def seal_text(text: str, findings: Iterable[Finding], places: Iterable[int] = ()) -> Scrubbed:
    sealed = str.__new__(Scrubbed, text)
    sealed.findings, sealed.places = tuple(findings), tuple(places)
    return sealed


def seal_json(value: dict[str, Any], findings: Iterable[Finding]) -> ScrubbedJson:
    sealed = dict.__new__(ScrubbedJson)
    dict.update(sealed, value)
    sealed.findings = tuple(findings)
    return sealed
