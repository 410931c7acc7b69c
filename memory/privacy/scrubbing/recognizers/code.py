"""Tells a variable from a literal, where code gives a password or a key its value: `User(password=hashed)`."""

import re

from .labels import Lead, Link

REACH = 200

_NAME = re.compile(r"[$@:]?[A-Za-z_]+\d?(?:\.[A-Za-z_]+\d?)*")
# A variable says what it holds, or is made of several words: pw, hashed, newValue.
_SAYS_SO = re.compile(r"(?:(?<![A-Za-z])|(?=[A-Z]))(?i:pass|pw|senha|hash|token|secret|key|input|value)")
_COMPOUND = re.compile(r"[a-z]+(?:[A-Z][a-z]+|[_.][a-z]+)+")
_KEYWORDS = frozenset({"text", "varchar", "bytes", "char", "await", "new"})
_OPEN_BRACKET = re.compile(r"(?:\w\(|\{)(?>[^(){}]++|\([^()]*+\))*+\Z")
_ARGUMENT_END = re.compile(r",|\s{0,3}[)}]")
_DECLARATION = re.compile(r"(?:\b(?:const|let|var|val|[Ss]tring|final|WHERE|AND|SET) |\b(?:self|this|user)\.|\$)\w*\Z")


def is_code(text: str, lead: Lead, value: re.Match[str]) -> bool:
    """Code quotes its literals. A settings file or a chat does not, so a bare name counts only with a sign of code."""
    if lead.link != Link.ASSIGNED:
        return False
    if value.start() > lead.start and text[lead.start] in "\"'":
        return _closes_string(text, lead)
    name, is_spaced = value[0], text[lead.label.end() : lead.start] == " = "
    says_so = bool(_NAME.fullmatch(name) and _SAYS_SO.search(name))
    if not (says_so or _COMPOUND.fullmatch(name) or name in _KEYWORDS):
        return False
    before = text[max(0, lead.label.start() - REACH) : lead.label.start()]
    if (_OPEN_BRACKET.search(before) and _ARGUMENT_END.match(text, value.end())) or _DECLARATION.search(before[-40:]):
        return True
    # People capitalise the passwords that they make up, as in MySecretPass.
    return name[0] in "$:" or (is_spaced and name[0].islower() and (says_so or name in _KEYWORDS))


def _closes_string(text: str, lead: Lead) -> bool:
    """In `print("Password: " + x + "!")` the quote after the label ends a string, and starts no value."""
    quote = text[lead.start]
    line = text[max(0, lead.label.start() - REACH) : lead.start].rpartition("\n")[2]
    return line.count(quote) % 2 == 1 and text.startswith((" +", "+", ")", ", ", " .", " <<", ";"), lead.start + 1)
