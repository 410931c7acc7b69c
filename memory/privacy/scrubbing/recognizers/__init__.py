"""Each recognizer reads folded text and yields the spans to remove, in time linear in the text.

Types with a shape of their own have a function each. Government and bank numbers share one rule, in `labelled`.
"""

from collections.abc import Callable, Iterable

from ..policy import (
    BR_CPF,
    CREDIT_CARD,
    DATE_OF_BIRTH,
    EMAIL_ADDRESS,
    IBAN_CODE,
    IP_ADDRESS,
    PASSWORD,
    PHONE_NUMBER,
    PIN,
    SECRET,
    STREET_ADDRESS,
)
from .address import find_addresses
from .birth import find_birth_dates
from .card import find_cards
from .cpf import find_cpfs
from .email import find_emails
from .iban import find_ibans
from .ip import find_ip_addresses
from .password import find_passwords
from .phone import find_phones
from .pin import find_pins
from .secret import find_secrets
from .spans import Span

Finder = Callable[[str], Iterable[Span]]

FINDERS: dict[str, Finder] = {
    EMAIL_ADDRESS: find_emails,
    PHONE_NUMBER: find_phones,
    CREDIT_CARD: find_cards,
    BR_CPF: find_cpfs,
    IBAN_CODE: find_ibans,
    IP_ADDRESS: find_ip_addresses,
    STREET_ADDRESS: find_addresses,
    DATE_OF_BIRTH: find_birth_dates,
    PASSWORD: find_passwords,
    PIN: find_pins,
    SECRET: find_secrets,
}
