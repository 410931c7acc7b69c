"""Street addresses: the street, the number, the flat and the postcode. The city stays, as does a bare street name."""

import re
from collections.abc import Iterator

from ..cue_words import NOT_STREET_NAMES, PREPOSITIONS, UNITS, split_words
from .labels import compile_label, find_labels, flatten_text
from .spans import Span
from .street_words import STREETS, WAYS, is_landmark

# The patterns read flattened text, and capitals are checked in the text itself.
_NUMBER = re.compile(r"(?=\d)(?<![\w$£€#:.])(?<!\d[,/-])\d{1,5}[a-z]?(?:[-/]\d{1,4}[a-z]?| 1/2)?,? (?=[a-z]|\d+[snrt])")
_NAME_WORD = re.compile(r"(?:([nsew]|st|mt|dr|jr|[a-z])\.|([a-z][a-z'-]{0,24}+|\d{1,3}(?:st|nd|rd|th)))(?!\w)")
_DIRECTION = re.compile(r"\.?,? (?:[NS][EW]|[NSEW]|North|South|East|West)\b(?![ '][A-Za-z])|\.? [NS][EW]\b")
_FLAT = (
    r"(?:apt|apto|ap|apartment|apartamento|suite|ste|unit|flat|floor|fl|room|building|bldg|bloco|bl|casa|sala|conjunto"
    r"|conj|cj|lote|lt|quadra|qd|torre|loja|andar)"
    r"(?:\.? ?(?:#|no\.? )?[a-z]?-?\d{1,5}(?:-?[a-z])?|\.? (?![aeo] )[a-z])(?!\w)"
)
_FLATS_AFTER = re.compile(
    rf"(?:\.?(?:,?[ \n]{{1,2}}|,| - | ?/ ?)(?:{_FLAT}|# ?\d{{1,5}}[a-z]?\b|fundos\b|r/c\b"
    r"|\d{1,2}(?:st|nd|rd|th|\.?[ºo°]) ?(?:floor|andar|esq(?:uerdo)?|d(?:ir|to|ireito))\b)){1,4}"
)
_FLAT_BEFORE = re.compile(rf"\b(?:{_FLAT}(?:,? |,?\n)|(?:unit|flat|apt) )\Z")
_POSTCODE = re.compile(
    r"\.?[, \n-]{1,3}(?:(?:[A-ZÀ-Ý][^\W\d]*+|d[aeo]s?)[., \n/-]{1,3}){0,6}?"
    r"([A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d"
    r"|\d{4}-\d{3}|(?<=[A-Z]{2} )\d{5}(?:-\d{4})?|\d{5}(?= [A-Z]))\b"
)
_INTRODUCTION = re.compile(
    r"(?:address(?: is|:| to)?|(?:live[sd]?|living|staying|located|resides?|based|i'm|we're) (?:at|on)|moved? (?:in)?to"
    r"|(?:come|came|over|round|deliver(?:y|ed)|taxi|cab|ride) to|(?:me|us|her|him) (?:up )?(?:at|from)"
    r"|(?:house|place) is"
    r"|(?:ship|send|deliver|mail|post)\w*(?: \w+){0,2} to|street\W{1,3}|endereco(?: e|:)?|morada(?: e|:)?"
    r"|(?:mor[oa]|moramos|fica|entreg\w+|mud\w+) (?:na|no|em|pra|para a))[ \n\"']{1,3}\Z"
)
_RESIDENCE = re.compile(r"(?:address(?: is|:)|(?:live[sd]?|living|resides?) at)[ \n]\Z")
# These lead to counts too, as in "ship to 3 European countries", so the name must end its phrase.
_DESTINATION = re.compile(
    r"(?:address to|staying at|(?:place|house|home|flat|apartment) is(?: at)?"
    r"|(?:pick \w+ up|drop \w+ off) (?:at|from)|(?:ship|deliver)(?: it| them)? to|at (?:mine|ours|my place),)[ \n]\Z"
)
# Where an address would stand: after one of these, or before its town.
_PLACE_BEFORE = re.compile(r"(?:\b(?:at|from|to|on|is|was|it's)|[a-z],|address\W{1,4}|location\W{1,4}) \Z")
_TOWN = r"[A-Z][a-z'.-]{1,24}+(?: [A-Z][a-z'.-]{1,24}+){0,3}"
_TOWN_AFTER = re.compile(rf"(?:,? ?\n|, | in ){_TOWN}")
# After a state that is written out: ", Dayton, Ohio 45402".
_ZIP_CODE = re.compile(rf", {_TOWN}, {_TOWN} (\d{{5}}(?:-\d{{4}})?)\b")
_TOWN_AND_POSTCODE = re.compile(
    rf"(?:,? ?\n|, ){_TOWN}(?:,? (?:[A-Z]{{2}}|{_TOWN}) \d{{5}}|,? [A-Z]{{1,2}}\d[A-Z\d]? \d[A-Z]{{2}})\b"
)
_YEAR = re.compile(r"(?:19|20)\d\d,? ")
_STREET_THINGS = (" food", " art", " market", " trip", " bike", " vendor", " race")
# Too large for a count of named things, and neither round nor a year.
_HOUSE_NUMBER = re.compile(r"(?!(?:19|20)\d\d\D|\d+00\D)\d{3,5}\S* ")
_RACE = re.compile(r"\d{1,3}k,? ")
# With no word for "street", only these say that a name and a number are an address.
_HOME_LABEL = compile_label(
    r"endereco(?: de (?:entrega|cobranca))?(?: e)?|morada(?: e)?|(?:mor[oa]|moramos|entregar?|to|estou) na"
    r"|address(?: is)?|lives? (?:on|at)"
)
_BARE_NAME_AND_NUMBER = re.compile(
    r":? ((?:[A-ZÀ-Ý][a-zà-ÿ]{2,20}+(?: d[aeo]s?)?(?: (?=[A-ZÀ-Ý]))?){1,4}"
    r"(?P<gap>,? (?:n[º°o]\.?|number|número) ?|, | )"
    r"\d{1,5})(?![\w%º°]|[.,:/-]\d)"
)
_NAMED_HOUSE = re.compile(
    r"\b(?:[A-Z][a-z]{2,14} ){1,2}(?:Cottage|Farm|Lodge|Barn), (?:[A-Z][a-z]{2,14} ){1,2}(?:Lane|Road|Street)\b"
)

