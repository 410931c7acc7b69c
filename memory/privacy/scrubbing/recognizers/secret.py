"""API keys, tokens and private keys. A random string is not enough, because ids and hashes look the same."""

import re
from collections.abc import Iterator

from ..cue_words import split_words
from .code import is_code
from .labels import Lead, Link, compile_label, find_labels, flatten_text
from .nearby import find_offered_values
from .spans import UUID, Span
from .values import find_values, read_value

_ISSUED = re.compile(
    r"""(?<![\w-])(?=[\w$.:=,/+-]{15})(?:
        (?:sk|rk|pk)[_-](?:live|test|prod)[_-][\w-]{8,}+ | sk[_-][\w-]{16,}+
      | (?:shb|whsec|gsk|hf|npm|r8|sbp|lin_api|ntn)_\w{20,}+
      | gh[pousr]_\w{16,}+ | github_pat_\w{20,}+ | gl(?:pat|ptt|rt|dt|sa)[_-][\w-]{16,}+ | x(?:ox[a-z]|app)-[\w-]{10,}+
      | (?:AKIA|ASIA)[A-Z0-9]{12,20}\b | AIza[\w-]{20,}+ | ya29\.[\w-]{16,}+(?>\.[\w-]++)*+ | GOCSPX-[\w-]{16,}+
      | SG\.[\w-]{12,64}+\.[\w-]{12,}+ | (?:SK|key-|dapi)[0-9a-f]{32}\b | shp(?:at|ss|ca|pa)_\w{20,}+
      | do[opr]_v1_\w{20,}+
      | (?:pypi|xai|pplx|nvapi|xkeysib|tskey|APP_USR|sq0atp|sq0csp|PMAK)-[\w-]{24,}+
      | (?:dckr_pat_|hvs\.|ATATT)[\w=-]{20,}+
      | AGE-SECRET-KEY-\w{20,}+ | eyJ[\w-]{8,}+(?>\.[\w-]{2,}+){1,4}+ | \d{8,10}:AA[\w-]{30,}+
      | [0-9a-f]{32}-us\d{1,2}\b | \$(?:2[aby]\$\d\d|argon2i?d?)\$[\w./+$=,]{20,}+
    )""",
    re.VERBOSE | re.ASCII,
)
_WEBHOOK = re.compile(r"(?:hooks\.slack\.com/(?:services|workflows)|discord(?:app)?\.com/api/webhooks)/([\w/-]{16,}+)")
_TELEGRAM_URL = re.compile(r"/bot(\d{8,10}:[\w-]{30,}+)")
_KEY_START = re.compile(r"-{3,5} ?BEGIN [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)? ?-{3,5}")
_KEY_END = re.compile(r"-{3,5} ?END [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)? ?-{3,5}")
_KEY_BODY = re.compile(r"(?>\s*+(?:[A-Z][\w-]{1,20}: [^\n]{1,80}|[A-Za-z0-9+/=]{16,}+|[A-Za-z0-9+/]{1,15}+=+))*+")
_KEY_MATERIAL = re.compile(r"[A-Za-z0-9+/=]{8}")
# After a host, the colon leads to a port. The password may hold an "@" itself, so the last one ends it.
URL_PASSWORD = re.compile(r"""://[^\s:/]{0,128}+:(?!\d{1,5}(?:[/?#,;]|\s))([^\s"<>\ufffc]{1,128})@(?=[\w\[\ufffc])""")

_LABEL = compile_label(
    "(?:api|access|secret|private|auth|signing|encryption|master|license|licence|account|app|client|subscription"
    "|service|product|activation) key(?: id| base)?|apitoken|authtoken|accesstoken|token|secret|key|bearer|basic"
    "|authorization|credentials?|cookie|sessionid|jsessionid|phpsessid|sig|signature"
    "|chave (?:de|da) api|chave (?:secreta|privada|de acesso)|chave|segredo|credencial"
)
# These name much else, so their value must look random.
_WEAK_LABELS = split_words("key chave basic sig signature cookie authorization credential credentials credencial")
_NOT_SECRET = split_words(
    "public pub publishable primary foreign unique cache idempotency partition sort object s3 redis row routing dedupe",
    "dedup lookup storage file issue project message translation gpg pgp host page next continuation cursor sync",
)
_LAST_WORD = re.compile(r"([a-z0-9]+)[ _-]?\Z")
_TOKEN = re.compile(r"[\w+/=.~:|!@#$%^&*-]+")
_NAME = re.compile(r"(?:[a-z]+\d{0,2}|[A-Z]+\d{0,2}|\d+[a-z]?)(?>[_./:-](?:[a-z]+\d{0,2}|[A-Z]+\d{0,2}|\d+[a-z]?))*+")
_RANDOM = re.compile(r"(?=(?:\D*+\d){2})(?=.*[A-Za-z\d]{16})[\w+/=-]{20,200}")
_SEED_LABEL = compile_label("(?:seed|recovery|backup) phrase|mnemonic|frase (?:de recuperacao|semente)")
_SEED = re.compile(r"[^\n:]{0,20}?(?:: ?| is | e )\s?[\"']?((?:[a-z]{3,8},? ){11,23}[a-z]{3,8}\b)")


