"""Turns the recognizers' overlapping results on folded text into separate findings in the text as given."""

import re
from collections.abc import Iterator

from .folding import REMOVED, fold_text
from .policy import ScrubPolicy
from .recognizers import FINDERS
from .results import Finding, ScrubError

MAX_PASSES = 6

_FREE_RUN = re.compile(b"\0+")


def detect_values(text: str, policy: ScrubPolicy, label: str = "") -> list[Finding]:
    """Find what must go, in order. `label` is read as if it stood before the text.

    Removing one value can uncover its neighbour, so the search repeats until what is left is clean. That is also why
    scrubbing twice changes nothing more.
    """
    prefix = f"{label}: " if label else ""
    findings: list[Finding] = []
    remaining = text
    for _ in range(MAX_PASSES):
        found = list(_separate(text, _find_candidates(text, remaining, prefix, policy)))
        if not found:
            return sorted(findings, key=lambda finding: finding.start)
        findings += found
        remaining = _blank_out(remaining, found)
    raise ScrubError("The text holds too many identifiers run together to be scrubbed with certainty.")


def _find_candidates(text: str, remaining: str, prefix: str, policy: ScrubPolicy) -> list[Finding]:
    from .analyzer import analyze_text  # Deferred, because it imports spaCy.

    candidates = []
    for reading in fold_text(prefix + remaining):
        for result in analyze_text(reading.text, [name for name in policy.active_types if name in FINDERS]):
            start, end = (max(0, edge - len(prefix)) for edge in reading.locate(result.start, result.end))
            if end:
                candidates.append(Finding(result.entity_type, result.score, start, end, text[start:end]))
    return candidates


def _separate(text: str, candidates: list[Finding]) -> Iterator[Finding]:
    """Drop what lies inside another candidate. Where two cross, the weaker keeps what the stronger left."""
    outermost: list[Finding] = []
    for candidate in sorted(candidates, key=lambda c: (c.start, -c.end, -c.score, c.type)):
        if not outermost or candidate.end > outermost[-1].end:
            outermost.append(candidate)
    taken = bytearray(len(text))
    for candidate in sorted(outermost, key=lambda c: -c.score):
        for start, end in [run.span() for run in _FREE_RUN.finditer(taken, candidate.start, candidate.end)]:
            if any(map(str.isalnum, text[start:end])) or (start, end) == (candidate.start, candidate.end):
                taken[start:end] = b"\1" * (end - start)
                yield Finding(candidate.type, candidate.score, start, end, text[start:end])


def _blank_out(text: str, findings: list[Finding]) -> str:
    """Folding drops NUL, so each value reads as its placeholder will while every offset stays where it was."""
    characters = list(text)
    for finding in findings:
        characters[finding.start : finding.end] = REMOVED.ljust(finding.end - finding.start, "\0")
    return "".join(characters)