_STREET_FIRST = compile_label(
    r"rua|r\.|avenida|avda|av|travessa|trav|tv\.|alameda|al\.|praca|pca|praceta|rodovia|rod\.|estrada|estr\.|largo|beco"
    r"|viela|ladeira|calcada|servidao|calle|carrer|paseo|via|viale|piazza|corso|ul\."
)
# With these, a name in lower case is too often something else: "via http 2".
_NEEDS_CAPITALS = split_words("via largo corso estrada praca calcada r. al. tv. beco")
_NAME_AND_NUMBER = re.compile(
    r"\.?:? ?(?P<name>(?:\d{1,2} de |\d{1,3}(?=,)|[a-z]{2}-\d{2,3})?(?:[a-z][a-z'-]{0,20}+\.?(?: (?=[a-z]))?){0,7}?)"
    r"(?P<gap>,? (?:n\.?[ºo°]?\.?|num\.?|numero|nro\.?|km) ?|, ?| - | )"
    r"(?:\d{1,2}\.\d{3}|\d{1,5}(?:-?[a-z])?|s/n[ºo°]?)(?![\w%º°]|[.,:/]\d)"
)
_COMPOUND = re.compile(
    r"(?:stra(?:ss|ß)e|str\.|weg|platz|gasse|allee|damm|ufer|straat|gracht|laan|plein|kade|gatan|vagen|vej"
    r"|gade|veien|katu) \d{1,4}[a-z]?(?!\w|[.,:]\d)"
)
_COMPOUND_NAME = re.compile(r"(?:\b[A-ZÀ-Ý][^\W\d]+er )?\b[A-ZÀ-Ý][\w-]*\Z")
_FRENCH = re.compile(
    r"(?:bis |ter )?(?i:rue|avenue|boulevard|bd|place|quai|chemin|impasse|all[ée]e) "
    r"(?:(?:de|du|des|la|le) |[ld]'){0,2}[A-ZÀ-Ý][\w-]+"
    r"(?: (?:(?:de|du|des|la) ){1,2}[A-ZÀ-Ý][\w-]+| [A-ZÀ-Ý][\w-]+){0,2}"
)
_BOX_LABEL = compile_label(
    r"p\.? o\.? box|post office box|caixa postal|cx\.? postal|apartado|quadra(?= \d+,? l)"
    r"|sq[ns]w?|shi[ns]|shc[ns]|qn[a-z]"
)
_BOX_NUMBER = re.compile(r" ?(?:#|n[º°o]\.? ?|q[il] )?\d{1,6}\b")
_NEXT_WORD = re.compile(r" ([a-z]{1,12})\b")


