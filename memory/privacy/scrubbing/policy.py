"""The types that the scrubber knows, and a tenant's choice among them."""

import re
from dataclasses import dataclass

EMAIL_ADDRESS = "EMAIL_ADDRESS"
PHONE_NUMBER = "PHONE_NUMBER"
CREDIT_CARD = "CREDIT_CARD"
BR_CPF = "BR_CPF"

ENTITY_TYPES = (EMAIL_ADDRESS, PHONE_NUMBER, CREDIT_CARD, BR_CPF)

# A privacy request finds its person by these, so they must always reach the identifier index.
REQUIRED_TYPES = frozenset({EMAIL_ADDRESS, PHONE_NUMBER, BR_CPF})

PLACEHOLDER = re.compile(f"<(?:{'|'.join(ENTITY_TYPES)})>")


@dataclass(frozen=True)
class ScrubPolicy:
    disabled_types: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        if unknown := self.disabled_types.difference(ENTITY_TYPES):
            raise ValueError(f"Unknown types: {', '.join(sorted(unknown))}. Choose from {', '.join(ENTITY_TYPES)}.")
        if required := self.disabled_types & REQUIRED_TYPES:
            raise ValueError(f"These types cannot be turned off: {', '.join(sorted(required))}.")

    @property
    def enabled_types(self) -> list[str]:
        return [name for name in ENTITY_TYPES if name not in self.disabled_types]


DEFAULT_POLICY = ScrubPolicy()
