"""One rule for government and bank numbers: an identifier's label, and a code beside it.

The labels are in `cue_words`, and the sizes and layouts in `kinds`. Right after a label, any code of about the right
size goes, since a mistyped number gives away nearly all of the real one. Further from it, only the usual layout does.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import NamedTuple

from ..cue_words import CUES, NOT_CODE_PARTS
from ..cues import WINDOW, Evidence, locate_words, weigh_context
from ..policy import BR_PIX_KEY
from .kinds import KINDS, Kind
from .labels import flatten_text
from .spans import Span, keep_digits
from .values import is_quantity

# A shorter code may be a year, a price or a model's name, so its label must lead straight to it.
SURE_DIGITS = 5
MAX_PARTS = 8

_DIGIT = re.compile(r"\d")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_TOKEN = r"[A-Za-z\d]{1,40}+(?>(?:[./-]|\*{1,4})[A-Za-z\d]{1,40}+){0,8}+"
# A token with a digit in it, after the capitals that may open a code: "QQ 12", "ZCL 353".
_CODE_START = re.compile(
    rf"(?<![A-Za-z\d])(?<!\d[.,/:-])(?P<letters>[A-Z]{{1,5}} )?(?P<token>(?=[A-Za-z*-]{{0,40}}+\d){_TOKEN})"
)
_NEXT_PART = re.compile(rf"(?: ?- | -| )(?P<part>(?=[A-Z]{{0,4}}\d){_TOKEN}|[A-Z]{{1,4}}(?![\w'-]))")
# A label that was typed with no space after it: "CPF123", "RG-123", "no.123".
_GLUED_WORD = re.compile(r"(?>([A-Za-z]{1,20})[.-]?)(?=[A-Z]{0,2}\d)")
_GOES_ON = re.compile(r"[\w@%]|[,:]\d")
_OTHER_NUMBER = re.compile(
    r"""(?:19|20)\d\d([-/. ])\d\d?\1\d\d? | \d\d?([-/. ])\d\d?\2(?:19|20)\d\d           # dates
    | (?:19|20)\d\d(?:\ ?[ /-]\ ?(?:19|20)?\d\d)? | \d\d?/(?:19|20)\d\d                 # years and months
    | \d{1,7}\.\d\d? | [1-9]\d{0,3}\.?000 | \d{1,3}\.000\.000                           # amounts
    | \d+(?:st|nd|rd|th|s|k|[ap]m) | \d+-[a-z]{3,}.* | v?\d\d?(?:\.\d\d?){2,}           # "21st", "9-digit", versions
    | [A-Za-z][a-z]{3,}[-./]?\d{1,4} | .*[-/][A-Za-z][a-z]{3,} | .*\.[a-z]{2,4}         # names and files
    """,
    re.VERBOSE,
)
_LEADS_ELSEWHERE = re.compile(
    r"(?:\b(?:for|of|on|at|to|from|my|the|a|and|or|new|old|de|do|da|em|o|ou|para|pra)|[,.!?\n])\W{0,4}\Z"
)
# Between a label and its value: "account number at my old bank is X".
_QUALIFIED = re.compile(r"(?: number)? (?:at|with|for|of|on|from|do|da|no|na)(?: [a-z'&]{1,20}){1,4}(?: is| e|:) ")
_ABBREVIATION = re.compile(r"\b(?:no|nr|num|ag|acct)\. ?\Z")
# In a "copia e cola" code, two digits give the length of the key that follows.
_PIX_PAYLOAD = re.compile(r"br\.gov\.bcb\.pix01(\d\d)")


class Cue(NamedTuple):
    end: int
    is_label: bool


def _index_cues() -> dict[str, list[Kind]]:
    kinds = defaultdict(list)
    for kind in KINDS:
        cues = CUES[kind.name]
        for cue in cues.labels | cues.hints | cues.loose_labels:
            kinds[cue].append(kind)
    return dict(kinds)


_KINDS_BY_CUE = _index_cues()
_LAST_WORDS = frozenset(cue.rpartition("_")[2] for cue in _KINDS_BY_CUE)


def find_labelled(text: str, entity_types: Collection[str]) -> Iterator[tuple[str, Span]]:
    if not _DIGIT.search(text):
        return
    flat = flatten_text(text)
    cues = _locate_cues(text)
    for kind in KINDS:
        if kind.entity_type in entity_types:
            spans = [*_find_distinct(text, kind), *_find_near_cues(text, flat, kind, cues.get(kind, []))]
            yield from ((kind.entity_type, span) for span in spans)
    if BR_PIX_KEY in entity_types:
        yield from ((BR_PIX_KEY, span) for span in _find_payload_keys(text, flat))


def _find_distinct(text: str, kind: Kind) -> Iterator[Span]:
    for match in kind.distinct.finditer(text) if kind.distinct else ():
        evidence = weigh_context(text, *match.span(), kind.name) if kind.is_distinct(match[0]) else Evidence.AGAINST
        if evidence >= Evidence.DOUBTFUL:
            yield Span(*match.span(), evidence.score)


def _locate_cues(text: str) -> dict[Kind, list[Cue]]:
    words, ends = locate_words(text)
    places = defaultdict(list)
    for at in (at for at, word in enumerate(words) if word in _LAST_WORDS):
        phrases = ["_".join(words[max(0, at - more) : at + 1]) for more in range(3)]
        for kind in {kind for phrase in phrases for kind in _KINDS_BY_CUE.get(phrase, ())}:
            places[kind].append(Cue(ends[at], not CUES[kind.name].labels.isdisjoint(phrases)))
    return places


def _find_near_cues(text: str, flat: str, kind: Kind, cues: list[Cue]) -> Iterator[Span]:
    position = 0
    for cue, (following, _) in pairwise([*cues, Cue(len(text) + WINDOW, False)]):
        position, is_first = max(position, cue.end - WINDOW), True
        limit = min(cue.end + WINDOW, following - 1)
        # Read past the limit, so that it cuts no code in two.
        while (first := _CODE_START.search(text, position, limit + 2 * WINDOW)) and first.start("token") < limit:
            if first.start("token") < following < first.end():
                break  # The next cue is joined to this code.
            position = first.end()
            code = _read_code(text, first, kind)
            if code and (score := _weigh_code(text, flat, *code, kind, cue, is_first=is_first)):
                # Words are all that is weighed, so a second number would seem to follow the first one's label.
                position, is_first = code[1], code[1] <= cue.end
                yield Span(*code, score)


def _read_code(text: str, first: re.Match[str], kind: Kind) -> tuple[int, int] | None:
    """Take the longest run of parts in a usual layout or, failing that, of the right size."""
    start = first.start("token")
    if (glued := _GLUED_WORD.match(text, start)) and (glued[1] in ("no", "No", "nr") or _is_cue(glued[1], kind)):
        start = glued.end()
    elif (letters := first["letters"]) and kind.has_letters and not _is_word(letters.strip(), kind):
        start = first.start()
    ends = [first.end()]
    while len(ends) < MAX_PARTS and (part := _NEXT_PART.match(text, ends[-1])):
        if part["part"] in NOT_CODE_PARTS - {"A"} or is_quantity(text, part.end()):
            break
        ends.append(part.end())
    ends = [end for end in reversed(ends) if not _GOES_ON.match(text, end)]
    for begin in dict.fromkeys([start, max(start, first.start("token"))]):
        usual = (end for end in ends if kind.usual.fullmatch(text, begin, end))
        sized = (end for end in ends if _is_sized(text[begin:end], kind))
        # A usual layout may be only the start of a longer number, but more letters are the next word.
        usual_end, sized_end = next(usual, 0), next(sized, 0)
        is_longer = sized_end > usual_end and (not usual_end or _is_grouped_alike(text[begin:sized_end], kind))
        if end := sized_end if is_longer else usual_end:
            return begin, end
    return None


def _is_cue(letters: str, kind: Kind) -> bool:
    return kind in _KINDS_BY_CUE.get(letters.lower(), ())


def _is_word(letters: str, kind: Kind) -> bool:
    return letters in NOT_CODE_PARTS or _is_cue(letters, kind)


def _is_grouped_alike(code: str, kind: Kind) -> bool:
    """After a long run of digits, a space ends the number: "12345678 2024"."""
    return kind.ends_in_letters or all(len(part) <= 6 for part in code.split()[:-1])


def _is_sized(code: str, kind: Kind) -> bool:
    signs, digits = _NOT_ALPHANUMERIC.sub("", code), len(keep_digits(code))
    if code.rpartition(" ")[2].isalpha() and not kind.ends_in_letters:
        return False
    is_spelled_right = kind.has_letters or signs[:-1].isdigit()
    return len(signs) in kind.sizes and digits >= kind.min_digits and is_spelled_right


def _weigh_code(text: str, flat: str, start: int, end: int, kind: Kind, cue: Cue, *, is_first: bool) -> float | None:
    code = text[start:end]
    if _OTHER_NUMBER.fullmatch(code):
        return None
    is_usual = kind.is_usual(code)
    if is_quantity(text, end) or not (is_usual or is_first):
        return None
    if not is_usual and len(keep_digits(code)) < SURE_DIGITS:
        reach = (max(0, start - 10), start)
        if _LEADS_ELSEWHERE.search(flat, *reach) and not _ABBREVIATION.search(flat, *reach):
            return None
    if kind.company and len(set(kind.company.findall(flat, max(0, start - WINDOW), end + WINDOW))) < 2:
        return None
    evidence = weigh_context(text, start, end, kind.name)
    is_sure = is_usual or (cue.is_label and len(keep_digits(code)) > SURE_DIGITS + 1)
    if is_sure and evidence >= Evidence.DOUBTFUL and _QUALIFIED.fullmatch(flat, cue.end, start):
        evidence = Evidence.LABELLED
    # Just over a phone number's score, which the same digits may have.
    return round(evidence.score + 0.01, 2) if evidence >= (Evidence.NEARBY if is_usual else Evidence.LABELLED) else None


def _find_payload_keys(text: str, flat: str) -> Iterator[Span]:
    for match in _PIX_PAYLOAD.finditer(flat):
        if key := re.match(r"[^\s\ufffc]+", text[match.end() : match.end() + int(match[1])]):
            yield Span(match.end(), match.end() + key.end(), 1.0)
