"""Writes numbers into placeholders, as in `<EMAIL_ADDRESS_2>`. Whose number is whose is up to the caller."""

import re
from collections.abc import Callable
from itertools import accumulate, pairwise

from .policy import NUMBERED_TYPES, PLACEHOLDER
from .results import Finding, Scrubbed, seal_text

_NUMBER = re.compile(r"_\d+(?=>)")


def number_findings(text: Scrubbed, choose: Callable[[Finding], int | None]) -> Scrubbed:
    """Number the placeholders that this scrubbing made. Those that the text came with stay as they are."""
    parts: list[str] = []
    done = 0
    for finding, place in zip(text.findings, text.places, strict=False):
        if finding.type in NUMBERED_TYPES and (number := choose(finding)):
            parts += text[done:place], f"_{number}"
            done = place
    return seal_text("".join([*parts, text[done:]]), text.findings) if parts else text


def list_numbers(text: str) -> set[tuple[str, int]]:
    """The type and number of each numbered placeholder."""
    return {_split(match[0]) for match in PLACEHOLDER.finditer(text) if match[0][-2].isdigit()}


def renumber(text: str, choose: Callable[[str, int], int | None]) -> Scrubbed:
    """Change or drop the numbers in text that is scrubbed or stored."""

    def rewrite(match: re.Match[str]) -> str:
        if not match[0][-2].isdigit():
            return match[0]
        entity_type, number = _split(match[0])
        chosen = choose(entity_type, number)
        return f"<{entity_type}_{chosen}>" if chosen else f"<{entity_type}>"

    findings, places = (text.findings, text.places) if isinstance(text, Scrubbed) else ((), ())
    # A place lies inside a placeholder, so no cut there parts a numbered one.
    parts = [PLACEHOLDER.sub(rewrite, text[start:end]) for start, end in pairwise((0, *places, len(text)))]
    return seal_text("".join(parts), findings, accumulate(map(len, parts[:-1])))


def drop_numbers(text: str) -> str:
    return PLACEHOLDER.sub(lambda match: _NUMBER.sub("", match[0]), text) if "<" in text else text


def _split(placeholder: str) -> tuple[str, int]:
    entity_type, _, number = placeholder[1:-1].rpartition("_")
    return entity_type, int(number)
