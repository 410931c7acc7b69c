"""The numbers that the rule in `labelled` reads. A row says what one looks like, and `cue_words` what it is called."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from stdnum.br import cnpj
from stdnum.gb import nhs, utr
from stdnum.pt import nif
from stdnum.us import rtn

from ..cue_words import BANK_DETAIL
from ..policy import (
    BANK_ACCOUNT,
    BR_CEP,
    BR_CNH,
    BR_CNPJ,
    BR_PIX_KEY,
    BR_RG,
    DRIVER_LICENSE,
    HEALTH_ID,
    ID_NUMBER,
    LICENSE_PLATE,
    PASSPORT,
    TAX_ID,
    US_SSN,
)
from .spans import NUMBER_END, NUMBER_START, UUID, keep_digits


@dataclass(frozen=True, eq=False)
class Kind:
    # The key of its cues, which is its type unless `reported_as` gives another.
    name: str
    # How many letters and digits a code right after a label may have: "passport no. X".
    sizes: range
    # Counts a few words from a label too: "renewed my passport, the new one is X".
    usual: re.Pattern[str]
    # So do digits that pass one of these checks.
    checks: tuple[Callable[[str], bool], ...] = ()
    # Counts with no label at all, unless it is named as something else.
    distinct: re.Pattern[str] | None = None
    is_distinct: Callable[[str], bool] = bool
    min_digits: int = 5
    has_letters: bool = False
    # Its last part may be letters alone: "AB12 CDE".
    ends_in_letters: bool = False
    # Its labels are everyday words, and count only if two different matches of this stand near.
    company: re.Pattern[str] | None = None
    reported_as: str = ""

    @property
    def entity_type(self) -> str:
        return self.reported_as or self.name

    def is_usual(self, code: str) -> bool:
        return bool(self.usual.fullmatch(code)) or any(check(keep_digits(code)) for check in self.checks)


def _compile_number(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"{NUMBER_START}(?:{pattern}){NUMBER_END}(?![A-Za-z])")


def _is_cnpj(value: str) -> bool:
    """Without its mask, one timestamp in a hundred would pass, so the branch must be a low number too."""
    return "/" in value or (value[8:10] == "00" and cnpj.is_valid(value))


KINDS = (
    Kind(
        US_SSN,
        range(9, 12),
        usual=re.compile(r"\d{3}\D{0,3}\d\d\D{0,3}\d{4}"),
        distinct=_compile_number(r"(?!000|666|9)(?:\d{3}-\d\d-\d{4}|(?<!\d )\d{3} \d\d \d{4}(?! \d))"),
    ),
    Kind(
        PASSPORT,
        range(6, 13),
        usual=re.compile(r"[A-Za-z]{1,2}[ -]?\d{6,8}[A-Z]?|\d{9}|(?=.*[A-Z])[A-Z\d]{8,9}"),
        min_digits=3,
        has_letters=True,
    ),
    Kind(
        DRIVER_LICENSE,
        range(5, 21),
        usual=re.compile(
            r"[A-Z]{1,2}[ -]?\d[\d -]{5,17}|\d{7,12}|\d{3}(?:[ -]\d{3}){2}|[A-Z9]{5} ?\d{6} ?[A-Z\d ]{5,8}"
        ),
        min_digits=4,
        has_letters=True,
    ),
    Kind(
        BR_CNPJ,
        range(12, 16),
        usual=re.compile(r"\d\d\D?\d{3}\D?\d{3}\D?00\d\d\D?\d\d|[A-Z\d]{14}"),
        distinct=_compile_number(r"\b[A-Z\d]{2}(?:\.[A-Z\d]{3}\.[A-Z\d]{3}/[A-Z\d]{4}-|\d{6}/\d{4}-?|[A-Z\d]{10})\d\d"),
        is_distinct=_is_cnpj,
        min_digits=3,
        has_letters=True,
    ),
    Kind(
        BR_RG,
        range(5, 16),
        usual=re.compile(r"\D{0,3}\d{1,2}[. ]\d{3}[. ]\d{3}(?:(?: ?- ?| )[\dXx])?|\d{7,10}(?:-?[\dXx])?"),
        distinct=_compile_number(r"\d\d?\.\d{3}\.\d{3}-[\dXx]"),
        has_letters=True,
    ),
    Kind(BR_CNH, range(9, 13), usual=re.compile(r"\d{11}")),
    Kind(
        BR_CEP,
        range(7, 9),
        usual=re.compile(r"\d\d\.?\d{3}-?\d{3}"),
        distinct=_compile_number(r"\d\d\.?\d{3}-\d{3}"),
    ),
    # A key that is an e-mail address, a phone number, a CPF or a CNPJ goes as that type.
    Kind(BR_PIX_KEY, range(0), usual=re.compile(rf"{UUID.pattern}|[0-9a-f]{{32}}", re.IGNORECASE)),
    Kind(
        TAX_ID,
        range(7, 17),
        # The EIN, and the SSN's layout, which the ITIN has too.
        usual=re.compile(r"\d\d-\d{7}|\d{3}-\d\d-\d{4}"),
        checks=(nif.is_valid, utr.is_valid),
        has_letters=True,
    ),
    Kind(
        ID_NUMBER,
        range(6, 21),
        usual=re.compile(
            r"""(?i:[A-Z]{2}(?:\ ?\d\d){3}\ ?[A-D])                     # National Insurance
            | \d{8}[ -]?\d[ -]?[A-Z]{2}\d                               # cartão de cidadão
            | \d{3}\.\d{5}\.\d\d-\d | \d{4}\ \d{4}\ \d{4} | \d{11,12}   # PIS, título de eleitor, NISS, RENAVAM
            """,
            re.VERBOSE,
        ),
        min_digits=1,
        has_letters=True,
        ends_in_letters=True,
    ),
    Kind(
        HEALTH_ID,
        range(7, 21),
        # Brazil's CNS, and Medicare's.
        usual=re.compile(r"[12789]\d\d(?:[ .]?\d{4}){3}|\d[A-Z][A-Z\d]\d-?[A-Z][A-Z\d]\d-?[A-Z]{2}\d\d"),
        checks=(nhs.is_valid,),
        min_digits=4,
        has_letters=True,
    ),
    Kind(
        BANK_ACCOUNT,
        range(6, 24),
        # A sort code, a Brazilian account with its check digit, and the NIB.
        usual=re.compile(r"\d\d-\d\d-\d\d|(?:\d{4,12}|\d{1,3}(?:\.\d{3}){1,2})-[\dXx]|\d(?:[ .]?\d){20}"),
        checks=(rtn.is_valid,),
        has_letters=True,
    ),
    Kind(
        BANK_DETAIL,
        range(0),
        usual=re.compile(r"(?:\d{3,17}|\d{1,3}\.\d{3})(?:-[\dXx])?|\d{4} \d{4}"),
        company=re.compile(r"(?<![a-z])(agencia|ag|conta|cc|c/c|sort code|routing|aba|acc(?:oun)?t)(?![a-z])"),
        reported_as=BANK_ACCOUNT,
    ),
    Kind(
        LICENSE_PLATE,
        range(3, 10),
        usual=re.compile(
            r"""(?i:(?![GR]TX)[A-Z]{3}(?:-?\d{4}|[ -]?\d[A-Z]\d\d))                             # Brazil, the US
            | \d[A-Z]{3}\d{3} | [A-Z]{2}\d\d\ ?[A-Z]{3}                                           # California, the UK
            | (?=.*[A-Z]{2})(?:\d\d|[A-Z]{2})(?:[ -](?:\d\d|[A-Z]{2})){2}                         # Portugal
            """,
            re.VERBOSE,
        ),
        min_digits=1,
        has_letters=True,
        ends_in_letters=True,
    ),
)
