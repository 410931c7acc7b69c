"""When a fact began or ended, where its sentence says so: "I joined Tesco in 2004"."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date

from graphapp.extraction.drafts import NAMED, DraftAssertion
from graphapp.extraction.names import fold
from memory.recall.event_dates import find_past_period, is_past_tense

# How far from a fact's target its date is looked for.
REACH_CHARS = 200

_SENTENCE_END = re.compile(r"[.!?;](?:\s|$)|\n")
_CLAUSE_END = re.compile(
    r",(?! ?\d)|[(—–]| (?:and|but|so|because|who|which|that|where|when|after|before|e|mas|porque|que|onde|quando) "
)
# Such a clause tells of how things are now, whatever date stands near it.
_UP_TO_NOW = re.compile(r"\b(?:since|still|now|just|recently|desde|ainda|agora|acab\w+ de|recentemente)\b")
# "We moved to Cork and came back" ends the stay. With a place after it, it is a move like any other.
_RETURN = re.compile(r"\b(?:(?:came|moved|went) back\b(?! to\b)|volt(?:ei|amos|ou)\b(?! (?:para|pra|pro|ao?)\b))")


def date_drafts(drafts: Iterable[DraftAssertion], text: str, today: date) -> Iterator[DraftAssertion]:
    """`text` is the turn that they come from, and `today` the day on which it was said."""
    for draft in drafts:
        if draft.type == NAMED or draft.happened_on:
            yield draft
            continue
        before, after = _split_at_target(draft, text)
        yield replace(draft, happened_on=_find_day(before, after, today))
        if draft.type == "LIVES_IN" and draft.holds and _RETURN.search(after):
            yield replace(draft, holds=False)


def _split_at_target(draft: DraftAssertion, text: str) -> tuple[str, str]:
    """Its sentence, folded, in two parts. Where it does not name the target, the first clause stands for the fact."""
    named = draft.target and re.compile(re.escape(draft.target.name), re.IGNORECASE).search(
        text, draft.start, draft.end
    )
    start, end = named.span() if named else (draft.start, draft.start)
    before = _SENTENCE_END.split(text[max(start - REACH_CHARS, 0) : start])[-1]
    after = _SENTENCE_END.split(text[end : end + REACH_CHARS])[0]
    # The name is left out, because it may look like a date: "I joined Vision 2020".
    return fold(f"{before}_"), fold(f"_{after}")


def _find_day(before: str, after: str, today: date) -> date | None:
    """The last day of the period, as by then it had surely happened."""
    *earlier, opening = _CLAUSE_END.split(before)
    clause = f"{opening} {_CLAUSE_END.split(after)[0]}"
    if not is_past_tense(clause, len(opening)) or _UP_TO_NOW.search(clause):
        return None
    # A date also covers the next clause: "In 2004, I joined Tesco", "I left in 2010 and joined Halvern".
    periods = (find_past_period(part, today) for part in (clause, *earlier[-1:]))
    period = next(filter(None, periods), None)
    return period.last if period and period.last < today else None
