"""Passwords. Only a label gives one away, and the weaker its link, the less the value may look like a word."""

import re
from collections.abc import Iterator

from ..vocabulary import PASSWORD_REMARKS
from .labels import Lead, Link, compile_label, find_labels, find_leads, flatten_text
from .spans import Span
from .values import find_values, is_quantity, read_value

_LABEL = compile_label(
    "pas{1,3} w(?:or|ro|r|o)d|passwords|passwd|pass phrase|passcode|pass|pgpassword|pwd|pswd|psw|pw|psk"
    "|wi fi key|senhas?|palavra passe|frase secreta"
)
# These are everyday words too.
_WEAK_LABELS = ("pass", "passwords", "senhas")
_TICKETS = ("boarding ", "season ", "bus ", "day ", "rail ", "ski ", "gym ", "parking ", "first ", "second ")
_TECHNICAL = re.compile(
    r"""(?:sha|md|aes|rsa|argon|pbkdf|base|utf|oauth|wpa|auth|hs|rs|ipv|win|windows|office|fido)-?\d+(?:id|i|d)?(?:-\w+)?
    | 1password | 2fa | v?\d+(?:[.:/-]\d+)+ | v\d+ | \d+\+ | \#\d+
    | \d+-[a-zà-ÿ-]+ | \d{1,3}(?:st|nd|rd|th|[ap]m|h\d*|x|min)
    | (?-i:[A-Z]{2,6}-\d+) | [^@]+@[\w-]+(?:\.[a-z]{2,})+""",
    re.VERBOSE | re.IGNORECASE,
)
_WORDS = re.compile(r"[^\W\d_]+(?:['/-][^\W\d_]+)*")
_INFLECTED = re.compile(r".{3,}(?:ed|ing|ly|ble|less|ous|ful|ive|[ai]d[ao]s?|vel|mente|ndo|ria)")
_CLAUSE_END = re.compile(r"""[.,;!)"']| ?(?:\n|\Z)| [(-]| (?:btw|and|but|if|for|lol|all|tudo|mas|se|e|ok|viu)\b""")
_CHANGE = re.compile(r"\b(?:changed|(?:re)?set|updated|mudei|troquei|alterei)\b")
_PHRASE = re.compile(r"[a-z]{3,12}(?: [a-z]{3,12}){1,7}(?=[.,;]| ?\n| ?\Z)")
_SECOND_OF_PAIR = re.compile(r"[\w.@-]{1,64}(?: ?/ ?| and | e |:)(?=\S)")
_LOGIN = compile_label("login|logon|log in with|credentials|creds|credenciais|acesso")
_LOGIN_PAIR = re.compile(r"[\w.@-]{1,64}(?: ?/ ?|:)(?=[^\s/]{7,64}+(?!\S))")
_NAMED_AFTER = re.compile(r" (?:is|as|e|como) (?:(?:my|the|our|your|a|minha|sua) )?(?:[\w-]+ )?(?:password|senha)\b")
_LAST_TOKEN = re.compile(r"(?<!\S)\S++\Z")
_COMMAND = re.compile(
    r"""(?:curl\ (?:[^\n]{0,120}?\ )?(?:-u|--user)\ ?["']?[^\s:]{1,64}:|mysql(?:dump)?\ (?:[^\n]{0,120}?\ )?-p
    |(?:sshpass|docker\ login)\ (?:[^\n]{0,80}?\ )?-p\ ?
    |(?:IDENTIFIED\ BY|identified\ by)\ (?=["']))["']?([^\s"'\ufffc]{3,200})""",
    re.VERBOSE,
)


def find_passwords(text: str) -> Iterator[Span]:
    done = 0
    for lead, value in find_values(text, _LABEL):
        if lead.start >= done and (span := _judge_value(text, lead, value)):
            done = span.end
            yield span
    for lead in find_leads(text, _LOGIN):
        yield from _read_second(text, _LOGIN_PAIR.match(text, lead.start), Link.LOOSE)
    for named in _NAMED_AFTER.finditer(flatten_text(text)):
        token = _LAST_TOKEN.search(text, max(0, named.start() - 64), named.start())
        if token and (word := read_value(text, token.start())) and _is_password(word[0], Link.BESIDE):
            yield Span(*word.span(), 0.8)
    for command in _COMMAND.finditer(text):
        if read_value(command[1], 0):
            yield Span(*command.span(1), 0.95)


