"""The time that a statement speaks of, in English and Portuguese.

`dates` reads the phrases. A search can afford a doubtful one, but a stored date cannot, so this takes those out first.
It also adds what only the tense can settle: which Friday "on Friday" is, and which year "on March 3rd" is in.
"""

import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta

from dateutil.relativedelta import relativedelta

from memory.recall.analysis import fold
from memory.recall.dates import MONTHS, Period, find_periods

PAST, FUTURE = -1, 1

_NUMBERS = "six/seis seven/sete eight/oito nine/nove ten/dez eleven/onze twelve/doze"
_SYNONYMS = {
    **{word: str(number) for number, words in enumerate(_NUMBERS.split(), 6) for word in words.split("/")},
    **dict.fromkeys(["fifteen", "quinze"], "15"),
    **dict.fromkeys(["twenty", "vinte"], "20"),
    "a fortnight": "2 weeks",
    "day before yesterday": "2 days ago",
    "day after tomorrow": "daqui a 2 dias",
    "depois de amanha": "daqui a 2 dias",
    "primeiro de": "1 de",
    "this coming": "next",
    "this past": "last",
}
_SYNONYM = re.compile(rf"\b(?:{'|'.join(_SYNONYMS)})\b")

# "Segunda" to "sexta" are also "second" to "sixth". As a weekday, no noun follows them.
_ORDINAL_WEEKDAY = "segunda|terca|quarta|quinta|sexta"
_AFTER_WEEKDAY = r"feira|passada|que|de|da|do|a|as|ao|o|e|eu|nos|em|n[ao]|com|para|pra|pela|vou|vamos|tenho|fui|fomos"
_WEEKDAY = rf"(?:mon|tues|wednes|thurs|fri|satur|sun)day|sabado|domingo|{_ORDINAL_WEEKDAY}"
_NOT_A_DATE = re.compile(
    rf"""\b(?:
        (?:{_ORDINAL_WEEKDAY})\ (?!(?:{_AFTER_WEEKDAY})\b)(?=[a-z])
      | (?:every|each|tod[ao]s?)\ (?:\w+\ )?(?:{_WEEKDAY})
      | (?:the|my)\ last\ (?:night|weekend|{_WEEKDAY})
      | (?<=\d\ )may(?=\ (?:be|not|have|also|well|work|need|help|seem|take|cause)\b)
      | (?:may|march|marco)(?=\ \d+\ ?(?:k?m|miles?|times|hours?|minutes?|anos)\b)
      | (?:faz|fez)\ \w+\ anos(?!\ que)
    )\b""",
    re.VERBOSE,
)
_CALENDAR_WEEK = re.compile(
    r"\b(?:(?:last|past|this|next) week|(?:ultima|proxima|n?es[st]a) semana|(?<!fim de )semana (?:passada|que vem))\b"
)
_BARE_WEEKDAY = re.compile(rf"\b(?:on|for|until|n[ao]) ({_WEEKDAY})\b")
_AHEAD = re.compile(r"\b(?:(?P<sure>daqui a)|in|em|dentro de) (?P<span>(?:a )?\w+ (?:of )?(?:day|week|dia|semana)s?)\b")
_TENSE = re.compile(
    r"""(?P<future>(?:\b(?:will|gonna|am|is|are|be|getting|need|vou|vai|vamos|vao|sera|tenho|temos)|'ll|'m|'re|'ve\ got
        |\b(?:it|that)'s)\b(?:\ \w+ed\b)?)
      | \b(?:was|were|had|did|went|got|saw|met|ran|came|took|bought|sold|won|lost|left|made|broke|began|flew|drove|gave
        |found|fell|quit|built|became
        |\w{2,}[^e\W]ed|fui|foi|fomos|foram|fiz|fez|tive|teve|estive|vi|sai|vim|mudamos|compramos|\w{3,}(?:ei|ou|eu|iu|aram))\b""",
    re.VERBOSE,
)
# In "I moved it to 9 February" the moving is past, which says nothing of the date.
_TOWARDS_A_DATE = re.compile(
    rf"\b(?:to|until|till|for|para|pra|pro|ate) (?:the |o |dia )*(?:\d|(?:{'|'.join(MONTHS)})\b)"
)
_SENTENCE_END = re.compile(r"[.!?]\s|\n")


def find_event_date(text: str, said_at: datetime) -> date | None:
    """None for a month, a year or "last week", which name no day. A weekend is its Saturday."""
    sentences = _SENTENCE_END.split(_simplify(text))
    try:
        return next((day for sentence in sentences for day in _find_days(sentence, said_at.date())), None)
    except (OverflowError, ValueError):
        return None  # Beyond either end of the calendar.


def find_past_period(clause: str, today: date) -> Period | None:
    """The day, month or year of a clause that tells of the past."""
    period = next(find_periods(_simplify(clause), today), None)
    if period and period.any_year and period.first > today:
        return Period(period.first - relativedelta(years=1), period.last - relativedelta(years=1))
    return period


def is_past_tense(folded: str, at: int) -> bool:
    return _read_tense(folded, at) == PAST


def _simplify(text: str) -> str:
    """Folded, in the words that `find_periods` knows, and without what only looks like a date."""
    return _NOT_A_DATE.sub("|", _SYNONYM.sub(lambda match: _SYNONYMS[match[0]], fold(text)))


def _find_days(sentence: str, today: date) -> Iterator[date]:
    for period in find_periods(_CALENDAR_WEEK.sub("|", sentence), today):
        if period.last - period.first < timedelta(weeks=1):
            day = _middle(period)
            is_placed_by_tense = period.any_year and not _TOWARDS_A_DATE.search(sentence)
            tense = _read_tense(sentence, len(sentence)) if is_placed_by_tense else 0
            yield day + relativedelta(years=tense) if (day - today).days * tense < 0 else day
    if weekday := _BARE_WEEKDAY.search(sentence):
        if week := _CALENDAR_WEEK.search(sentence):
            yield from _read(f"this {weekday[1]}", next(find_periods(week[0], today)).first)
        step = "last" if _read_tense(sentence, weekday.start()) == PAST else "next"
        yield from _read(f"{step} {weekday[1]}", today)
    # In the past tense, "in two weeks" is how long something took.
    if (ahead := _AHEAD.search(sentence)) and (ahead["sure"] or _read_tense(sentence, ahead.start()) == FUTURE):
        yield from (today + (today - day) for day in _read(f"{ahead['span']} ago", today))


def _read(phrase: str, today: date) -> Iterator[date]:
    return map(_middle, find_periods(phrase, today))


def _middle(period: Period) -> date:
    return period.first + (period.last - period.first) // 2


def _read_tense(sentence: str, at: int) -> int:
    """That of the nearest verb before this place, or else of the first after it. 0 if no verb shows one."""
    verbs = list(_TENSE.finditer(sentence))
    nearest = [verb for verb in verbs if verb.start() < at][-1:] or verbs[:1]
    return (FUTURE if nearest[0]["future"] else PAST) if nearest else 0
