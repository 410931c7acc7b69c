"""One function for each type: it reads folded text and yields the spans to remove, in time linear in the text."""

from collections.abc import Callable, Iterable

from ..policy import BR_CPF, CREDIT_CARD, EMAIL_ADDRESS, PHONE_NUMBER
from .card import find_cards
from .cpf import find_cpfs
from .email import find_emails
from .phone import find_phones
from .spans import Span

Finder = Callable[[str], Iterable[Span]]

FINDERS: dict[str, Finder] = {
    EMAIL_ADDRESS: find_emails,
    PHONE_NUMBER: find_phones,
    CREDIT_CARD: find_cards,
    BR_CPF: find_cpfs,
}
