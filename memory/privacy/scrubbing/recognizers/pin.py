"""PINs, and the short codes of cards, doors and logins."""

import re
from collections.abc import Iterator

from .labels import Link, compile_label, find_leads, flatten_text
from .spans import NUMBER_END, Span
from .values import is_quantity

LABEL = compile_label(
    "pin|pincode|puk|otp|cvv2?|cvc2?|passcode|(?:security|verification|access|door|gate|alarm|unlock|lock|lockbox|entry"
    "|safe|keypad|garage|2fa|mfa|one time|login|auth|authentication|sms|backup|recovery) code|(?:safe|lock) combination"
    "|(?:code|combination|combo) (?:for|to|on) (?:the|my|our) (?:[a-z]{1,10} )??"
    "(?:door|gate|alarm|safe|lock|padlock|lockbox|locker|garage|keypad|building)|keypad"
    "|codigo (?:de|do|da) (?:seguranca|verificacao|acesso|autenticacao|desbloqueio|portao|porta"
    "|alarme|cofre|sms|cadeado|fechadura)"
)
_PIN = re.compile(
    rf"""["'`]?(\d{{3}}[ -]\d{{3}}|\d{{4,5}}[ -](?!20\d\d)\d{{4,5}}"""
    r"|\d\d(?:[ -]\d\d){1,3}|\d(?:[ -]\d){3,7}|\d{3,8})"
    rf"{NUMBER_END}(?![\w/:])"
)
_AS_VERB = re.compile(r"(?:\b(?:to|let'?s|please|pls|can|we|i|you|will|should|just|and|gpio)|'ll) \Z")
_NAMED_AFTER = re.compile(
    r" (?:is|as|e|como) (?:(?:my|the|o|meu) ){0,2}(?:\w+ )?"
    r"(?:pin|(?:door|gate|alarm) code|codigo d[oa] (?:portao?|alarme))\b"
    r"|[,.-] (?:it's|that's|that is|esse e) (?:(?:my|the|o|meu) ){1,2}(?:\w+ )?pin\b"
)
_BEFORE = re.compile(r"(?<![\w.-])(\d{4,8})(?:(?: [a-z]+){1,5} ?(?=[,.-]))?[,.-]?\Z")


def find_pins(text: str) -> Iterator[Span]:
    for label, start, link in find_leads(text, LABEL):
        pin = _PIN.match(text, start)
        if not pin or is_quantity(text, pin.end()):
            continue
        if label[0] == "pin":
            is_verb = _AS_VERB.search(label.string, max(0, label.start() - 8), label.start())
            may_be_year = link == Link.LOOSE and pin[1].startswith(("19", "20"))
            if len(pin[1]) < 4 or may_be_year or (is_verb and link < Link.STATED and text[label.start()] == "p"):
                continue
        yield Span(*pin.span(1), 0.95)
    for named in _NAMED_AFTER.finditer(flatten_text(text)):
        if pin := _BEFORE.search(text, max(0, named.start() - 40), named.start() + (named[0][0] != " ")):
            yield Span(*pin.span(1), 0.85)
