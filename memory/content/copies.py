"""Run records and stored responses copy other text. Each notes what it quotes, and loses its text with that."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from uuid import UUID

from memory.content.idempotency import drop_responses
from memory.models import Subject

# Called with the arguments of `drop_quotes`. It returns counts of what it did, by name.
QuoteHolder = Callable[[Subject, list[UUID], bool], Mapping[str, int]]

_holders: list[QuoteHolder] = []


def register_quote_holder(drop: QuoteHolder) -> None:
    _holders.append(drop)


def drop_quotes(subject: Subject, ids: Collection[UUID], *, expired: bool = False) -> Counter[str]:
    """After these messages, memories, assertions or edges of a locked scope were deleted or rewritten, or `expired`."""
    counts: Counter[str] = Counter()
    if ids:
        for drop in _holders:
            counts.update(drop(subject, list(ids), expired))
        # Last, because the others wait for a run that is closing, which stores its response as it does.
        drop_responses(subject, list(ids))
    return counts