def find_addresses(text: str) -> Iterator[Span]:
    flat = flatten_text(text)
    for find in (_find_number_first, _find_street_first, _find_bare_names, _find_compounds, _find_boxes):
        for start, end in find(text, flat):
            before = _FLAT_BEFORE.search(flat, max(0, start - 20), start)
            if after := _FLATS_AFTER.match(flat, end):
                end = after.end()
            yield Span(before.start() if before else start, end, 0.85)
            if postcode := _POSTCODE.match(text, end) or _ZIP_CODE.match(text, end):
                yield Span(*postcode.span(1), 0.7)


def _is_introduced(flat: str, start: int, pattern: re.Pattern[str] = _INTRODUCTION) -> bool:
    return bool(pattern.search(flat, max(0, start - 36), start))


def _find_number_first(text: str, flat: str) -> Iterator[tuple[int, int]]:
    for number in _NUMBER.finditer(flat):
        if french := _FRENCH.match(text, number.end()):
            yield number.start(), french.end()
        elif end := _find_street_end(text, flat, number):
            direction = _DIRECTION.match(text, end)
            yield number.start(), direction.end() if direction else end


def _find_street_end(text: str, flat: str, number: re.Match[str]) -> int | None:
    position, end, name_end, landmark_end, is_capitalised = number.end(), None, None, None, True
    for count in range(6):
        word = _NAME_WORD.match(flat, position)
        if not word:
            break
        name = word[1] or word[2]
        has_capital = not text[position].islower()
        is_ending = name in STREETS or name in WAYS
        if is_ending and (count or name == "broadway"):
            word_end = position + len(name)
            if is_capitalised and (has_capital or name in STREETS):
                if not _is_proper_name(text, flat, number, word_end) or _is_introduced(flat, number.start()):
                    end = word_end
            elif not end and count <= 3 and (name in STREETS or _is_introduced(flat, number.start())):
                if flat.startswith(_STREET_THINGS, word_end):
                    break
                end = word_end
        elif (name in NOT_STREET_NAMES or name in UNITS) and not (
            has_capital and (name == "e" or text[position + 1 : word.end()].islower())
        ):
            break
        is_capitalised &= has_capital
        name_end = word.end() if is_capitalised else name_end
        landmark_end = word.end() if is_capitalised and count and is_landmark(name) else landmark_end
        if flat[word.end() : word.end() + 1] != " " or (end and not is_capitalised):
            break
        position = word.end() + 1
    if landmark_end and landmark_end == name_end and _stands_as_address(text, flat, number, landmark_end):
        return landmark_end
    if end or not name_end:
        return end
    if _TOWN_AND_POSTCODE.match(text, name_end):
        return name_end
    is_destination = _ends_phrase(flat, name_end) and _is_introduced(flat, number.start(), _DESTINATION)
    if is_destination and not text[number.end() : name_end].isupper():
        return name_end
    return name_end if _is_introduced(flat, number.start(), _RESIDENCE) else None


