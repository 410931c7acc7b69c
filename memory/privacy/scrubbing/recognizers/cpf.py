"""The CPF, Brazil's taxpayer number: eleven digits, of which the last two check the rest."""

import re
from collections.abc import Iterator

from stdnum.br import cpf

from ..cues import Evidence, weigh_context
from ..policy import BR_CPF, TAX_ID
from .spans import NUMBER_END, NUMBER_START, Span, keep_digits

_GAP = r"(?: ?[./-] ?| )?"
CPF_SHAPE = re.compile(rf"(?=\d){NUMBER_START}\d{{3}}{_GAP}\d{{3}}{_GAP}\d{{3}}{_GAP}\d\d{NUMBER_END}")
_MASKED = re.compile(r"\d{3}\.\d{3}\.\d{3}-\d\d")
# A digit too few or too many, as when a spreadsheet drops the leading zero.
_MISTYPED = re.compile(rf"(?=\d){NUMBER_START}\d(?:[.-]?\d){{8,11}}{NUMBER_END}")


def is_valid_cpf(value: str) -> bool:
    """One digit eleven times passes the check, but is never issued."""
    digits = keep_digits(value)
    return len(set(digits)) > 1 and cpf.is_valid(digits)


def find_cpfs(text: str) -> Iterator[Span]:
    for match in CPF_SHAPE.finditer(text):
        evidence = weigh_context(text, *match.span(), BR_CPF)
        is_valid = is_valid_cpf(match[0])
        if is_valid or _MASKED.fullmatch(match[0]):  # It is a tax ID too, and must still reach the identifier index.
            as_tax_id = weigh_context(text, *match.span(), TAX_ID)
            evidence = max(evidence, as_tax_id) if as_tax_id >= Evidence.NEARBY else evidence
        if _MASKED.fullmatch(match[0]):
            needed = Evidence.AGAINST if is_valid else Evidence.EMBEDDED
        else:
            needed = Evidence.DOUBTFUL if is_valid else Evidence.LABELLED
        if evidence >= needed:
            # The check digits outweigh a phone number's shape, which has none.
            yield Span(*match.span(), round(evidence.score + (0.05 if is_valid else 0.02 * ("." in match[0])), 2))
    if "cpf" in text.lower():
        for match in _MISTYPED.finditer(text):
            if weigh_context(text, *match.span(), BR_CPF) == Evidence.LABELLED:
                yield Span(*match.span(), 0.6)
