"""One subject's passages as arrays. It holds numbers and ids, never text, and knows nothing of the database."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

import numpy as np

from memory.recall.pieces import NOBODY, TERM_TYPE, Trait
from memory.recall.places import Places, make_room

SECONDS_A_DAY = 86_400
UNIX_EPOCH_ORDINAL = 719_163
NO_THREAD = -1
BYTES_A_DICT_ENTRY = 130

ROW = np.dtype(
    [
        ("source", "V16"),
        ("start", "i4"),
        ("end", "i4"),
        ("thread", "i4"),
        # In days, on the scale of date.toordinal().
        ("said", "f8"),
        ("sequence", "i8"),
        ("speaker", "u4"),
        ("traits", "u2"),
        ("first_day", "i4"),
        ("last_day", "i4"),
        ("length", "f4"),
        # The same for rows that have the same keywords in the same order.
        ("wording", "u4"),
        # How many rows away the neighbours in the thread are; zero where there is none.
        ("before", "i4"),
        ("after", "i4"),
        # Its place in the thread.
        ("turn", "i4"),
        ("embedded", "?"),
        # The same for the rows and the asides of one source.
        ("owner", "i4"),
    ],
    align=True,
)
FOUND = np.dtype([("term", TERM_TYPE), ("row", "i4")])
SIEVE_SIZE = 2**16
# A vector's parts, which lie between -1 and 1, are kept as 16-bit integers. That halves the cache, loses less than the
# database's half floats do, and unlike those is quick to turn back into floats, some rows at a time.
PACKED, SCALE, UNPACKED_ROWS = np.int16, 2**15 - 1, 256


class Entry(NamedTuple):
    """A passage as the index takes it. A memory has no thread."""

    id: UUID
    source_id: UUID
    thread: UUID | None
    said_at: datetime
    sequence: int
    start: int
    end: int
    terms: bytes
    speaker: int
    traits: int
    first_day: int
    last_day: int
    vector: np.ndarray | None


@dataclass(frozen=True)
class Matches:
    """What an index knows about one query. It is a copy, so the index is free to grow while this is ranked."""

    rows: np.ndarray
    cosines: np.ndarray
    # For each row, that of the best aside in its source, or -1.
    aside_cosines: np.ndarray
    # Each time that a row holds one of the terms.
    found: np.ndarray

    def join(self, other: "Matches") -> "Matches":
        rows = np.concatenate([self.rows, other.rows])
        threads = rows["thread"][len(self.rows) :]
        threads[threads != NO_THREAD] += self.rows["thread"].max() + 1
        found = np.concatenate([self.found, other.found])
        found["row"][len(self.found) :] += len(self.rows)
        asides = np.concatenate([self.aside_cosines, other.aside_cosines])
        return Matches(rows, np.concatenate([self.cosines, other.cosines]), asides, found)


def is_among(values: np.ndarray, wanted: Sequence[int] | np.ndarray) -> np.ndarray:
    """Like `np.isin`, which takes longer to choose its method than this takes in all."""
    ordered = np.sort(np.asarray(wanted, values.dtype))
    return ordered.searchsorted(values, "right") > ordered.searchsorted(values)


def _pack(vectors: np.ndarray) -> np.ndarray:
    return np.rint(vectors.astype(np.float32).clip(-1, 1) * SCALE).astype(PACKED)


def _measure(packed: np.ndarray, vector: np.ndarray) -> np.ndarray:
    """Each row's product with the vector."""
    products = np.empty(len(packed), np.float32)
    for start in range(0, len(packed), UNPACKED_ROWS):
        some = slice(start, start + UNPACKED_ROWS)
        products[some] = packed[some].astype(np.float32) @ vector
    return products / SCALE


class _Asides:
    """The vectors of single sentences, and the number of the source that each is from."""

    def __init__(self) -> None:
        self._places = Places()
        self._owners = np.zeros(0, np.int32)
        self._vectors = np.zeros((0, 0), PACKED)

    @property
    def nbytes(self) -> int:
        return self._owners.nbytes + self._vectors.nbytes + BYTES_A_DICT_ENTRY * len(self._places)

    def add(self, entry_id: UUID, owner: int, vector: np.ndarray) -> None:
        at = self._places.place(entry_id)
        self._owners = make_room(self._owners, at + 1)
        self._vectors = make_room(self._vectors.reshape(len(self._vectors), len(vector)), at + 1)
        self._owners[at], self._vectors[at] = owner, _pack(vector)

    def remove(self, ids: Sequence[UUID]) -> None:
        gaps = self._places.remove(ids)
        gaps.close(self._owners)
        gaps.close(self._vectors)

    def match(self, vector: np.ndarray | None, owners: int) -> np.ndarray:
        """The best cosine of each owner."""
        best, size = np.full(owners, -1, np.float32), len(self._places)
        if size and vector is not None:
            np.maximum.at(best, self._owners[:size], _measure(self._vectors[:size], vector))
        return best


