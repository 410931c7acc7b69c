"""Reads the free-form value after a label, such as a password or a key."""

import re
from collections.abc import Iterator

from ..cue_words import UNITS
from .labels import Lead, Link, find_leads, flatten_text

# More labels than this inside one token are not read, which keeps the time for "key=key=key=" linear.
MAX_NESTED_LABELS = 2

_QUOTED = re.compile(r"""\\?(["'`])(?!``)([^\n\ufffc]{1,200}?)\\?\1(?!\w)|[“«‘]([^\n\ufffc“«‘]{1,200}?)[”»']""")
# Ends at a space, or where the next field of a URL, a connection string, XML or JSON starts.
_TOKEN = re.compile(r"""(?>[^\s\ufffc&;,?<"'\\]++|(?![&;,?][\w ]{1,32}=|</|\\?["'][,}\]])[^\s\ufffc])++""")
_SHORT_WORD = re.compile(r"[^\W\d]{1,6}(?!\S)")
_NEXT_WORD = re.compile(r" ?([^\W\d]{1,12})\b")
# Markdown's stars are not part of a value: "**X**", and the last word of "**Password Hashing:**".
_EMPHASISED = re.compile(
    r"""\*\*([^*].*?)[:.]?\*\* | \*\*([^\W\d]+) | ([^\W\d]+(?:[/-][^\W\d]+)*)\)?[:.?!]?\*{1,3} | (.*?[^*:])[:.]?\*\*""",
    re.VERBOSE,
)
_ANYTHING = re.compile(".+")
_NOT_A_VALUE = re.compile(
    r"""[*•.x_#?-]+ | \$\{.* | \$[A-Z_]+ | \$\(.* | \{.* | <.*> | \[.*\]? | %s | %\(.* | %\w+%   # masks and templates
    | (?i:your|my|seu|sua)[_-][A-Za-z_-]+ | (?i:true|false|null|none|nil|undefined|str|string|redacted)
    | (?:[A-Za-z_.]+|[a-z_][a-z\d_.]*)[(\[][a-z_]*[)\]]? | [A-Za-z_][\w.]*[(\[]["'].*           # code
    | [a-z_]+(?:\.[A-Za-z_]+)+                                                                  # file names
    | (?:[a-z]{2,}(?:[._][A-Za-z][a-z]+|[A-Z][a-z]{2,})+)[(\[].* | \d["'][)\]].*                # calls
    | (?i:n?(?:var)?char2?)\(\d+\) | </?[a-z]+ | `+[a-z]* | --?[a-z][a-z-]+                     # types, tags and flags
    | [a-z]{2,}(?:\.[a-z]\w*){2,}/.* | [$€£]\d{1,3}(?:[.,]\d+)?                                 # links and prices
    | [A-Z]+(?:_[A-Z]+)+ | \w+://.* | ~?\.?/[\w.-]+/.*""",
    re.VERBOSE,
)


def find_values(text: str, labels: re.Pattern[str]) -> Iterator[tuple[Lead, re.Match[str]]]:
    token_end = depth = 0
    for lead in find_leads(text, labels):
        if lead.link < Link.STATED and _SHORT_WORD.match(text, lead.start):
            continue
        if lead.start < token_end:
            depth += 1
        elif token := _TOKEN.match(text, lead.start):
            token_end, depth = token.end(), 0
        if depth <= MAX_NESTED_LABELS and (value := read_value(text, lead.start)):
            yield lead, value


def read_value(text: str, start: int) -> re.Match[str] | None:
    """Read what is quoted, or else one token without the punctuation around it. A mask or a variable is no value."""
    if quoted := _QUOTED.match(text, start):
        start, end = quoted.span(quoted.lastindex or 0)
    elif match := _TOKEN.match(text, start):
        closers = "".join(pair[1] for pair in ("()", "[]", "{}") if pair[0] not in match[0])
        token = match[0].rstrip(f".,;:\"'`{closers}")
        if token.rstrip("!?").isalpha():
            token = token.rstrip("!?")
        start, end = start + len(token) - len(token.lstrip("\"'`(")), start + len(token)
        if emphasised := _EMPHASISED.fullmatch(text, start, end):
            start, end = emphasised.span(emphasised.lastindex or 0)
    else:
        return None
    return None if _NOT_A_VALUE.fullmatch(text, start, end) else _ANYTHING.match(text, start, end)


def is_quantity(text: str, end: int) -> bool:
    following = _NEXT_WORD.match(text, end)
    return bool(following and flatten_text(following[1]) in UNITS)
