"""Match keys for the identifier index: the same for every spelling of one identifier, and different for another.

The keys are hashed and stored, so a change to their form orphans what is already in the index.
"""

import re
import unicodedata

import phonenumbers

from .cue_words import DIGIT_WORDS
from .folding import fold_text
from .recognizers.cpf import CPF_SHAPE, is_valid_cpf
from .recognizers.email import find_emails, unspell_email
from .recognizers.phone import BRAZIL_AREA, EXTENSION, MAX_DIGITS, MIN_DIGITS, has_possible_length
from .recognizers.spans import keep_digits

MAX_LENGTH = 1024

# Most strings are turned away by this alone: they hold no form of "@", and are not mostly a number.
_MAY_IDENTIFY = re.compile(
    r"[@%&\\\0-\x1f]|\b(?:at|arroba|tel|wa\.me)\b|\A[\W\d]*+(?:\Z|x|ext|ramal)|\A\W*(?:"
    + "|".join(DIGIT_WORDS)
    + r")\b",
    re.IGNORECASE,
)
_SCHEME = re.compile(r"\A(?:mailto:|tel:)", re.IGNORECASE)
_WHATSAPP_LINK = re.compile(r"\A(?:https?://)?wa\.me/\+?", re.IGNORECASE)
_PHONE = re.compile(r"\(?\+?[\d ()./-]+")
_NOT_PHONE = re.compile(r"\d{4}([-/.])\d\d\1\d\d|\d\d([-/.])\d\d\2\d{4}|\d{1,3}(?:\.\d{1,3}){3}")
_COUNTRY_CODES = frozenset(map(str, phonenumbers.COUNTRY_CODE_TO_REGION_CODE))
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
    if len(raw) > MAX_LENGTH or (raw.isascii() and not _MAY_IDENTIFY.search(raw)):
        return []
    value = _SCHEME.sub("", fold_text(raw)[0].text.strip().removeprefix("<").removesuffix(">"))
    return _list_email_keys(value) or _list_number_keys(_WHATSAPP_LINK.sub("+", value).replace("0xx", "0"))


def list_index_keys(raw: str) -> list[str]:
    """Give the keys to store for an identifier. Search them with `list_lookup_keys`."""
    return _add_national_keys(raw, if_coded="national-of", if_bare="national")


def list_lookup_keys(raw: str) -> list[str]:
    """Give the keys to search for. A phone with a country code finds the same digits without one, and the reverse.

    The two national keys are swapped here, so two numbers that both have a code meet only if the code is the same.
    """
    return _add_national_keys(raw, if_coded="national", if_bare="national-of")


def _add_national_keys(raw: str, *, if_coded: str, if_bare: str) -> list[str]:
    keys = normalise_identifier(raw)
    phones = [key.removeprefix("phone:") for key in keys if key.startswith("phone:")]
    if not phones:
        return keys
    typed = keep_digits(fold_text(raw)[0].text)
    national = []
    for phone in phones:
        code = next((phone[1:end] for end in (2, 3, 4) if phone[0] == "+" and phone[1:end] in _COUNTRY_CODES), "")
        number = phone.removeprefix(f"+{code}").lstrip("0")
        is_coded = code and re.search(f"{code}0*{keep_digits(number)}", typed)
        national.append(f"{if_coded if is_coded else if_bare}:{number}")
    return keys + list(dict.fromkeys(national))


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
