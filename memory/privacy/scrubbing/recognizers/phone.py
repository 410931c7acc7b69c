"""Phone numbers. The less a layout looks like one, the more its context has to say so.

libphonenumber's own matcher is not used: it is slow on a table of numbers, and takes many order numbers for phones.
"""

import re
from collections.abc import Iterator
from functools import cache

import phonenumbers

from ..cues import Evidence, weigh_context
from ..policy import PHONE_NUMBER
from .labels import find_labels, flatten_text
from .spans import NUMBER_END, NUMBER_START, Span, keep_digits

MIN_DIGITS = 7
MAX_DIGITS = 15

BRAZIL_AREA = r"(?:1[1-9]|2[12478]|3[1-578]|[46][1-9]|5[1345]|7[134579]|[89][1-9])"
EXTENSION = re.compile(r",? ?(?:x|ext\.?|extension|ramal) ?(\d{1,6})\b", re.IGNORECASE)

_GAP = r"(?:[ ]?[.-][ ]?|[ ])"
_GROUP_GAP = rf"(?:\){_GAP}?|{_GAP}?\(|{_GAP})"
_GROUP = re.compile(r"\d+")
_LINK = re.compile(r"(?:wa\.me/(?:c/)?|t\.me/(?=\+)|(?:tel|sms|callto):(?://)?)(\+?\d{7,15})(?![ .-]?\d)")
_INTERNATIONAL = re.compile(
    rf"(?=[(+0])(?:\(?\+ ?\(?|{NUMBER_START}00 ?)(?=[1-9])"
    rf"(?P<number>\d{{1,15}}+(?:(?:{_GROUP_GAP}|/)\d{{1,12}}+){{0,12}})"
)
_NATIONAL = re.compile(
    rf"""(?=[\d(][\d ().x/-]{{8}})(?:(?=\()|{NUMBER_START})(?:
        (?P<distinct>
            (?:(?:00)?1{_GAP}?)?\(\d{{3}}\){_GAP}?\d{{3}}{_GAP}?\d{{4}}                    # (415) 555-0132
          | (?:(?:00)?1[ .-])?[2-9]\d\d(?:[ /-]\d{{3}}-|\.\d{{3}}\.|\ -\ \d{{3}}\ -\ )\d{{4}}  # 415-555-0132
          | (?:55\ ?)?\((?:0(?:xx)?)?[1-9]\d\){_GAP}?(?:9[ .]?)?\d{{4}}{_GAP}?\d{{4}}      # (11) 98214-3370
          | (?:55\ ?|0)?{BRAZIL_AREA}(?:[ .-]9[ .]?\d{{4}}{_GAP}?|9\d{{4}}-)\d{{4}}        # 11 98214-3370
          | \(0\d{{1,4}}\)\ ?\d{{3,4}}[ -]?\d{{3,4}}                                       # (020) 7946 0583
          | 0[1-9]\d\d\d[ -]\d{{3}}[ -]?\d{{3}}
          | 0[1-9]\d(?:\d?[ -]|[ -]\d)\d{{3}}[ -]\d{{4}}  # 07700 900418
        ) | (?P<likely>
            (?:1\ )?(?!\d\d0\ \d\d0\ \d\d00)[2-9]\d\d\ [2-9]\d\d\ \d{{4}}                        # 415 555 0132
          | (?:55\ ?|0)?{BRAZIL_AREA}[ -][2-5]\d{{3}}[ -]\d{{4}}                           # 11 3324-7781
          | (?:55)?{BRAZIL_AREA}9[6-9]\d{{7}} | 07[1-9]\d{{8}}                             # 11982143370
          | (?<![A-Z]{{2}}\ )9\d{{4}}-\d{{4}}                                              # not a ZIP+4 code
          | 0[1-9](?:[ .]\d\d){{4}} | 0[1-9]\d\d(?:\ \d\d){{3}} | 0[1-9]\d\d?\ \d{{3}}(?:\ \d\d){{2}}
          | 0[1-9]\d\d\ \d{{3}}\ \d{{3}} | 0[1-9]\ \d{{4}}\ \d{{4}}                        # 0491 570 156
        )
    ){NUMBER_END}""",
    re.VERBOSE,
)
_ANY_LAYOUT = re.compile(
    rf"(?=[\d(+]){NUMBER_START}(?<!\d:)\+?(?:\((?=\d{{1,5}}\))|0\d{{1,4}}/(?=\d{{5}}))?"
    rf"\d++(?>{_GROUP_GAP}\d++(?![:/]\d)|[.-]\d++)*+"
)
_OTHER_NUMBER = re.compile(
    r"""(?:19|20)\d\d([-.])[01]?\d\1[0-3]?\d\b.* | [0-3]?\d([-.])[0-3]?\d\2(?:19|20)\d\d\b.*  # dates
    | 20[0-3]\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])                                       # 20250314
    | (?:19|20)\d\d(?:\ ?[ -]\ ?(?:19|20)\d\d)+                                               # years
    | \d{1,3}(?:\.\d{1,3}){3} | \d+\.\d{1,2} | \d{1,3}\.\d{5,} | \d(?:\.\d+){2,}              # addresses, versions
    | \d+000\ ?-\ ?\d+000                                                                     # ranges
    | \d(?:\ \d{3}){2,} | \d{1,3}(?:[ .]\d{3})*[ .]000                                        # amounts
    """,
    re.VERBOSE,
)
_DECIMAL = re.compile(r"\d+\.\d+")
_EPOCH = re.compile(r"1[4-9]\d{8}(?:\d{3})?")
_BARE_MOBILE = re.compile(rf"1?[2-9]\d\d[2-9]\d{{6}}|(?:55)?{BRAZIL_AREA}9\d{{8}}|0[1-9]\d{{9}}")
_HYPHENATED_LOCAL = re.compile(r"[2-9]\d{2,4}-\d{4}|0\d{1,4}-\d{5,8}")
_FOREIGN = re.compile(
    r"""\(\d{2,4}\)\ ?\d{3,4}[ -]\d{3,4} | 0[1-9]\d{1,3}[ -][1-9]\d{5,7}  # (71) 645-208, 0351 8127406
    | [2-9]\d\d-0\d{3}                                                # no range ends in a leading zero
    | \d{2,3}\ \d{3}\ \d\d\ \d\d | \d\d\ \d{3}\ \d{3}\ \d{4} | \d{3}\ \d\d\ \d{3}
    """,
    re.VERBOSE,
)
_GROUPED = re.compile(r"\d{2,5}(?: \d{2,8}){1,4}|\d\d(?:-\d\d){3,4}|[2-9]\d{2,3}-\d{4}")
_ROUND_OR_YEAR = re.compile(r"00\b|\b(?:19|20)\d\d\b")
_PORTS_OR_HOURS = re.compile(r"\d{4,5}(?:[ -]\d{4,5})+|[0-3]\d(?:[ -][0-3]\d)+")
_REACHED_ON = re.compile(r"\b(?:on|at) \Z")
_COUNTRY_CODE = re.compile(r"(?<![\w:/.-])(?<!\d )[1-9]\d{0,2} \Z")


