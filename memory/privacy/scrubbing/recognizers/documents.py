"""Government numbers other than the CPF, and Brazil's postal codes and Pix keys. Each is a few layouts and a label."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from validate_docbr import CNPJ

from ..cue_words import CUES
from ..cues import WINDOW, Evidence, weigh_context
from ..policy import BR_CEP, BR_CNH, BR_CNPJ, BR_PIX_KEY, BR_RG, DRIVER_LICENSE, PASSPORT, US_SSN
from .labels import compile_label, find_labels, flatten_text
from .spans import NUMBER_END, NUMBER_START, UUID, Span, keep_digits

_DATE = re.compile(
    r"(?:19|20)\d\d([-/. ])\d\d?\1\d\d?|\d\d?([-/. ])\d\d?\2(?:19|20)\d\d|(?:19|20)\d\d[ -](?:19|20)\d\d"
)
_CNPJ = CNPJ()


def _compile_number(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"{NUMBER_START}(?:{pattern}){NUMBER_END}(?![A-Za-z])")


@dataclass(frozen=True)
class Document:
    entity_type: str
    # Counts right after a label: "passport no. X".
    labelled: re.Pattern[str]
    # Counts a few words from a label too: "renewed my passport, the new one is X".
    usual: re.Pattern[str]
    # Counts with no label at all, unless it is named as something else.
    distinct: re.Pattern[str] | None = None
    min_digits: int = 5
    check: Callable[[str], bool] = bool

    @cached_property
    def cue(self) -> re.Pattern[str]:
        cues = CUES[self.entity_type]
        return compile_label("|".join(sorted({cue.rpartition("_")[2] for cue in cues.labels | cues.hints})))

    def find(self, text: str) -> Iterator[Span]:
        for match in self.distinct.finditer(text) if self.distinct else ():
            if self.check(match[0]):
                evidence = weigh_context(text, *match.span(), self.entity_type)
                if evidence >= Evidence.DOUBTFUL:
                    yield Span(*match.span(), evidence.score)
        for match in self._find_near_cues(text):
            if len(keep_digits(match[0])) >= self.min_digits and not _DATE.fullmatch(match[0]):
                evidence = weigh_context(text, *match.span(), self.entity_type)
                if evidence >= (Evidence.NEARBY if self.usual.fullmatch(match[0]) else Evidence.LABELLED):
                    yield Span(*match.span(), round(evidence.score + 0.01, 2))

    def _find_near_cues(self, text: str) -> Iterator[re.Match[str]]:
        stretches: list[list[int]] = []
        for cue in find_labels(text, flatten_text(text), self.cue):
            if stretches and cue.start() - WINDOW <= stretches[-1][1]:
                stretches[-1][1] = cue.end() + WINDOW
            else:
                stretches.append([max(0, cue.start() - WINDOW), cue.end() + WINDOW])
        for start, end in stretches:
            # Read past the stretch, so that its edge cuts no number in two.
            matches = self.labelled.finditer(text, start, end + WINDOW)
            yield from (match for match in matches if match.start() < end)


def _is_cnpj(value: str) -> bool:
    """Without its mask, one timestamp in a hundred would pass, so the branch must be a low number too."""
    return "/" in value or (value[8:10] == "00" and bool(_CNPJ.validate(value)))


_CODE = r"(?<![A-Za-z])(?:(?!NO|ID|DL|IS|US|UK)[A-Z]{1,2} (?=\d{3}))?"
_SSN = Document(
    US_SSN,
    labelled=_compile_number(r"\d{3}(?: ?[./-] ?| )?\d\d(?: ?[./-] ?| )?\d{4}|\d{3}[ -]\d{3}[ -]\d{3}"),
    usual=re.compile(r"\d{3}\D*\d\d\D*\d{4}"),
    distinct=_compile_number(r"(?!000|666|9)(?:\d{3}-\d\d-\d{4}|(?<!\d )\d{3} \d\d \d{4}(?! \d))"),
)
_PASSPORT = Document(
    PASSPORT,
    labelled=_compile_number(
        rf"{_CODE}(?:(?:\b[A-Z]{{1,2}} ?)?\d{{3,4}} \d{{3,4}}(?: \d{{3}})?|\d\d ?[A-Z]{{2}} ?\d{{5}}"
        r"|(?:[A-Z]{1,2}-)?[A-Za-z\d]{6,12})"
    ),
    usual=re.compile(r"[A-Za-z]{1,2}[ -]?\d{6,8}[A-Z]?|\d{9}|(?=.*[A-Z])[A-Z\d]{8,9}"),
    min_digits=3,
)
_LICENCE = Document(
    DRIVER_LICENSE,
    labelled=_compile_number(
        rf"{_CODE}(?:[A-Z9]{{5}} ?\d{{6}} ?[A-Z9]{{2}}\d[A-Z]{{2}}(?: \d\d\b)?"
        r"|(?:[A-Za-z]{1,3}-|(?=[A-Za-z*]{0,7}\d))[A-Za-z\d*]{1,20}+(?>-[A-Z\d]{1,8}+| \d{3,6}\b){0,5}+)"
    ),
    usual=re.compile(r"[A-Z]{1,2}[ -]?\d[\d -]{5,17}|\d{7,12}|\d{3}(?:[ -]\d{3}){2}|[A-Z9]{5} ?\d{6} ?[A-Z\d ]{5,8}"),
    min_digits=4,
)
_CNPJ_NUMBER = Document(
    BR_CNPJ,
    labelled=_compile_number(
        r"(?:\d\d|(?<![A-Za-z])[A-Za-z\d]{2})[. ]?[A-Za-z\d]{3}[. ]?[A-Za-z\d]{3}[/. ]?[A-Za-z\d]{4}[-. ]?\d\d"
        r"|\d{12,15}"
    ),
    usual=re.compile(r"\d\d\D?\d{3}\D?\d{3}\D?00\d\d\D?\d\d|[A-Z\d]{14}"),
    distinct=_compile_number(r"\b[A-Z\d]{2}(?:\.[A-Z\d]{3}\.[A-Z\d]{3}/[A-Z\d]{4}-|\d{6}/\d{4}-?|[A-Z\d]{10})\d\d"),
    min_digits=3,
    check=_is_cnpj,
)
_RG = Document(
    BR_RG,
    labelled=_compile_number(
        r"(?:\b(?!RG)[A-Z]{1,2}-|\bMG ?)?(?:\d{1,3}(?:[. ]\d{3}){1,3}|\d{5,13})"
        r"(?: ?- ?[\dXx]\d?|[Xx]|(?<=\d \d{3}) [\dX](?! ?\w))?"
    ),
    usual=re.compile(r"\D{0,3}\d{1,2}[. ]\d{3}[. ]\d{3}(?:[ -].)?|\d{7,10}(?:-?[\dXx])?"),
    distinct=_compile_number(r"\d\d?\.\d{3}\.\d{3}-[\dXx]"),
)
_CNH = Document(BR_CNH, labelled=_compile_number(r"\d(?:[ .-]?\d){8,11}"), usual=re.compile(r"\d{11}"))
_CEP = Document(
    BR_CEP,
    labelled=_compile_number(r"\d\d\.?\d{3}(?: ?[.-] ?| )?\d{3}|\d{4}-\d{3}"),
    usual=re.compile(r"\d\d\.?\d{3}-?\d{3}"),
    distinct=_compile_number(r"\d\d\.?\d{3}-\d{3}"),
)
_RANDOM_KEY = re.compile(rf"(?<![\w-])(?:{UUID.pattern}|[0-9a-f]{{32}})(?![\w-])", re.IGNORECASE)
_PIX = Document(BR_PIX_KEY, labelled=_RANDOM_KEY, usual=_RANDOM_KEY, min_digits=0)
# In a "copia e cola" code, two digits give the length of the key that follows.
_PIX_PAYLOAD = re.compile(r"br\.gov\.bcb\.pix01(\d\d)")

DOCUMENTS = (_SSN, _PASSPORT, _LICENCE, _CNPJ_NUMBER, _RG, _CNH, _CEP)


def find_pix_keys(text: str) -> Iterator[Span]:
    """A key that is an e-mail address, a phone number, a CPF or a CNPJ goes as that type."""
    yield from _PIX.find(text)
    for match in _PIX_PAYLOAD.finditer(flatten_text(text)):
        if key := re.match(r"[^\s\ufffc]+", text[match.end() : match.end() + int(match[1])]):
            yield Span(match.end(), match.end() + key.end(), 1.0)
