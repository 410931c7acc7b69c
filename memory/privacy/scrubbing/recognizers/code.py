"""Tells a variable from a literal, where code gives a password or a key its value: `User(password=hashed)`."""

import re

from .labels import Lead, Link

_NAME = re.compile(r"(?:[$@:]|this\.|self\.)?[A-Za-z_]+\d?(?:\.[A-Za-z_]+\d?)*|\$\d\d?")
# A name that says what it holds: hashed_password, newPwd, apiKey.
_SAYS_SO = re.compile(
    r"(?:(?<![A-Za-z])|(?=[A-Z]))(?i:pass(?:word|wd|phrase)?|pwd?|senha|hash(?:ed)?|token|secret|key)"
)
_COMPOUND = re.compile(r"[a-z][A-Z]|[A-Za-z][_.][A-Za-z]|\A[$@:]")
_TYPES = frozenset({"text", "varchar", "password", "any", "bytes", "char", "await", "new", "input"})
_OPEN_BRACKET = re.compile(r"(?:\w\(|\{)[^(){}]*\Z")
_ARGUMENT_END = re.compile(r"[,)]|\s{0,3}[)}]")
_DECLARATION = re.compile(r"(?:\b(?:const|let|var|val|[Ss]tring|final|WHERE|AND|SET) |[\w)]\.|\$)\w*\Z")
REACH = 200


def is_code(text: str, lead: Lead, value: re.Match[str]) -> bool:
    """Code quotes its literals. A settings file or a chat does not, so a bare name counts only with a sign of code."""
    if lead.link != Link.ASSIGNED:
        return False
    if value.start() > lead.start and text[lead.start] in "\"'":
        return _closes_string(text, lead)
    if not _NAME.fullmatch(value[0]):
        return False
    sign, before = text[lead.label.end() : lead.start], text[max(0, lead.label.start() - REACH) : lead.label.start()]
    if _OPEN_BRACKET.search(before) and _ARGUMENT_END.match(text, value.end()):
        return True
    if "=" in sign and _DECLARATION.search(before[-40:]) and (" " in sign or not before.endswith(".")):
        return True
    is_compound = bool(_COMPOUND.search(value[0])) and not any(map(str.isdigit, value[0].lstrip("$12")))
    if is_compound and (_SAYS_SO.search(value[0]) or value[0][0] in "$:") and _is_programmers(value[0]):
        return True
    return sign == " = " and value[0].lower() in _TYPES


def _is_programmers(name: str) -> bool:
    """People capitalise the passwords that they make up, as in MySecretPass."""
    return not name[0].isupper() and (name[0] not in "$@" or bool(_SAYS_SO.search(name)) or name[1:].isdigit())


def _closes_string(text: str, lead: Lead) -> bool:
    """In `print("Password: " + x + "!")` the quote after the label ends a string, and starts no value."""
    quote = text[lead.start]
    line = text[max(0, lead.label.start() - REACH) : lead.start].rpartition("\n")[2]
    return line.count(quote) % 2 == 1 and text.startswith((" +", "+", ")", ", ", " .", " <<", ";"), lead.start + 1)