def find_phones(text: str) -> Iterator[Span]:
    taken = bytearray(len(text))
    for find in (_find_links, _find_international, _find_national, _find_by_context):
        for span in find(text):
            if not any(taken[span.start : span.end]):
                end = _skip_extension(text, span.end)
                taken[span.start : end] = b"\1" * (end - span.start)
                yield span._replace(end=end)


def has_possible_length(digits: str) -> bool:
    """Whether these digits are a country's code and as many more as its numbers have."""
    return len(digits) in _list_total_lengths(digits[:3])


@cache
def _list_total_lengths(opening: str) -> frozenset[int]:
    return frozenset(size + length for size in (1, 2, 3) for length in _list_lengths(int(opening[:size])))


@cache
def _list_lengths(country_code: int) -> frozenset[int]:
    region = phonenumbers.region_code_for_country_code(country_code)
    metadata = phonenumbers.PhoneMetadata.metadata_for_region_or_calling_code(country_code, region)
    if not metadata or not metadata.mobile or not metadata.fixed_line:
        return frozenset()
    return frozenset((*metadata.mobile.possible_length, *metadata.fixed_line.possible_length))


def _skip_extension(text: str, end: int) -> int:
    extension = EXTENSION.match(text, end)
    return extension.end() if extension else end


def _weigh(text: str, start: int, end: int) -> Evidence:
    return weigh_context(text, start, _skip_extension(text, end), PHONE_NUMBER)


def _find_links(text: str) -> Iterator[Span]:
    return (Span(*match.span(1), Evidence.LABELLED.score) for match in find_labels(text, flatten_text(text), _LINK))


def _find_international(text: str) -> Iterator[Span]:
    end = None
    position = 0
    while match := _INTERNATIONAL.search(text, position):
        position = match.end()
        if text[match.start() - 1 : match.start()].isdigit() and match.start() != end:
            continue  # A sum or a version's build, unless the digit ends the number before.
        previous_end, end = end, _find_international_end(text, *match.span("number"))
        if end is None:
            continue
        position = end  # The match may run on into the next number.
        start = match.start() + (match[0][0] == "(" and ")" not in text[match.start() : end])
        evidence = _weigh(text, start, end)
        if "+" in match[0]:
            is_signed_number = (
                _DECIMAL.fullmatch(text, match.start("number"), end) and end - text.rfind(".", 0, end) < 10
            )
            if not is_signed_number and (evidence > Evidence.AGAINST or not text[start + 1 : end].isdigit()):
                yield Span(start, end, max(evidence.score, 0.9))
        else:
            follows_group = text[max(0, start - 2) : start].rstrip(" ").isdigit() and start - 1 != previous_end
            if evidence >= (Evidence.NEARBY if follows_group or text[start:end].isdigit() else Evidence.NONE):
                yield Span(start, end, evidence.score)


