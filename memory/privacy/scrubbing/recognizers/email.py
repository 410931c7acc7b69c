"""E-mail addresses, written plainly or spelled out. The search works outwards from each "at", which keeps it linear."""

import re
from collections.abc import Iterator

from ..cue_words import LINKING_WORDS, split_words
from ..cues import Evidence, weigh_context
from ..policy import EMAIL_ADDRESS
from .secret import URL_PASSWORD
from .spans import Span

MAX_LOCAL_LENGTH = 256
MAX_SPELLED_PARTS = 6

_SIGNS = {
    "@": "at|arroba",
    ".": "dot|ponto",
    "_": "underscore|underline",
    "-": "dash|hyphen|h[ií]fen|tra[cç]o",
    "+": "plus",
}
_PROVIDERS = "gmail|hotmail|outlook|yahoo|icloud|protonmail|proton|aol|gmx|fastmail|uol|bol|sapo"
_SPOKEN_ENDINGS = split_words("com org net edu gov mil int info biz dev app xyz tech online email cloud site example")
# Endings that are not top-level domains: logo@2x.png, getty@tty1.service.
_FILE_ENDINGS = split_words(
    "png jpg jpeg gif svg webp avif ico pdf js mjs ts tsx jsx css json html txt yaml yml tar tgz gz",
    "service socket timer",
)
# The "at" after these is a preposition: "I work at example dot com".
_NOT_MAILBOXES = LINKING_WORDS | split_words(
    "work works worked working look looks looked looking live lives hosted available found online up out be am were",
    "site website docs page blog more account accounts email mail job engineer running apply register shop sign you",
    "in meet down intern interned started bought ordered hired them",
)
_EVENTS = split_words(
    "outage outages downtime incident breach bug bugs error errors issue issues problem problems news article articles",
    "story search login signup inbox support team staff jobs layoffs traffic ads servers prices weather scores",
)


def _spell(words: str) -> str:
    return rf" ?[\[({{<] ?(?:{words}) ?[\])}}>] ?| (?:{words}) | -(?:{words})- "


# Scripts that separate their words. In the others, the sentence would run into the address.
_LETTER = r"0-9A-Za-zÀ-ÖØ-öø-ɏ\u0300-\u052f\u1e00-\u1eff"
_LABEL = rf"(?>[{_LETTER}][{_LETTER}_-]{{0,62}}|[^\W_]{{1,63}})"
_ENDING = r"(?:xn--[a-z0-9-]{2,59}+|[a-zа-я]{2,24}+)"
_SPELLED_DOT = _spell(_SIGNS["."] + r"|\.") + r"|(?: \.|\. )(?=(?-i:com|org|net)\b)"
_DOT = rf"(?:\.|{_SPELLED_DOT})"

_AT = re.compile(rf"{_spell(_SIGNS['@'] + '|@')}| ?@ ?", re.IGNORECASE)
_PLAIN_DOMAIN = re.compile(rf"(?:{_LABEL}\.){{1,8}}(?P<ending>{_ENDING})|\[[\d.]{{7,15}}\]", re.IGNORECASE)
_SPELLED_DOMAIN = re.compile(
    rf"(?:{_LABEL}(?:{_DOT}|{_spell(_SIGNS['-'])})){{0,5}}{_LABEL}{_DOT}(?P<ending>{_ENDING})", re.IGNORECASE
)
_SPELLING_AHEAD = re.compile(r"[\w.-]{1,128}+(?: ?[\[({<]| [-.cdhnopt])", re.IGNORECASE)  # Saves a slow match.
_PROVIDER = re.compile(rf"(?:{_PROVIDERS})\b(?:,com\b)?", re.IGNORECASE)
# "My gmail is ada.l" is as good as the whole address.
_MAILBOX_ALONE = re.compile(
    rf"\b(?:[Mm]y|[Mm]eu) (?i:{_PROVIDERS})(?: is| é|:) ([a-z]\w{{1,30}}+(?>\.\w{{1,30}}+){{0,3}}+)(?![@'-])"
)
_VERSION = re.compile(r"v?\d+\.(?:\d|x\b)")
_LOCAL_BACKWARDS = re.compile(rf"[{_LETTER}_.+%'*-]+|\"[^\"\n@]{{1,64}}\"|\w{{1,64}}")
_JOINER = re.compile(rf"(?:{_spell('|'.join(words for sign, words in _SIGNS.items() if sign != '@'))}|\[\.\])\Z", re.I)
_INTRODUCTION = re.compile(r"(?:\b(?:to|is|it's|i'm|me|at|on|use|try|or|é|pra|para)|[:,(-]) ?\Z", re.IGNORECASE)
_REMOTE_LOGIN = re.compile(r"\b(?:ssh|scp|sftp|rsync|mosh)(?: -\w(?: [^\s-]\S*)?)* \Z")
_GIT_HOSTS = ("git@github.com", "git@gitlab.com", "git@bitbucket.org")
_REMOTE_PATH = re.compile(r":(?:[~/]|[\w.-]{1,64}/)|:\d{2,5}\b|/")
_SPELLED_SIGNS = [(re.compile(_spell(f"{words}|{re.escape(sign)}"), re.I), sign) for sign, words in _SIGNS.items()]


