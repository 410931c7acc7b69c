"""Tells whether two values are one, however each is laid out. For allowed values and numbered placeholders."""

import re
import unicodedata

from .folding import fold_text
from .identifiers import list_index_keys, list_lookup_keys

_WORDS = re.compile(r"[^\W_]+")
_ACCENTS = re.compile("[\u0300-\u036f]")
_IP_ADDRESS = re.compile(r"\d{1,3}(?:\.\d{1,3}){3}|[\da-f:]*:[\da-f:]*")
# An address or a name has one, and a code has none.
_LONG_WORD = re.compile(r"(?<![^\W_])[^\W\d_]{5}|@")


def list_known_keys(value: str) -> list[str]:
    """The keys to keep for a value. Another is the same if `list_sought_keys` gives one of them for it."""
    return [*list_index_keys(value), _strip_layout(value)]


def list_sought_keys(value: str) -> list[str]:
    return [*list_lookup_keys(value), _strip_layout(value)]


def _strip_layout(value: str) -> str:
    plain = _ACCENTS.sub("", unicodedata.normalize("NFD", fold_text(value)[0].text.casefold())).strip()
    if "@" in plain or _IP_ADDRESS.fullmatch(plain):
        return f"plain:{plain}"
    # In "1/23 Alder Road", the gaps between the numbers matter.
    return "plain:" + (" " if _LONG_WORD.search(plain) else "").join(_WORDS.findall(plain))
