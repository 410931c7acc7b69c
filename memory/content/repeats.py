"""Telling whether a memory is already stored. The caller holds the subject's lock.

A subject has one memory for each fingerprint, which a unique index enforces. A memory that has the same words as
another and stays beside it, because it has expired or is `distinct`, has its own id for a fingerprint.

People repeat themselves less exactly than programs do, so what is inferred is matched by its gist instead.
"""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from copy import copy
from datetime import UTC, date

from django.db.models import Q
from django.utils import timezone

from memory.content.new_sources import NewMemory
from memory.models import Memory, MemoryVersion, Subject, unexpired
from memory.recall.dates import find_periods
from memory.tenancy.datakey import keyed_hash
from memory.tenancy.scope import current_tenant_id

# Signs that carry meaning, as in "C++", "C#", "5%", "-5" or "€5", are not punctuation.
_PUNCTUATION = re.compile(r"""[.,;:!?¡¿…"“”«»()\[\]{}*_/–—]|(?<=\w)-|-(?!\d)""")
_APOSTROPHE = re.compile("['‘’]")


def read_words(row: Memory | MemoryVersion) -> tuple[str, str, tuple[str, ...]]:
    return row.type, row.agent_id, tuple(unicodedata.normalize("NFC", row.content).split())


def fingerprint_memory(memory: Memory) -> str:
    """Only the same words are a repeat: a changed number or a "not" is new, and so is another day's event."""
    if memory.document_id:
        # Each document keeps its own sections, and in code even the spaces matter.
        return keyed_hash(current_tenant_id(), "section", f"{memory.document_id} {memory.content}")
    memory_type, agent_id, words = read_words(memory)
    day = memory.created_at.astimezone(UTC).date().isoformat() if memory.type == Memory.Type.EPISODIC else ""
    return keyed_hash(current_tenant_id(), "memory", json.dumps([memory_type, agent_id, day, words]))


def hash_gist(memory: Memory) -> str:
    """The same whatever the case and punctuation, but not for another speaker, or for an event at another time."""
    if memory.document_id:
        return ""
    text = unicodedata.normalize("NFC", memory.content).casefold()
    words = _PUNCTUATION.sub(" ", _APOSTROPHE.sub("", text)).split()
    when = memory.event_date
    if when is None and memory.type == Memory.Type.EPISODIC:
        # "Last week" names no day, and yet is another week each time.
        when = next((period.first for period in find_periods(text, memory.created_at.date())), None)
    return keyed_hash(current_tenant_id(), "gist", json.dumps([memory.agent_id, memory.speaker, str(when), words]))


def are_twins(one: Memory, other: Memory) -> bool:
    """Sections, and memories of the first release, have no gist."""
    if (one.extractor or other.extractor) and one.gist and other.gist:
        return one.gist == other.gist
    return one.fingerprint == other.fingerprint


def _has_expired(memory: Memory) -> bool:
    return bool(memory.expires_at and memory.expires_at <= timezone.now())


def _is_another_event(new: NewMemory, memory: Memory) -> bool:
    """Only a date that the caller gave can set the same words apart."""
    return isinstance(new.event_date, date) and memory.event_date not in (None, new.event_date)


def _step_aside(expired: Memory) -> None:
    """The sweep has not deleted it yet, and its words are being saved again."""
    Memory.objects.filter(id=expired.id).update(fingerprint=str(expired.id))


def find_repeat(memory: Memory) -> Memory | None:
    """Another memory with this one's fingerprint."""
    same = Memory.objects.filter(subject=memory.subject_id, fingerprint=memory.fingerprint).exclude(id=memory.id)
    repeat = same.first()
    if repeat and _has_expired(repeat):
        _step_aside(repeat)
        return None
    return repeat