def find_emails(text: str) -> Iterator[Span]:
    done = 0
    # In postgres://app:password@host, the "@" joins no address.
    taken = {place for login in URL_PASSWORD.finditer(text) for place in range(login.start(1), login.end())}
    for at in _AT.finditer(text):
        if at.start() > done and at.start() not in taken and (span := _read_address(text, at, done)):
            done = span.end
            yield span
    for mailbox in _MAILBOX_ALONE.finditer(text):
        if not mailbox[1].isalpha() and not _VERSION.match(mailbox[1]):
            yield Span(*mailbox.span(1), 0.6)


def unspell_email(value: str) -> str:
    for pattern, sign in _SPELLED_SIGNS:
        value = pattern.sub(sign, value)
    return value.replace(" ", "")


def _read_address(text: str, at: re.Match[str], floor: int) -> Span | None:
    end = _find_domain_end(text, at)
    if end is None:
        return None
    start = _find_local_start(text, at.start(), floor)
    if start == at.start():
        return None
    if at[0] == "@" and " " not in text[at.end() : end]:
        return None if _is_login(text, start, at.start(), end) else Span(start, end, 1.0)
    start = _extend_spelled_local(text, start, floor)
    if at[0].strip().lower() in ("at", "@") and _is_prose(text, start, at, end):
        return None
    return Span(start, end, 0.85)


def _find_domain_end(text: str, at: re.Match[str]) -> int | None:
    if _VERSION.match(text, at.end()):
        return None
    plain = _PLAIN_DOMAIN.match(text, at.end())
    if not (plain and at[0] == "@") and _SPELLING_AHEAD.match(text, at.end()):
        spelled = _SPELLED_DOMAIN.match(text, at.end())
        if spelled and (len(spelled["ending"]) == 2 or spelled["ending"].lower() in _SPOKEN_ENDINGS):
            return spelled.end()
    if plain:
        return None if (plain["ending"] or "").lower() in _FILE_ENDINGS else plain.end()
    provider = _PROVIDER.match(text, at.end())  # "ada@gmail" is as good as the whole address.
    return provider.end() if provider else None


def _find_local_start(text: str, end: int, floor: int) -> int:
    match = _LOCAL_BACKWARDS.match(text[max(floor, end - MAX_LOCAL_LENGTH) : end][::-1])
    if not match:
        return end
    local = match[0][::-1].rpartition("...")[2]
    return end - len(local.lstrip(".+%'*-_"))


def _extend_spelled_local(text: str, start: int, floor: int) -> int:
    for _ in range(MAX_SPELLED_PARTS):
        joiner = _JOINER.search(text, max(floor, start - 16), start)
        if not joiner or (earlier := _find_local_start(text, joiner.start(), floor)) == joiner.start():
            break
        start = earlier
    return start


def _is_login(text: str, start: int, at: int, end: int) -> bool:
    """Tell git@host:repo, ssh deploy@host and https://deploy@host/ from addresses."""
    before = text[max(0, start - 60) : start]
    if _REMOTE_LOGIN.search(before):
        return True
    return text[start:end] in _GIT_HOSTS or (
        (text[start:at] == "git" or before.endswith("://")) and bool(_REMOTE_PATH.match(text, end))
    )


def _is_prose(text: str, start: int, at: re.Match[str], end: int) -> bool:
    """A free-standing "at" is usually just the word, and "@name" a mention."""
    local, domain = text[start : at.start()].lower(), text[at.end() : end].lower()
    if domain.startswith(("the ", "a ", "www")) or text[end : end + 1] == "/":
        return True
    evidence = weigh_context(text, start, end, EMAIL_ADDRESS)
    if evidence == Evidence.LABELLED and text.endswith((" is ", " é ", ": "), 0, start):
        return local in _NOT_MAILBOXES and local != "me"
    if local in _NOT_MAILBOXES:
        return True
    if domain.isalpha():  # "Ada at Yahoo" is where she works.
        return at[0] != "@ "
    if not _PLAIN_DOMAIN.fullmatch(domain):
        return False
    if _PROVIDER.match(domain):  # A provider is a company too: "the outage at yahoo.com".
        is_mailbox = not local.isalpha() or "@" in at[0] or evidence >= Evidence.NEARBY
        is_introduced = start == 0 or bool(_INTRODUCTION.search(text, max(0, start - 8), start))
        return not (is_mailbox or (is_introduced and local not in _EVENTS))
    if at[0].endswith("@ ") and domain.rpartition(".")[2] in _SPOKEN_ENDINGS | {"br", "uk", "pt", "io"}:
        return False
    return evidence < Evidence.ADDRESSED or not text[start:end].islower()
