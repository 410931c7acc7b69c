"""Public IP addresses. Private and loopback ones lead to nobody, and four small numbers are usually a version."""

import re
from collections.abc import Iterator
from ipaddress import IPv6Address

from .labels import flatten_text
from .spans import Span

_OCTET = r"(?:25[0-5]|2[0-4]\d|[01]?\d?\d)"
_V4 = re.compile(rf"(?=\d)(?<![^\W_])(?<!\d\.){_OCTET}(?:(?:\.|\[\.\]){_OCTET}){{3}}(?![^\W_]|\.\d)")
# Private, loopback, link-local, carrier-grade NAT, multicast and netmasks; then whole networks and browser versions.
_NOT_PUBLIC = re.compile(
    r"(?:0|10|127|169\.254|172\.(?:1[6-9]|2\d|3[01])|192\.168|100\.(?:6[4-9]|[7-9]\d|1[01]\d|12[0-7])"
    r"|22[4-9]|2[3-5]\d)\..*|.*\.0\.0"
)
_PREFIX_LENGTH = re.compile(r"/[12]?\d\b")
_VERSION_BEFORE = re.compile(
    r"(?:\b(?:v|ver|versions?|versao|versoes|build|release|firmware|driver|kernel|assembly|patch|sdk|section|secao"
    r"|clause|clausula|item|chapter|capitulo|oid|rev|revision)\b[ .:=\"']{0,4}(?:(?:is|to|from|e|para|pra|de|da) )?"
    r"|[=~>]=|version\W{1,4})\Z"
)
_NETWORK_WORD = re.compile(
    r"(?<![a-z])(?:ips?|ipv4|addr|address|dns|nameserver|resolver|host|server|ping|ssh|https?|block(?:ed)?|allowlist"
    r"|whitelist|login|logged|connect\w*|traffic|requests?|endereco|servidor|acesso|bloque\w+)(?![a-z])"
)
_V6 = re.compile(r"(?<![\w.])[0-9A-Fa-f]{4}:[0-9A-Fa-f:]{2,36}+(?!\w)")


def find_ip_addresses(text: str) -> Iterator[Span]:
    for match in _V4.finditer(text) if "." in text else ():
        address = match[0].replace("[.]", ".")
        if _NOT_PUBLIC.fullmatch(address) or (address.endswith(".0") and _PREFIX_LENGTH.match(text, match.end())):
            continue
        before = flatten_text(text[max(0, match.start() - 32) : match.start()])
        if _VERSION_BEFORE.search(before):
            continue
        first, second, third, _ = map(int, address.split("."))
        if first > 30 or second > 30 or third > 30 or _NETWORK_WORD.search(before):
            yield Span(*match.span(), 0.95)
    for match in _V6.finditer(text) if ":" in text else ():
        address = match[0] if match[0].endswith("::") else match[0].rstrip(":")
        if _is_public_v6(address):
            yield Span(match.start(), match.start() + len(address), 0.95)


def _is_public_v6(value: str) -> bool:
    try:
        IPv6Address(value)
    except ValueError:
        return False
    if "::" in value:  # Outside 2000::/3 this is likelier a slice or a scope operator.
        return value[0] in "23" and not value.endswith("::")
    return value[0] not in "fF0"
