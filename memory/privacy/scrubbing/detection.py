"""Turns the recognizers' overlapping results on folded text into separate findings in the text as given."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from .answers import ANSWER_REACH, Asked, find_offers
from .budget import Budget
from .folding import REMOVED, Reading, fold_text
from .matching import list_known_keys, list_sought_keys
from .names import find_names
from .policy import DEFAULT_POLICY, DENIED_TERM, OPTIONAL_TYPES, PASSWORD, STREET_ADDRESS, ScrubPolicy
from .recognizers.password import is_password_field
from .results import Finding
from .stretches import Stretch, cover_places, cover_text
from .terms import find_terms

# Each pass folds the whole text, which costs about as much as reading one character in this many.
FOLDING_SHARE = 5
# Handling a value that was found costs about as much as reading this many characters.
FINDING_COST = 4
# A spaCy model gives no score. This is below every recognizer's, so a name yields to an identifier that it crosses.
NAME_SCORE = 0.45

_ANSWER = re.compile(rf"(?s).{{1,{ANSWER_REACH}}}\S{{0,{ANSWER_REACH}}}")
_FREE_RUN = re.compile(b"\0+")


def detect_values(text: str, policy: ScrubPolicy, budget: Budget, label: str = "", asked: Asked = ()) -> list[Finding]:
    """Find what must go, in order. `label` is read as if it stood before the text.

    Removing one value can uncover its neighbour, so the search repeats until what is left is clean. That is also why
    scrubbing twice changes nothing more. A text that is not clean when the budget runs out is refused.
    """
    if label and PASSWORD in policy.active_types and is_password_field(label, text):
        return [Finding(PASSWORD, 0.95, 0, len(text), text)]
    return _settle(text, f"{label}: " if label else "", policy, budget, _find_answers(text, policy, asked))


def _find_answers(text: str, policy: ScrubPolicy, asked: Asked) -> Iterator[Finding]:
    """Read each offer as "LABEL is X". Their number and length are capped, so they need no share of the budget."""
    for start in find_offers(text) if asked else ():
        offer, nameless = _ANSWER.match(text, start), replace(policy, enabled_types=frozenset())
        for rank, label in enumerate(asked):
            found = _settle(offer[0] if offer else "", f"{label} is ", nameless, Budget())
            if found and not any(map(str.isalnum, text[start : start + found[0].start])):
                # The postcode after an address goes with it. The latest question wins a tie.
                for each in found if found[0].type == STREET_ADDRESS else found[:1]:
                    yield replace(each, start=start + each.start, end=start + each.end, score=each.score - rank / 1e4)


def _settle(
    text: str, prefix: str, policy: ScrubPolicy, budget: Budget, answers: Iterable[Finding] = ()
) -> list[Finding]:
    findings: list[Finding] = []
    found: list[Finding] = []
    remaining = text
    taken = bytearray(len(text))
    budget.allow(len(prefix) + len(text))
    while True:
        budget.spend(1 + len(text) // FOLDING_SHARE)
        candidates = [*(() if findings else answers), *_find_candidates(text, remaining, prefix, policy, found, budget)]
        found = list(_separate(text, candidates, taken))
        if not found:
            return sorted(findings, key=lambda finding: finding.start)
        findings += found
        remaining = _blank_out(remaining, found)


def _find_candidates(
    text: str, remaining: str, prefix: str, policy: ScrubPolicy, latest: list[Finding], budget: Budget
) -> list[Finding]:
    candidates = []
    for reading in fold_text(prefix + remaining):
        for stretch in _choose_stretches(reading, [finding.start + len(prefix) for finding in latest]):
            budget.spend(stretch.end - stretch.start)
            # A model's guesses shift with every change, so it is asked once and takes no part in settling.
            spans = _read_spans(reading.text[stretch.start : stretch.end], policy, with_names=not latest)
            budget.spend(FINDING_COST * len(spans))
            for entity_type, score, first, last in spans:
                first, last = first + stretch.start, last + stretch.start
                start, end = (max(0, edge - len(prefix)) for edge in reading.locate(first, last))
                if end and first < stretch.core_end and last > stretch.core_start:
                    candidates.append(Finding(entity_type, score, start, end, text[start:end]))
    return candidates


def _choose_stretches(reading: Reading, changes: list[int]) -> list[Stretch]:
    """Anything new lies near a change and, in a second reading, near a difference too. Either cover will do."""
    covers = [cover_places(reading, places) for places in (changes, reading.differences) if places]
    return min(covers, key=lambda cover: sum(part.end - part.start for part in cover), default=cover_text(reading))


def _read_spans(text: str, policy: ScrubPolicy, *, with_names: bool) -> list[tuple[str, float, int, int]]:
    from .analyzer import analyze_text  # Deferred, because it imports spaCy.

    results = analyze_text(text, [name for name in policy.active_types if name not in OPTIONAL_TYPES])
    spans = [(result.entity_type, result.score, result.start, result.end) for result in results]
    if with_names and policy.enabled_types & OPTIONAL_TYPES:
        spans += [
            (name, NAME_SCORE, start, end) for name, start, end in find_names(text) if name in policy.enabled_types
        ]
    if spans and policy.allow_terms:
        # Only a value wholly inside an allowed one stays: help@example.org does not keep ada.help@example.org.
        keys = _list_allowed_keys(policy.allow_terms)
        allowed = [(start, end) for *_, start, end in spans if not keys.isdisjoint(list_sought_keys(text[start:end]))]
        allowed = sorted([*allowed, *find_terms(text, policy.allow_terms)], key=lambda span: span[1])
        reach = {place: end for start, end in allowed for place in range(start, end)}
        spans = [span for span in spans if reach.get(span[2], 0) < span[3]]
    return spans + [(DENIED_TERM, 1.0, start, end) for start, end in find_terms(text, policy.deny_terms)]


@lru_cache(maxsize=256)
def _list_allowed_keys(terms: tuple[str, ...]) -> frozenset[str]:
    """A term may come with its label, as in "CNPJ X". An address is allowed only with the town that its term has."""
    inside = (finding for term in terms for finding in _settle(term, "", DEFAULT_POLICY, Budget()))
    values = [*terms, *(finding.value for finding in inside if finding.type != STREET_ADDRESS)]
    return frozenset(key for value in values for key in list_known_keys(value))


def _separate(text: str, candidates: list[Finding], taken: bytearray) -> Iterator[Finding]:
    """Drop what lies inside another candidate. Where two cross, the weaker keeps what the stronger left.

    `taken` marks the findings of earlier passes too, since a candidate can reach across one.
    """
    outermost: list[Finding] = []
    for candidate in sorted(candidates, key=lambda c: (c.start, -c.end, -c.score, c.type)):
        if not outermost or candidate.end > outermost[-1].end:
            outermost.append(candidate)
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
