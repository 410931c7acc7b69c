"""Dates of birth, where the text says that this is what they are. A year alone, or a yearless birthday, stays."""

import re
from collections.abc import Iterator

from ..cue_words import split_words
from .labels import Link, compile_label, find_leads, flatten_text
from .spans import Span

_LABEL = compile_label(
    r"date of birth|birth date|birth day|b day|birth|born|dob|d\.o\.b\.?|d/o/b"
    r"|nascimento|nasci|nasceu|nascid[oa](?:\(a\))?|nasc\.?|dn|aniversario|niver|sou de"
)
_BIRTHDAYS = re.compile("day|niver|sou")
_MONTH = (
    r"(?:jan(?:uary|eiro)?|fe(?:b(?:ruary)?|v(?:ereiro)?)|mar(?:ch|co)?|a(?:pril|bril|pr|br)|ma(?:y|io?)|jun(?:e|ho)?"
    r"|jul(?:y|ho)?|a(?:ug(?:ust)?|go(?:sto)?)|se(?:pt?|t)(?:ember|embro)?|o(?:ct(?:ober)?|ut(?:ubro)?)"
    r"|nov(?:ember|embro)?|de(?:c(?:ember)?|z(?:embro)?))(?![a-z])"
)
_DAY = (
    r"(?:[0-3]?\d(?!\d)(?:st|nd|rd|th|[º°o])?|(?:twenty|thirty)[ -][a-z]{5,7}|first|second|third|[a-z]{3,9}th"
    r"|primeiro|(?:vinte|trinta)(?:[ ]e[ ][a-z]{2,6})?"
    r"|dois|tres|quatro|cinco|seis|sete|oito|nove|dez[a-z]{0,6}|[a-z]{2,6}ze)"
)
_NUMBER_WORD = (
    r"(?:oh|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]{3,5}teen|(?:twen|thir|for|fif|six|seven"
    r"|eigh|nine)ty|um|dois|tres|quatro|cinco|seis|sete|oito|nove|dez[a-z]{0,6}|[a-z]{2,6}ze|vinte|[a-z]{3,6}nta)\b"
)
_SPOKEN_YEAR = (
    r"(?:nineteen|twenty|two[ ]thousand|mil[ ]novecentos|dois[ ]mil)" rf"(?:(?:[ ]and|[ ]e)?[ -]{_NUMBER_WORD}){{0,2}}"
)
DATE = re.compile(
    rf"""(?:(?:{_DAY}(?:\ of\ |\ de\ |[ ./-]|\.\ )?{_MONTH}|{_MONTH}\.?[ /-](?:the\ )?{_DAY})
        (?P<year>\.?(?:,?\ (?:de\ |of\ |in\ )?|[,/-])?(?:(?:19|20)\d\d|'\d\d|{_SPOKEN_YEAR})
            |(?:[/-]|\ de\ |(?<=[a-z]))\d\d)?
    | (?P<digits>[0-3]?\d\ ?[ ./-]\ ?[0-3]?\d\ ?[ ./-]\ ?(?:19|20)?\d\d
        | (?:19|20)\d\d[ ./-](?:[01]?\d|{_MONTH})[ ./-][0-3]?\d | (?:19|20)\d{{6}} | [0-3]\d[0-3]\d(?:19|20)\d\d)
    | [0-3]?\d/[0-3]?\d)(?!\d)""",
    re.VERBOSE,
)
_OPENING = re.compile(r"""\\?["'(]?(?:dia |(?:mon|tues|wednes|thurs|fri|satur|sun)day,? (?:the )?)?""")
_AFTER_PLACE = re.compile(r" (?:in|em|no|na) [^\d\n.;]{2,50}?,? (?:on(?: the)?|em|no dia|dia|a|aos) (?=\d|[a-z]+ \d)")
_CORRECTION = re.compile(r",? (?:not|instead of|(?:e )?nao|em vez de) ")
_NAMED_AFTER = re.compile(r" (?:\(|is (?:my|his|her) |e (?:a )?(?:minha )?)(?:dob|date of birth|birth|data de nasc)")
_WHOLE_DATE = re.compile(rf"(?<!\w)(?:{DATE.pattern})\Z", re.VERBOSE)
_THINGS = split_words(
    "idea project company startup product app brand band business firm team store",
    "ideia projeto empresa produto marca banda negocio loja",
)


def find_birth_dates(text: str) -> Iterator[Span]:
    seen = None
    for label, start, link in find_leads(text, _LABEL):
        flat = label.string
        if not _THINGS.isdisjoint(flat[max(0, label.start() - 30) : start].split()[-5:]):
            continue
        starts = [start]
        if label is not seen and (place := _AFTER_PLACE.match(flat, label.end())):
            starts.append(place.end())
        seen = label
        for position in starts:
            opening = _OPENING.match(flat, position)
            if date := DATE.match(flat, opening.end() if opening else position):
                is_whole = date["year"] or date["digits"]
                is_birthday = _BIRTHDAYS.search(label[0])
                if (is_whole and not (is_birthday and link == Link.LOOSE and _is_recent(date[0]))) or not is_birthday:
                    yield Span(*date.span(), 0.95)
                    if (joint := _CORRECTION.match(flat, date.end())) and (other := DATE.match(flat, joint.end())):
                        yield Span(*other.span(), 0.85)
    flat = flatten_text(text)
    for named in _NAMED_AFTER.finditer(flat):
        if date := _WHOLE_DATE.search(flat, max(0, named.start() - 30), named.start()):
            yield Span(*date.span(), 0.85)


def _is_recent(date: str) -> bool:
    """In "her birthday on 3 May 2025" the date is that of the party."""
    return bool(re.search(r"20[2-9]\d", date))