class Index:
    """Its rows are in no particular order. Not thread-safe, except that `speakers` may be read freely."""

    def __init__(self) -> None:
        self.speakers: frozenset[int] = frozenset()
        self._places = Places()
        self._threads: dict[UUID, int] = {}
        self._owners: dict[int, int] = {}
        self._asides = _Asides()
        self._rows = np.zeros(0, ROW)
        self._vectors = np.zeros((0, 0), PACKED)
        # Every keyword of every row, end to end. Scanning a million takes a few milliseconds.
        self._terms = np.zeros(0, TERM_TYPE)
        self._term_rows = np.zeros(0, np.int32)
        self._term_count = 0

    def __len__(self) -> int:
        return len(self._places)

    @property
    def nbytes(self) -> int:
        arrays = (self._rows, self._vectors, self._terms, self._term_rows, self._asides)
        keys = len(self) + len(self._threads) + len(self._owners)
        return sum(array.nbytes for array in arrays) + BYTES_A_DICT_ENTRY * keys

    def add(self, entries: Sequence[Entry]) -> None:
        """An entry that is already here only brings its vector."""
        for entry in entries:
            if entry.traits & Trait.ASIDE.value and entry.vector is not None:
                self._asides.add(entry.id, self._number_owner(entry), entry.vector)
        entries = [entry for entry in entries if not entry.traits & Trait.ASIDE.value]
        if fresh := [entry for entry in entries if entry.id not in self._places]:
            self._append(fresh)
        if vectors := {self._places.place(entry.id): entry.vector for entry in entries if entry.vector is not None}:
            block = _pack(np.stack(list(vectors.values())))
            if not self._vectors.size:
                self._vectors = np.zeros((len(self._rows), block.shape[1]), PACKED)
            self._vectors[list(vectors)] = block
            self._rows["embedded"][list(vectors)] = True

    def remove(self, ids: Sequence[UUID]) -> None:
        """Those of these entries that are here."""
        self._asides.remove(ids)
        gaps = self._places.remove(ids)
        if not gaps.gone:
            return
        threads = self._rows["thread"][gaps.gone + gaps.origins]
        gaps.close(self._rows)
        gaps.close(self._vectors)
        self.speakers = frozenset(np.unique(self._rows["speaker"]).tolist()) - {NOBODY}
        self._link_neighbours(threads)

        places = gaps.renumber(self._term_rows[: self._term_count])
        kept = places >= 0
        self._terms, self._term_rows = self._terms[: self._term_count][kept], places[kept]
        self._term_count = len(self._terms)

    def match(self, terms: Sequence[int], vector: np.ndarray | None) -> Matches:
        rows = self._rows[: len(self)].view(np.uint8).copy().view(ROW)
        cosines = np.zeros(len(rows), np.float32)
        if vector is None:
            rows["embedded"] = False
        elif self._vectors.size:
            cosines = _measure(self._vectors[: len(rows)], vector)
        asides = self._asides.match(vector, len(self._owners))[rows["owner"]]
        return Matches(rows, cosines, asides, self._find_terms(np.array(terms, TERM_TYPE)))

    def _number_owner(self, entry: Entry) -> int:
        return self._owners.setdefault(entry.source_id.int, len(self._owners))

    def _find_terms(self, terms: np.ndarray) -> np.ndarray:
        """In one pass however many terms there are: a sieve on their low bits lets few others through."""
        stored = self._terms[: self._term_count]
        sieve = np.zeros(SIEVE_SIZE, bool)
        sieve[terms.astype(np.uint16)] = True
        places = np.flatnonzero(sieve.take(stored.astype(np.uint16)))
        places = places[is_among(stored[places], terms)]
        found = np.empty(len(places), FOUND)
        found["term"], found["row"] = stored[places], self._term_rows[places]
        return found

    def _append(self, entries: list[Entry]) -> None:
        rows = np.array([self._make_row(entry) for entry in entries], dtype=ROW)
        start, end = len(self), len(self) + len(entries)
        self._rows, self._vectors = make_room(self._rows, end), make_room(self._vectors, end)
        self._rows[start:end] = rows
        for entry in entries:
            self._places.place(entry.id)
        self.speakers |= {entry.speaker for entry in entries} - {NOBODY}

        terms = np.frombuffer(b"".join(entry.terms for entry in entries), TERM_TYPE)
        added = slice(self._term_count, self._term_count + len(terms))
        self._terms = make_room(self._terms, added.stop)
        self._term_rows = make_room(self._term_rows, added.stop)
        self._terms[added] = terms
        self._term_rows[added] = np.repeat(np.arange(start, end), rows["length"].astype(int))
        self._term_count = added.stop
        self._link_neighbours(rows["thread"])

    def _make_row(self, entry: Entry) -> tuple[object, ...]:
        thread = NO_THREAD if entry.thread is None else self._threads.setdefault(entry.thread, len(self._threads))
        said = entry.said_at.timestamp() / SECONDS_A_DAY + UNIX_EPOCH_ORDINAL
        length = len(entry.terms) // TERM_TYPE.itemsize
        where = (entry.source_id.bytes, entry.start, entry.end, thread, said, entry.sequence)
        what = (entry.speaker, entry.traits, entry.first_day, entry.last_day, length, zlib.crc32(entry.terms))
        return (*where, *what, 0, 0, 0, False, self._number_owner(entry))

    def _link_neighbours(self, threads: np.ndarray) -> None:
        """By when things were said, since an import can put a turn between two that are already here."""
        rows = self._rows[: len(self)]
        members = np.flatnonzero(np.isin(rows["thread"], np.setdiff1d(threads, [NO_THREAD])))
        ordered = members[np.lexsort([rows[key][members] for key in ("start", "sequence", "said", "thread")])]
        gaps = np.diff(ordered) * (np.diff(rows["thread"][ordered]) == 0)
        rows["after"][ordered] = rows["before"][ordered] = 0
        rows["after"][ordered[:-1]] = gaps
        rows["before"][ordered[1:]] = -gaps
        in_order = rows["thread"][ordered]
        rows["turn"][ordered] = np.arange(len(ordered)) - np.searchsorted(in_order, in_order)
