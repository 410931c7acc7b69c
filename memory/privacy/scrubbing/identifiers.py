"""Match keys for the identifier index: the same for every spelling of one identifier, and different for another.

The keys are hashed and stored, so a change to their form orphans what is already in the index.
"""

import re
import unicodedata

from .folding import fold_text
from .recognizers.cpf import CPF_SHAPE, is_valid_cpf
from .recognizers.email import find_emails, unspell_email
from .recognizers.phone import BRAZIL_AREA, EXTENSION, MAX_DIGITS, MIN_DIGITS, has_possible_length
from .recognizers.spans import keep_digits

MAX_LENGTH = 1024

_SCHEME = re.compile(r"\A(?:mailto:|tel:)", re.IGNORECASE)
_WHATSAPP_LINK = re.compile(r"\A(?:https?://)?wa\.me/\+?", re.IGNORECASE)
_PHONE = re.compile(r"\(?\+?[\d ()./-]+")
_NOT_PHONE = re.compile(r"\d{4}([-/.])\d\d\1\d\d|\d\d([-/.])\d\d\2\d{4}|\d{1,3}(?:\.\d{1,3}){3}")
_CPF_ENDING = re.compile(r"\d{3}\D*\d{3}\D*\d{3}\D+\d\d")
# A number without its country code is read as each of these that fits: the code, the digits, how the writing starts.
_NATIONAL_PLANS = [
    (code, re.compile(digits), re.compile(opening))
    for code, digits, opening in (
        ("1", r"1?([2-9]\d{9})", r"\(?(?:1\D|1?\d{3}\D|\d+$)"),
        ("55", rf"(?:55|0)?({BRAZIL_AREA}(?:9\d{{8}}|[2-5]\d{{7}}))", r"\(?(?:0?\d\d\D|0\D|\d{6})"),
        ("44", r"0([1-37-9]\d{8,9})", r"\(?0(?:2\d\D|\d{3})"),
    )
]


def normalise_identifier(raw: str) -> list[str]:
    """Give the keys of a string that is wholly an e-mail address, a phone number or a CPF, and none for any other."""
    if len(raw) > MAX_LENGTH:
        return []
    value = _SCHEME.sub("", fold_text(raw)[0].text.strip().removeprefix("<").removesuffix(">"))
    return _list_email_keys(value) or _list_number_keys(_WHATSAPP_LINK.sub("+", value).replace("0xx", "0"))


def _list_email_keys(value: str) -> list[str]:
    label = "email: "
    spans = [(span.start, span.end) for span in find_emails(label + value)]
    if spans != [(len(label), len(label + value))]:
        return []
    return [f"email:{unicodedata.normalize('NFC', unspell_email(value)).lower()}"]


def _list_number_keys(value: str) -> list[str]:
    suffix = ""
    if (extension := EXTENSION.search(value)) and extension.end() == len(value):
        # Colleagues share a switchboard, so the extension is part of who is meant.
        value, suffix = value[: extension.start()], f"x{extension[1]}"
    digits = keep_digits(value.replace("(0)", ""))
    if not _PHONE.fullmatch(value) or len(digits) < MIN_DIGITS:
        return []
    if _CPF_ENDING.fullmatch(value):
        return [f"cpf:{digits}"]
    if _NOT_PHONE.fullmatch(value):
        return []
    numbers = _list_full_numbers(value, digits)
    keys = [f"cpf:{digits}"] if CPF_SHAPE.fullmatch(value) and (is_valid_cpf(value) or not numbers) else []
    if not numbers and len(digits) <= MAX_DIGITS:
        numbers = [digits]
    return keys + [f"phone:{number}{suffix}" for number in numbers]


def _list_full_numbers(value: str, digits: str) -> list[str]:
    if "+" in value or (digits.startswith("00") and has_possible_length(digits[2:])):
        # People leave in the trunk zero that is dialled only at home: +44 07700 900418.
        digits = re.sub(r"\A(44|55)0", r"\1", digits.removeprefix("00"))
        return [f"+{digits}"] if len(digits) <= MAX_DIGITS else []
    numbers = [
        f"+{code}{match[1]}"
        for code, plan, opening in _NATIONAL_PLANS
        if (match := plan.fullmatch(digits)) and opening.match(value)
    ]
    if not numbers and len(digits) > 10 and digits[0] != "0" and has_possible_length(digits):
        return [f"+{digits}"]
    return numbers
