"""What erasure leaves in other people's rows: mentions of the person's names, and quotes of their shared text.

These read all of the tenant's text, so no lock may be held meanwhile. With 100,000 generated messages on two shared
cores, an erasure took 0.7 s for a person with a name, and 5 s if they had also shared text.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from memory.compliance.names import NameFinder
from memory.compliance.quote_finder import QuoteFinder, read_shared_text
from memory.compliance.streaming import stream
from memory.models import Subject
from memory.privacy.registry import STORES, Store, find_store

MENTION, QUOTE = "mention", "quote"
# Few, because a checkpoint holds a whole conversation.
ROWS = 250


class Mention(NamedTuple):
    store: Store
    id: UUID
    text: str
    at: int


class Remnant(NamedTuple):
    """As a request keeps it. The checksum tells whether the erasure has rewritten the row."""

    kind: str
    store: str
    id: str
    checksum: int


def _join_strings(value: Any) -> str:
    if isinstance(value, dict | list):
        return "\n".join(filter(None, map(_join_strings, value.values() if isinstance(value, dict) else value)))
    return value if isinstance(value, str) else ""


def _read_text(store: Store, rows: QuerySet[Any], besides: Sequence[Subject] = ()) -> Iterator[tuple[UUID, str]]:
    theirs = {row_id for subject in besides for row_id in store.rows(subject.id).values_list("id", flat=True)}
    for row_id, value in stream(rows, str(store.text), size=ROWS):
        if row_id not in theirs:
            yield row_id, _join_strings(value)


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="surrogatepass"))


def find_mentions(subjects: Sequence[Subject], names: Iterable[str]) -> Iterator[Mention]:
    finder = NameFinder(names)
    for store in STORES.values():
        if store.text and finder.pattern:
            rows = store.model.objects.alias(as_text=Cast(store.text, TextField()))
            for row_id, text in _read_text(store, rows.filter(as_text__iregex=finder.pattern), subjects):
                if (at := finder.find(text)) is not None:
                    yield Mention(store, row_id, text, at)


def _find_quotes(subjects: Sequence[Subject]) -> Iterator[Remnant]:
    finder = QuoteFinder(read_shared_text(subjects))
    for store in STORES.values():
        if store.may_quote is not None and finder:
            for row_id, text in _read_text(store, store.model.objects.filter(store.may_quote), subjects):
                if finder.is_quoted_in(text):
                    yield Remnant(QUOTE, store.name, str(row_id), _checksum(text))


def find_remnants(subjects: Sequence[Subject], names: Iterable[str]) -> list[Remnant]:
    """Call it before the erasure, which destroys what is looked for."""
    mentions = find_mentions(subjects, names)
    return [
        *_find_quotes(subjects),
        *(Remnant(MENTION, each.store.name, str(each.id), _checksum(each.text)) for each in mentions),
    ]


def _select_by_store(places: Iterable[tuple[str, Any]]) -> Iterator[tuple[Store, QuerySet[Any]]]:
    ids = defaultdict(list)
    for name, row_id in places:
        ids[name].append(row_id)
    for store in map(find_store, ids):
        yield store, store.model.objects.filter(id__in=ids[store.name])


def keep_unchanged(remnants: Sequence[Remnant]) -> list[Remnant]:
    checksums = {
        (store.name, str(row_id)): _checksum(text)
        for store, rows in _select_by_store((remnant.store, remnant.id) for remnant in remnants)
        for row_id, text in _read_text(store, rows)
    }
    return [remnant for remnant in remnants if checksums.get((remnant.store, remnant.id)) == remnant.checksum]


def load_rows(places: Iterable[tuple[str, Any]]) -> dict[tuple[str, str], Any]:
    """By store and id, those that are still there, each with its subject."""
    return {
        (store.name, str(row.id)): row
        for store, rows in _select_by_store(places)
        for row in rows.defer(str(store.text)).select_related("subject")
    }
