"""Passwords. Only a label gives one away, and the weaker its link, the less the value may look like a word."""

import re
from collections.abc import Iterator

from ..cue_words import PASSWORD_REMARKS
from .code import is_code
from .labels import Lead, Link, compile_label, find_labels, find_leads, flatten_text
from .nearby import find_offered_values
from .spans import Span
from .values import find_values, is_quantity, read_value

LABEL = compile_label(
    "pas{1,3} w(?:or|ro|r|o)d|passwords|passwd|pass phrase|passcode|pass|pgpassword|pwd|pswd|psw|pw|psk"
    "|wi fi key|senhas?|palavra passe|frase secreta"
)
# These are everyday words too.
_WEAK_LABELS = ("pass", "passwords", "senhas")
_TICKETS = ("boarding ", "season ", "bus ", "day ", "rail ", "ski ", "gym ", "parking ", "first ", "second ")
_TECHNICAL = re.compile(
    r"""(?:sha|md|aes|rsa|argon|pbkdf|base|utf|oauth|wpa|auth|hs|rs|[bs]crypt|ipv|win|windows|office|fido)-?\d+(?:id|i|d)?(?:-\w+)?
    | 1password | 2fa | v?\d+(?:[.:/-]\d+)+ | v\d+ | \d+\+ | \#\d+
    | \d+-[a-zà-ÿ-]+ | \d{1,3}(?:st|nd|rd|th|[ap]m|h\d*|x|min)
    | (?-i:[A-Z]{2,6}-\d+) | [^@]+@[\w-]+(?:\.[a-z]{2,})+""",
    re.VERBOSE | re.IGNORECASE,
)
_WORDS = re.compile(r"[^\W\d_]+(?:['/-][^\W\d_]+)*")
_INFLECTED = re.compile(r".{3,}(?:ed|ing|ly|ble|less|ous|ful|ive|[ai]d[ao]s?|vel|mente|ndo|ria)")
_CLAUSE_END = re.compile(r"""[.,;!)}"']| ?(?:\n|\Z)| [(-]| (?:btw|and|but|if|for|lol|all|tudo|mas|se|e|ok|viu)\b""")
_CHANGE = re.compile(r"\b(?:changed|(?:re)?set|updated|mudei|mudou|troquei|alterei)\b")
_PHRASE = re.compile(r"[a-z]{3,12}(?: [a-z]{3,12}){1,7}?(?: \d{1,4})?(?=[.,;]| ?\n| ?\Z| (?:if|and|but|se|mas) )")
# A word and a number, or letters with both a digit and a sign. Ids and hashes are neither.
_INVENTED = re.compile(r"[^\W\d_]{5,20}_?\d{2,6}|(?=.*\d)(?=.*[^\W\d_]{3})(?=.+[!@#$%&*])[\w!@#$%&*-]{7,40}")
_SPACED_DIGITS = re.compile(r"\d{1,4}(?: \d{1,4}){1,7}(?=[.,;!]?(?:\s|\Z))(?! ?\d)")
_NETWORK_KEY = compile_label("wi fi|wlan|wpa2?")
_KEY_IS = re.compile(r"[^.\n]{0,40}? (?:key is|code is|chave e|key:|chave:) ")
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
    answered = set()
    for lead, value in find_values(text, LABEL):
        if lead.start >= done and (span := _judge_value(text, lead, value)):
            done = span.end
            answered.add(lead.label.start())
            yield span
    for lead in find_leads(text, _LOGIN):
        yield from _read_second(text, _LOGIN_PAIR.match(text, lead.start), Link.LOOSE)
    for named in _NAMED_AFTER.finditer(flatten_text(text)):
        token = _LAST_TOKEN.search(text, max(0, named.start() - 64), named.start())
        if token and (word := read_value(text, token.start())) and _is_password(word[0], Link.BESIDE):
            yield Span(*word.span(), 0.8)
    yield from _find_distant_passwords(text, answered)
    for command in _COMMAND.finditer(text):
        if read_value(command[1], 0):
            yield Span(*command.span(1), 0.95)