def _stands_as_address(text: str, flat: str, number: re.Match[str], end: int) -> bool:
    """A small number is likelier a count, as in "from 3 Greek Islands", so more must speak for it."""
    start = number.start()
    if _is_proper_name(text, flat, number, end):
        return False
    if _FLATS_AFTER.match(flat, end) or _is_introduced(flat, start, _RESIDENCE):
        return True
    is_placed, town = _is_introduced(flat, start, _PLACE_BEFORE), _TOWN_AFTER.match(text, end)
    if _HOUSE_NUMBER.fullmatch(number[0]):
        return is_placed or bool(town)
    if not (is_placed and town):
        return bool(_YEAR.fullmatch(number[0])) and flat.endswith(" at ", 0, start) and _ends_phrase(flat, end)
    return " in " not in town[0] or bool(_YEAR.fullmatch(number[0])) or flat.endswith("at ", 0, start)


def _ends_phrase(flat: str, end: int) -> bool:
    following = _NEXT_WORD.match(flat, end)
    if not following or _FLATS_AFTER.match(flat, end):
        return True
    return following[1] in PREPOSITIONS or following[1] in ("in", "by", "and", "e", "please", "por")


def _is_proper_name(text: str, flat: str, number: re.Match[str], end: int) -> bool:
    """Tell "2 Wall Street Journal articles", "in 2019 Georgia Lane joined" and "5 Google Drive folders"."""
    street = flat[number.end() : end]
    if flat.endswith("top ", 0, number.start()) or street.endswith(
        ("google drive", "hard drive", "usb drive", "supreme court", "pull request")
    ):
        return True
    if _RACE.fullmatch(number[0]) or flat.endswith(("pier ", "gate ", "platform ", "terminal "), 0, number.start()):
        return True
    if _YEAR.fullmatch(number[0]) and flat.endswith(("in ", "since ", "the "), 0, number.start()):
        return True
    return bool(re.match(r" (?:Journal|Fighter|Capital|Partners|Bank|Band|Trip)\b", text[end : end + 10]))


def _find_street_first(text: str, flat: str) -> Iterator[tuple[int, int]]:
    for kind in find_labels(text, flat, _STREET_FIRST):
        match = _NAME_AND_NUMBER.match(flat, kind.end())
        if not match or not match["name"]:
            continue
        following = _NEXT_WORD.match(flat, match.end())
        if following and following[1] in UNITS:
            continue
        words = [
            word
            for word in text[slice(*match.span("name"))].split()
            if word not in ("de", "da", "do", "das", "dos", "e", "del", "della", "la")
        ]
        is_capitalised = bool(words) and not any(word[0].islower() for word in words)
        if kind[0] in _NEEDS_CAPITALS and not (is_capitalised and text[kind.start()].isupper()):
            is_address = _is_introduced(flat, kind.start()) or (kind[0] == "r." and "," in match["gap"])
        else:
            is_address = bool(words) and (is_capitalised or len(words) <= 4)
        names = flatten_text(" ".join(word for word in words if word.islower())).split()
        if is_address and NOT_STREET_NAMES.isdisjoint(names) and not match["name"].endswith((" de", " e")):
            yield kind.start(), match.end()


def _find_bare_names(text: str, flat: str) -> Iterator[tuple[int, int]]:
    for label in find_labels(text, flat, _HOME_LABEL):
        if match := _BARE_NAME_AND_NUMBER.match(text, label.end()):
            is_marked = match["gap"] != " " or label[0].startswith(("endereco", "mor", "address"))
            if is_marked and _ends_phrase(flat, match.end()):
                yield match.span(1)
    yield from (house.span() for house in _NAMED_HOUSE.finditer(text))


def _find_compounds(text: str, flat: str) -> Iterator[tuple[int, int]]:
    for match in _COMPOUND.finditer(flat):
        if name := _COMPOUND_NAME.search(text, max(0, match.start() - 40), match.start() + 1):
            yield name.start(), match.end()


def _find_boxes(text: str, flat: str) -> Iterator[tuple[int, int]]:
    """Post-office boxes, and the numbered blocks of Brasília."""
    for label in find_labels(text, flat, _BOX_LABEL):
        if number := _BOX_NUMBER.match(flat, label.end()):
            yield label.start(), number.end()