class InferredRepeats:
    """The stored memories that some inferred ones may repeat, read in one query."""

    def __init__(self, subject: Subject, drafts: Sequence[Memory], *, loosely: bool) -> None:
        self._loosely = loosely
        self._by_fingerprint: dict[str, Memory] = {}
        self._by_gist: dict[str, Memory] = {}
        alike = Q(fingerprint__in=[draft.fingerprint for draft in drafts]) | Q(gist__in=[row.gist for row in drafts])
        for memory in Memory.objects.filter(alike, subject=subject).order_by("sequence"):
            if _has_expired(memory):
                _step_aside(memory)
            else:
                self._by_fingerprint[memory.fingerprint] = self._by_gist[memory.gist] = memory

    def find_or_add(self, draft: Memory) -> Memory:
        """The memory that it repeats, or else the draft, which the caller must store."""
        if self._loosely and draft.gist in self._by_gist:
            return self._by_gist[draft.gist]
        if holder := self._by_fingerprint.get(draft.fingerprint):
            if not (self._loosely and holder.gist):
                return holder
            draft.fingerprint = str(draft.id)
        self._by_fingerprint[draft.fingerprint] = self._by_gist[draft.gist] = draft
        return draft


def _reword(draft: Memory, stored: Memory | MemoryVersion) -> Memory:
    """The draft as it would be if it had been scrubbed as `stored` was."""
    reworded = copy(draft)
    reworded.content, reworded.agent_id, reworded.metadata = stored.content, stored.agent_id, stored.metadata
    reworded.fingerprint = fingerprint_memory(reworded)
    return reworded


class Repeats:
    """The stored memories that a batch may repeat, read in one query, or two for an import."""

    def __init__(self, subject: Subject, drafts: Mapping[NewMemory, Memory], *, imported: bool) -> None:
        self._imported = imported
        self._holders: dict[str, Memory] = {}
        self._worded: dict[object, list[tuple[Memory, Memory | MemoryVersion]]] = defaultdict(list)
        self._reworded = {new: [_reword(draft, row) for row in new.stored_as] for new, draft in drafts.items()}
        every = [(new, each) for new, draft in drafts.items() for each in (draft, *self._reworded[new])]
        texts = [str(draft.content) for new, draft in every if self._compares_words(new)]
        alike = Q(fingerprint__in=[draft.fingerprint for _, draft in every]) | Q(content__in=texts)
        for memory in Memory.objects.filter(alike, subject=subject).order_by("sequence"):
            if _has_expired(memory):
                _step_aside(memory)
            else:
                self.add(memory)
        if imported:
            # Or importing a file again would bring back the old words of whatever has been edited since.
            versions = MemoryVersion.objects.select_related("memory").filter(unexpired(prefix="memory__"))
            for version in versions.filter(subject=subject, content__in=[str(row.content) for _, row in every]):
                self._worded[read_words(version)].append((version.memory, version))

    def add(self, memory: Memory) -> None:
        if memory.fingerprint in self._holders:
            memory.fingerprint = str(memory.id)
        self._holders[memory.fingerprint] = memory
        self._worded[read_words(memory)].append((memory, memory))

    def find(self, new: NewMemory, draft: Memory) -> Memory | None:
        return next(filter(None, (self._find_worded(new, each) for each in (draft, *self._reworded[new]))), None)

    def _find_worded(self, new: NewMemory, draft: Memory) -> Memory | None:
        holder = self._holders.get(draft.fingerprint)
        if holder and not new.distinct and not _is_another_event(new, holder):
            return holder
        for memory, wording in self._worded[read_words(draft)]:
            if (wording is not memory or self._compares_words(new)) and self._is_same(new, draft, memory, wording):
                return memory
        return None

    def _compares_words(self, new: NewMemory) -> bool:
        """Whether a fingerprint is not enough. That of an undated event changes with the day of its import."""
        is_undated = self._imported and new.type == Memory.Type.EPISODIC and not new.created_at
        return new.distinct or is_undated or isinstance(new.event_date, date)

    def _is_same(self, new: NewMemory, draft: Memory, memory: Memory, wording: Memory | MemoryVersion) -> bool:
        if draft.document_id or memory.document_id:
            return False
        if new.known_as == str(memory.id):
            return True
        if new.created_at not in (None, memory.created_at) or _is_another_event(new, memory):
            return False
        # An expiry that comes from the tenant's retention moves with the clock, so it is not compared.
        lasts_alike = memory.expires_at == new.expires_at or (draft.expires_at and not new.expires_at)
        return not new.distinct or (wording.metadata == draft.metadata and bool(self._imported or lasts_alike))