def is_password_field(label: str, value: str) -> bool:
    """Whether a JSON key says that all of its value is a password, whatever that looks like."""
    flat = flatten_text(label)
    is_named = any(
        found.end() == len(flat) and found[0] not in _WEAK_LABELS for found in find_labels(label, flat, LABEL)
    )
    return is_named and any(map(str.isalnum, value)) and read_value(value, 0) is not None


def _find_distant_passwords(text: str, answered: set[int]) -> Iterator[Span]:
    flat = flatten_text(text)
    labels = [
        label
        for label in find_labels(text, flat, LABEL)
        if label[0] not in _WEAK_LABELS and label.start() not in answered
    ]
    for value in find_offered_values(text, labels):
        if _INVENTED.fullmatch(value[0]) and not _TECHNICAL.fullmatch(value[0]):
            yield Span(*value.span(), 0.6)
    for network in find_labels(text, flat, _NETWORK_KEY):
        if key := _KEY_IS.match(flat, network.end()):
            word = read_value(text, key.end())
            if word and _is_password(word[0], Link.LOOSE):
                yield Span(*word.span(), 0.7)


def _judge_value(text: str, lead: Lead, value: re.Match[str]) -> Span | None:
    link = lead.link
    if is_code(text, lead, value) or _is_heading(text, lead, value):
        return None
    if lead.label[0] == "pass" and lead.label.string.endswith(_TICKETS, 0, lead.label.start()):
        return None
    if lead.label[0] in _WEAK_LABELS and text[lead.label.end() : lead.start] != "=":
        link = Link.BESIDE if link >= Link.STATED else Link.LOOSE
    if text.endswith((" and ", " e ", "/"), 0, lead.label.start()) and link >= Link.STATED:
        for span in _read_second(text, _SECOND_OF_PAIR.match(text, lead.start), Link.BESIDE):
            return span
    if link >= Link.STATED and (digits := _SPACED_DIGITS.match(text, lead.start)):
        return None if is_quantity(text, digits.end()) else Span(*digits.span(), 0.9)
    is_quoted = value.start() > lead.start and text[lead.start] not in "(*"
    if link >= Link.STATED and (is_quoted or text[lead.start - 1] == "="):
        return Span(*value.span(), 0.95)
    if _is_password(value[0], link) and not (value[0].isdigit() and is_quantity(text, value.end())):
        return Span(*value.span(), 0.95)
    if is_quoted and link == Link.BESIDE and value[0].count(" ") < 4 and not any(map(_is_remark, value[0].split())):
        return Span(*value.span(), 0.8)
    is_changed = text.endswith((" to ", " as ", " para ", " pra "), 0, lead.start) and _CHANGE.search(
        lead.label.string, max(0, lead.label.start() - 30), lead.start
    )
    if is_changed and _is_password(value[0], Link.STATED) and value[0].isalpha():
        return Span(*value.span(), 0.7)
    if (link >= Link.STATED or (is_changed and len(value[0]) >= 7)) and _WORDS.fullmatch(value[0]):
        phrase = _PHRASE.match(text, lead.start)
        is_long = phrase and (phrase[0].count(" ") >= 2 or "rase" in lead.label[0])
        if phrase and is_long and not any(map(_is_remark, phrase[0].split())):
            return Span(*phrase.span(), 0.6)
        if len(value[0]) >= 4 and not _is_remark(value[0]) and _CLAUSE_END.match(text, value.end()):
            return Span(*value.span(), 0.7)
    return None


def _is_heading(text: str, lead: Lead, value: re.Match[str]) -> bool:
    """Whether a word in an outline says something about passwords: "**Password**: Choose a long one"."""
    if not (value[0].isalpha() and value[0].istitle()) or text[lead.start] in "\"'`":
        return False
    opens_line = "\n" in text[lead.label.end() : lead.start]
    return text.startswith((":", "**:"), value.end()) or (opens_line and text.startswith(" ", value.end()))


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