def find_secrets(text: str) -> Iterator[Span]:
    for match in _ISSUED.finditer(text):
        if _looks_issued(match[0]):
            yield Span(*match.span(), 1.0)
    for pattern in (_WEBHOOK, _TELEGRAM_URL, URL_PASSWORD):
        for match in pattern.finditer(text):
            if read_value(match[1], 0):
                yield Span(*match.span(1), 1.0)
    yield from _find_private_keys(text)
    done = 0
    for lead, value in find_values(text, _LABEL):
        if lead.start >= done and _is_secret(text, lead, value[0]) and not is_code(text, lead, value):
            done = value.end()
            yield Span(*value.span(), 0.9)
    flat = flatten_text(text)
    labels = [label for label in find_labels(text, flat, _LABEL) if label[0] not in _WEAK_LABELS]
    for value in find_offered_values(text, [label for label in labels if not _is_public(label)]):
        if _RANDOM.fullmatch(value[0]) and not _NAME.fullmatch(value[0]) and not UUID.fullmatch(value[0]):
            yield Span(*value.span(), 0.6)
    for label in find_labels(text, flat, _SEED_LABEL):
        if seed := _SEED.match(flat, label.end()):
            yield Span(*seed.span(1), 0.85)


def _looks_issued(value: str) -> bool:
    """Tell a key from a name that starts alike, such as hf_hub_download_timeout, and from a row of x's."""
    return value.startswith(("AKIA", "ASIA")) or (
        len(set(value[-12:])) > 2 and (any(map(str.isdigit, value)) or not value.islower())
    )


def _find_private_keys(text: str) -> Iterator[Span]:
    starts = list(_KEY_START.finditer(text))
    for start, following in zip(starts, [*starts[1:], None], strict=False):
        limit = following.start() if following else len(text)
        end = _KEY_END.search(text, start.end(), limit) or _KEY_BODY.match(text, start.end(), limit)
        # Prose that names the two lines has no key between them.
        if end and end.end() > start.end() and _KEY_MATERIAL.search(text, start.end(), end.end()):
            yield Span(start.start(), end.end(), 1.0)


def _is_public(label: re.Match[str]) -> bool:
    qualifier = _LAST_WORD.search(label.string, max(0, label.start() - 14), label.start())
    return bool(qualifier and qualifier[1] in _NOT_SECRET and label[0] in ("key", "token", "signature"))


def _is_secret(text: str, lead: Lead, value: str) -> bool:
    label = lead.label
    if len(value) < 6 or not _TOKEN.fullmatch(value) or value.lower() in ("bearer", "digest"):
        return False
    if _is_public(label):
        return False
    is_variable = text[label.start() - 1 : label.start()] == "_" and text[label.start()].isupper()
    if UUID.fullmatch(value):
        return lead.link > Link.LOOSE and (is_variable or label[0] not in _WEAK_LABELS)
    has_digit = any(map(str.isdigit, value))
    is_mixed = sum(map(str.isupper, value)) > len(value) / 4 and any(map(str.islower, value))
    is_random = (has_digit or is_mixed) and not _NAME.fullmatch(value)
    if (label[0] in _WEAK_LABELS and not is_variable) or lead.link == Link.LOOSE:
        is_header = label[0] == "basic" and is_mixed and len(value) >= 12
        return is_random and (is_header or (len(value) >= 20 and (is_mixed or value.replace("_", "").isalnum())))
    is_setting = lead.link == Link.ASSIGNED and (label[0] not in ("token", "secret", "key", "segredo") or is_variable)
    if is_setting and (has_digit or text[lead.start - 1] == "=" or text[lead.start] in "\"'" or "-" in value):
        return True
    has_both = has_digit and any(map(str.isalpha, value))
    return (is_random and len(value) >= 8) or (has_both and len(value) >= 12 and lead.link >= Link.STATED)
