"""The types that the scrubber knows, and a tenant's choice among them."""

import re
from dataclasses import dataclass

EMAIL_ADDRESS = "EMAIL_ADDRESS"
PHONE_NUMBER = "PHONE_NUMBER"
CREDIT_CARD = "CREDIT_CARD"
IBAN_CODE = "IBAN_CODE"
US_SSN = "US_SSN"
PASSPORT = "PASSPORT"
DRIVER_LICENSE = "DRIVER_LICENSE"
IP_ADDRESS = "IP_ADDRESS"
BR_CPF = "BR_CPF"
BR_CNPJ = "BR_CNPJ"
BR_RG = "BR_RG"
BR_CNH = "BR_CNH"
BR_CEP = "BR_CEP"
BR_PIX_KEY = "BR_PIX_KEY"
TAX_ID = "TAX_ID"
ID_NUMBER = "ID_NUMBER"
HEALTH_ID = "HEALTH_ID"
BANK_ACCOUNT = "BANK_ACCOUNT"
LICENSE_PLATE = "LICENSE_PLATE"
STREET_ADDRESS = "STREET_ADDRESS"
DATE_OF_BIRTH = "DATE_OF_BIRTH"
PASSWORD = "PASSWORD"
PIN = "PIN"
SECRET = "SECRET"
PERSON = "PERSON"
LOCATION = "LOCATION"
# Not a type that can be switched: it is on wherever there are deny terms.
DENIED_TERM = "DENIED_TERM"

ENTITY_TYPES = (
    EMAIL_ADDRESS,
    PHONE_NUMBER,
    CREDIT_CARD,
    IBAN_CODE,
    US_SSN,
    PASSPORT,
    DRIVER_LICENSE,
    IP_ADDRESS,
    BR_CPF,
    BR_CNPJ,
    BR_RG,
    BR_CNH,
    BR_CEP,
    BR_PIX_KEY,
    TAX_ID,
    ID_NUMBER,
    HEALTH_ID,
    BANK_ACCOUNT,
    LICENSE_PLATE,
    STREET_ADDRESS,
    DATE_OF_BIRTH,
    PASSWORD,
    PIN,
    SECRET,
    PERSON,
    LOCATION,
)

# A privacy request finds its person by these, so they must always reach the identifier index.
REQUIRED_TYPES = frozenset({EMAIL_ADDRESS, PHONE_NUMBER, BR_CPF})
# Off by default: the graph is made of names and places, and finding them needs a spaCy model.
OPTIONAL_TYPES = frozenset({PERSON, LOCATION})

# Whoever can write for a subject could send guesses until one gets a stored number, and these are few enough to guess.
NUMBERED_TYPES = frozenset(ENTITY_TYPES) - {DATE_OF_BIRTH, PASSWORD, PIN, SECRET}

PLACEHOLDER = re.compile(f"<(?:{'|'.join((*ENTITY_TYPES, DENIED_TERM))})(?:_[1-9][0-9]{{0,8}})?>")

MAX_TERMS = 500
MAX_TERM_LENGTH = 200


@dataclass(frozen=True)
class ScrubPolicy:
    """Deny terms are removed as whole words, whatever their case and accents. An allow term keeps one value."""

    disabled_types: frozenset[str] = frozenset()
    enabled_types: frozenset[str] = frozenset()
    deny_terms: tuple[str, ...] = ()
    allow_terms: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if unknown := (self.disabled_types | self.enabled_types).difference(ENTITY_TYPES):
            raise ValueError(f"Unknown types: {', '.join(sorted(unknown))}. Choose from {', '.join(ENTITY_TYPES)}.")
        if required := self.disabled_types & REQUIRED_TYPES:
            raise ValueError(f"These types cannot be turned off: {', '.join(sorted(required))}.")
        if both := self.disabled_types & self.enabled_types:
            raise ValueError(f"These types are both turned on and turned off: {', '.join(sorted(both))}.")
        _check_terms("deny", self.deny_terms)
        _check_terms("allow", self.allow_terms)

    @property
    def active_types(self) -> list[str]:
        off = self.disabled_types | (OPTIONAL_TYPES - self.enabled_types)
        return [name for name in ENTITY_TYPES if name not in off]


def _check_terms(kind: str, terms: tuple[str, ...]) -> None:
    if len(terms) > MAX_TERMS:
        raise ValueError(f"There can be at most {MAX_TERMS} {kind} terms.")
    for position, term in enumerate(terms, 1):
        if len(term) > MAX_TERM_LENGTH or not any(map(str.isalnum, term)):
            raise ValueError(
                f"The {kind} term at position {position} needs a letter or a digit, "
                f"and at most {MAX_TERM_LENGTH} characters."
            )


DEFAULT_POLICY = ScrubPolicy()