def is_password_field(label: str, value: str) -> bool:
    """Whether a JSON key says that all of its value is a password, whatever that looks like."""
    flat = flatten_text(label)
    is_named = any(
        found.end() == len(flat) and found[0] not in _WEAK_LABELS for found in find_labels(label, flat, _LABEL)
    )
    return is_named and any(map(str.isalnum, value)) and read_value(value, 0) is not None


def _judge_value(text: str, lead: Lead, value: re.Match[str]) -> Span | None:
    link = lead.link
    if lead.label[0] == "pass" and lead.label.string.endswith(_TICKETS, 0, lead.label.start()):
        return None
    if lead.label[0] in _WEAK_LABELS and text[lead.label.end() : lead.start] != "=":
        link = Link.BESIDE if link >= Link.STATED else Link.LOOSE
    if text.endswith((" and ", " e ", "/"), 0, lead.label.start()) and link >= Link.STATED:
        for span in _read_second(text, _SECOND_OF_PAIR.match(text, lead.start), Link.BESIDE):
            return span
    is_quoted = value.start() > lead.start and text[lead.start] != "("
    if link >= Link.STATED and (is_quoted or text[lead.start - 1] == "="):
        return Span(*value.span(), 0.95)
    if _is_password(value[0], link) and not (value[0].isdigit() and is_quantity(text, value.end())):
        return Span(*value.span(), 0.95)
    if is_quoted and link == Link.BESIDE and " " not in value[0] and not _is_remark(value[0]):
        return Span(*value.span(), 0.8)
    is_changed = text.endswith((" to ", " para ", " pra "), 0, lead.start) and _CHANGE.search(
        lead.label.string, max(0, lead.label.start() - 30), lead.start
    )
    if (link >= Link.STATED or (is_changed and len(value[0]) >= 8)) and _WORDS.fullmatch(value[0]):
        phrase = _PHRASE.match(text, lead.start)
        if phrase and (phrase[0].count(" ") >= 3 or "rase" in lead.label[0]):
            return None if any(map(_is_remark, phrase[0].split())) else Span(*phrase.span(), 0.6)
        if len(value[0]) >= 4 and not _is_remark(value[0]) and _CLAUSE_END.match(text, value.end()):
            return Span(*value.span(), 0.7)
    return None


def _read_second(text: str, first: re.Match[str] | None, link: Link) -> Iterator[Span]:
    """Read the password of "admin / X"."""
    if first and (value := read_value(text, first.end())) and "/" not in value[0] and _is_password(value[0], link):
        yield Span(*value.span(), 0.8)


def _is_password(value: str, link: Link) -> bool:
    """Whether it is unlike any word that could follow the label in an ordinary sentence."""
    if len(value) < 4 or " " in value or not any(map(str.isalnum, value)):
        return False
    if _TECHNICAL.fullmatch(value):
        return link == Link.ASSIGNED and "@" not in value
    if _WORDS.fullmatch(value):
        capitals = sum(map(str.isupper, value[1:]))
        return link >= Link.STATED and (value.count("-") >= 2 or (0 < capitals < len(value) / 2 and len(value) >= 10))
    if link > Link.LOOSE:
        return link >= Link.STATED or any(sign.isdigit() or sign in "!@#$%&*" for sign in value)
    has_sign = any(sign in "!@#$%&*" for sign in value)
    return (
        len(value) >= 7
        and any(map(str.isdigit, value))
        and any(map(str.isalpha, value))
        and (has_sign or (value.isalnum() and not value.isupper() and sum(map(str.isalpha, value)) >= 5))
    )


def _is_remark(word: str) -> bool:
    flat = flatten_text(word)
    return flat in PASSWORD_REMARKS or "'" in flat or bool(_INFLECTED.fullmatch(flat))