def _find_international_end(text: str, start: int, limit: int) -> int | None:
    """Stop where the country's numbers do, so that "+1 312 555 0164 24 hours a day" keeps its 24."""
    digits = ""
    possible = fallback = None
    for group in _GROUP.finditer(text, start, limit):
        if text[group.start() - 1 : group.end() + 1] == "(0)":
            continue
        digits += group[0]
        if len(digits) > MAX_DIGITS:
            break
        # A hyphen or a dot binds the next group to this one.
        is_bound = group.end() < limit and text[group.end()] in ".-"
        if len(digits) > MIN_DIGITS and not is_bound and not text[group.end() : group.end() + 1].isdigit():
            if has_possible_length(digits):
                possible = group.end()
            elif len(digits) >= 10 and text[start - 1] != "0" and (not possible or _is_tail(group, limit)):
                possible, fallback = None, group.end()
    return possible or fallback


def _is_tail(group: re.Match[str], limit: int) -> bool:
    """A last group of three digits or more is likelier the end of a mistyped number than a word of its own."""
    return group.end() == limit and len(group[0]) >= 3


def _find_national(text: str) -> Iterator[Span]:
    matches = list(_NATIONAL.finditer(text))
    edges = {edge for match in matches for edge in match.span()}
    for match in matches:
        start, end = match.span()
        if match["distinct"]:
            needed = Evidence.EMBEDDED
        else:
            follows_number = text[max(0, start - 2) : start].rstrip(" ").isdigit() and start - 1 not in edges
            precedes_number = text[end : end + 2].lstrip(" ").isdigit() and end + 1 not in edges
            needed = Evidence.NEARBY if follows_number or precedes_number else Evidence.NONE
        evidence = _weigh(text, start, end)
        if evidence >= needed or (match["distinct"] and "(" in match[0]):
            code = _COUNTRY_CODE.search(text, max(0, start - 4), start) if evidence == Evidence.LABELLED else None
            yield Span(code.start() if code else start, end, evidence.score)


def _find_by_context(text: str) -> Iterator[Span]:
    for match in _ANY_LAYOUT.finditer(text):
        if len(match[0]) < MIN_DIGITS:
            continue
        evidence = _weigh(text, *match.span())
        if evidence == Evidence.NONE and _needs_no_label(text, match):
            yield Span(*match.span(), 0.55)
        if evidence < Evidence.NEARBY:
            continue
        for start, end in _split_run(match):
            value = text[start:end]
            is_sized = MIN_DIGITS <= len(keep_digits(value)) <= MAX_DIGITS
            if is_sized and not _OTHER_NUMBER.fullmatch(value) and evidence >= _find_needed_evidence(value):
                yield Span(start, end, evidence.score)


def _needs_no_label(text: str, match: re.Match[str]) -> bool:
    """Other countries' layouts: some are no other kind of number, and the rest count where a phone's would stand."""
    value = match[0]
    if not MIN_DIGITS <= len(keep_digits(value)) <= 12 or _OTHER_NUMBER.fullmatch(value):
        return False
    if _FOREIGN.fullmatch(value):
        return True
    is_bare_mobile = value.isdigit() and _find_needed_evidence(value) == Evidence.NEARBY
    if _ROUND_OR_YEAR.search(value) or not (is_bare_mobile or _GROUPED.fullmatch(value)):
        return False
    before = text[max(0, match.start() - 60) : match.start()]
    if _REACHED_ON.search(before[-8:]) and not _PORTS_OR_HOURS.fullmatch(value):
        return True
    # A signature has words on the line above, and a column of figures has not.
    fills_line = text[match.end() : match.end() + 1] in ("", "\n") and before[-1:] in ("", "\n")
    line_above = before.rstrip().rpartition("\n")[2]
    return fills_line and (any(map(str.isalpha, line_above)) or not (before or value.isdigit()))


def _split_run(run: re.Match[str]) -> list[tuple[int, int]]:
    """A run too long for one number may be several, with spaces between them."""
    if len(keep_digits(run[0])) <= MAX_DIGITS:
        return [run.span()]
    return [(run.start() + part.start(), run.start() + part.end()) for part in re.finditer(r"\S+", run[0])]


def _find_needed_evidence(value: str) -> Evidence:
    if not value.isdigit():
        is_grouped = " " in value or "(" in value or value.count("-") > 1 or _HYPHENATED_LOCAL.fullmatch(value)
        return Evidence.NEARBY if is_grouped else Evidence.ADDRESSED
    is_integer_limit = int(value).bit_count() == 1 or (int(value) + 1).bit_count() == 1
    if is_integer_limit or _EPOCH.fullmatch(value):
        return Evidence.LABELLED
    return Evidence.NEARBY if _BARE_MOBILE.fullmatch(value) else Evidence.ADDRESSED
