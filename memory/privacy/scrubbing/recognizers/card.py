"""Payment cards. One number in ten passes the Luhn check, so an unlabelled one needs an issuer's prefix too."""

import re
from collections.abc import Iterator

from stdnum import luhn

from ..cues import Evidence, weigh_context
from ..policy import CREDIT_CARD
from .spans import NUMBER_END, NUMBER_START, Span, keep_digits

_GAP = r"(?: ?[.\n-] ?|[ _/])"
# Longest first: what follows sixteen digits may be more of the number, or the security code.
_LAYOUTS = [
    re.compile(layout + NUMBER_END)
    for layout in (
        r"\d{12,19}",
        rf"(?:\d{{4}}{_GAP}){{4}}\d{{1,3}}(?!/)",
        rf"(?:\d{{4}}{_GAP}){{3}}\d{{1,7}}",
        rf"\d{{4}}{_GAP}\d{{6}}{_GAP}\d{{4,5}}",
        rf"\d{{4}}{_GAP}\d{{3}}{_GAP}\d{{3}}{_GAP}\d{{3}}",
        rf"\d{{6,8}}{_GAP}\d{{8,13}}",
    )
]
_FIRST_DIGITS = re.compile(rf"(?=\d){NUMBER_START}(?=\d{{4}}(?:{_GAP}?\d){{8}})(?:[1-68]|0604)\d*")
_ANY_LAYOUT = re.compile(rf"(?=\d){NUMBER_START}(?<!\d )\d(?:(?: ?[.-] ?| )?\d){{11,18}}{NUMBER_END}(?![/:]\d)")
_DATE = re.compile(r"\d{4}([-/.])\d\d\1\d\d\b|\d\d([-/.])\d\d\2\d{4}\b")
_FOUR_GROUPS = re.compile(rf"(?:\d{{4}}{_GAP}){{3}}\d{{4}}")
_ISSUED = re.compile(
    r"""4\d{12}(?:\d{3}){0,2}                         # Visa
    | (?:5[1-5]|2[2-7])\d{14}                         # Mastercard, Mir
    | 3[47]\d{13}                                     # American Express
    | 3[0689]\d{12,17}                                # Diners Club, Hipercard
    | 35\d{14,17} | (?:1800|2131)\d{11}               # JCB
    | (?:5[06-8]|6\d)\d{11,17} | 8[12]\d{14}          # Maestro, Elo, Discover, UnionPay, RuPay
    | (?:50|5[6-8]|6[37]|06)\d{10}                     # Maestro's shortest
    """,
    re.VERBOSE,
)


def find_cards(text: str) -> Iterator[Span]:
    cards = [card for match in _FIRST_DIGITS.finditer(text) if (card := _read_checked_card(text, match.start()))]
    starts = {card.start for card in cards}
    end = 0
    for card in cards:
        # The end of one card and the start of the next can pass the check together.
        if card.start >= end or end + 1 not in starts:
            end = card.end
            yield card
    for match in _ANY_LAYOUT.finditer(text):
        if match.start() not in starts and (card := _read_labelled_card(text, match)):
            yield card


def _read_checked_card(text: str, start: int) -> Span | None:
    for layout in _LAYOUTS:
        match = layout.match(text, start)
        if match and _ISSUED.fullmatch(digits := keep_digits(match[0])) and luhn.is_valid(digits):
            evidence = weigh_context(text, *match.span(), CREDIT_CARD)
            if evidence >= (Evidence.DOUBTFUL if match[0].isdigit() else Evidence.EMBEDDED):
                return Span(*match.span(), round(evidence.score + 0.05, 2))
    return None


def _read_labelled_card(text: str, match: re.Match[str]) -> Span | None:
    """A mistyped number gives away nearly all of the real one."""
    if _DATE.match(match[0]):
        return None
    digits = keep_digits(match[0])
    looks_like_card = _FOUR_GROUPS.fullmatch(match[0]) or (len(digits) in (15, 16) and _ISSUED.fullmatch(digits))
    needed = Evidence.NEARBY if looks_like_card else Evidence.LABELLED
    return Span(*match.span(), 0.75) if weigh_context(text, *match.span(), CREDIT_CARD) >= needed else None
