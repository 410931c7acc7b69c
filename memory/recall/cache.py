"""The indexes that this process keeps in memory, and how they follow the database.

Invariants:
- An index is matched only after a comparison with the subject's row as this request read it.
- An index gives ids and scores. Text comes from the database, so a stale index cannot serve what is gone.
- An index that nobody has used for IDLE_SECONDS is dropped, so nothing of an erased subject stays for longer.
"""

import threading
import time
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from itertools import islice
from uuid import UUID

import numpy as np
from django.db.models import BinaryField, Case, F, Func, When
from django.db.models.functions import Coalesce

from memory.models import Passage, Subject
from memory.recall.index import Entry, Index, Matches
from memory.recall.removals import read_removed

MAX_BYTES = 256 * 2**20
IDLE_SECONDS = 300
OVERHEAD_BYTES = 2048
LOAD_ROWS = 2000
# pgvector's binary form: a header of four bytes, then big-endian half floats.
VECTOR_HEADER_BYTES = 4

# A tenant, and a subject's id_hash; the shared scope has none.
Key = tuple[UUID, str | None]


class CachedIndex:
    def __init__(self, subject: Subject, model: str) -> None:
        self.subject_id = subject.id
        self.model = model
        self.purged_revision = subject.purged_revision
        self.revision = 0
        self.index = Index()
        self.used_at = time.monotonic()
        self.counted_bytes = 0
        self.lock = threading.Lock()

    def can_follow(self, subject: Subject, model: str) -> bool:
        return (self.subject_id, self.model) == (subject.id, model)

    def catch_up(self, subject: Subject) -> None:
        with self.lock:
            if self.purged_revision < subject.purged_revision:
                removed = read_removed(subject, since=self.purged_revision)
                if removed is None:
                    self.index, self.revision = Index(), 0
                else:
                    self.index.remove(removed)
                self.purged_revision = subject.purged_revision
            if self.revision < subject.revision:
                # No upper bound: a row that has been embedded since the subject was read must not be missed.
                entries = _load_entries(subject, self.model, after=self.revision)
                while batch := list(islice(entries, LOAD_ROWS)):
                    self.index.add(batch)
                self.revision = subject.revision

    def match(self, terms: Sequence[int], vector: np.ndarray | None) -> Matches:
        with self.lock:
            return self.index.match(terms, vector)


def _load_entries(subject: Subject, model: str, *, after: int) -> Iterator[Entry]:
    rows = Passage.objects.filter(subject=subject, revision__gt=after).annotate(
        source_id=Coalesce("message_id", "memory_id"),
        packed=Func(
            Case(When(model=model, then=F("vector")), When(next_model=model, then=F("next_vector"))),
            function="halfvec_send",
            output_field=BinaryField(),
        ),
    )
    for *fields, packed in rows.values_list(*Entry._fields[:-1], "packed").iterator(LOAD_ROWS):
        vector = None if packed is None else np.frombuffer(packed, ">f2", offset=VECTOR_HEADER_BYTES)
        yield Entry._make([*fields, vector])


class IndexCache:
    """Least recently used first out. The two that one read needs stay even if they alone are over the limit."""

    def __init__(self, *, max_bytes: int = MAX_BYTES, idle_seconds: float = IDLE_SECONDS) -> None:
        self.max_bytes = max_bytes
        self.idle_seconds = idle_seconds
        self._entries: OrderedDict[Key, CachedIndex] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()
        self._sweeper: threading.Timer | None = None

    def __len__(self) -> int:
        return len(self._entries)

    def guess_speakers(self, keys: Sequence[Key]) -> frozenset[int]:
        """As last seen, without asking the database."""
        known = (self._entries.get(key) for key in keys)
        return frozenset().union(*(cached.index.speakers for cached in known if cached))

    def get_current(self, subject: Subject, model: str) -> CachedIndex:
        """Call it in the tenant scope in which `subject` was read."""
        key = (subject.tenant_id, subject.id_hash)
        with self._lock:
            cached = self._entries.get(key)
            if cached is None or not cached.can_follow(subject, model):
                self._drop(key)
                cached = self._entries[key] = CachedIndex(subject, model)
            cached.used_at = time.monotonic()
            self._entries.move_to_end(key)
            self._schedule_sweep()
        cached.catch_up(subject)
        with self._lock:
            if self._entries.get(key) is cached:
                size = cached.index.nbytes + OVERHEAD_BYTES
                self._bytes += size - cached.counted_bytes
                cached.counted_bytes = size
            while self._bytes > self.max_bytes and len(self._entries) > 2:
                self._drop(next(iter(self._entries)))
        return cached

    def forget(self, subject: Subject) -> None:
        with self._lock:
            self._drop((subject.tenant_id, subject.id_hash))

    def _drop(self, key: Key) -> None:
        if cached := self._entries.pop(key, None):
            self._bytes -= cached.counted_bytes

    def _schedule_sweep(self) -> None:
        if self._entries and self._sweeper is None:
            oldest = next(iter(self._entries.values()))
            self._sweeper = threading.Timer(
                max(oldest.used_at + self.idle_seconds - time.monotonic(), 1), self.drop_idle
            )
            self._sweeper.daemon = True
            self._sweeper.start()

    def drop_idle(self) -> None:
        with self._lock:
            cutoff = time.monotonic() - self.idle_seconds
            for key in [key for key, cached in self._entries.items() if cached.used_at <= cutoff]:
                self._drop(key)
            self._sweeper = None
            self._schedule_sweep()


INDEXES = IndexCache()
