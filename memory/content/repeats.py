"""Telling whether a memory is already stored. The caller holds the subject's lock.

A subject has one memory for each fingerprint, which a unique index enforces. A memory that has the same words as
another and stays beside it, because it has expired or is `distinct`, has its own id for a fingerprint.
"""

import json
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from datetime import UTC

from django.db.models import Q
from django.utils import timezone

from memory.content.new_sources import NewMemory
from memory.models import Memory, MemoryVersion, Subject, unexpired
from memory.tenancy.datakey import keyed_hash
from memory.tenancy.scope import current_tenant_id


def read_words(row: Memory | MemoryVersion) -> tuple[str, str, tuple[str, ...]]:
    return row.type, row.agent_id, tuple(unicodedata.normalize("NFC", row.content).split())


def fingerprint_memory(memory: Memory) -> str:
    """Only the same words are a repeat: a changed number or a "not" is new, and so is another day's event."""
    memory_type, agent_id, words = read_words(memory)
    day = memory.created_at.astimezone(UTC).date().isoformat() if memory.type == Memory.Type.EPISODIC else ""
    return keyed_hash(current_tenant_id(), "memory", json.dumps([memory_type, agent_id, day, words]))


def _has_expired(memory: Memory) -> bool:
    return bool(memory.expires_at and memory.expires_at <= timezone.now())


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


class Repeats:
    """The stored memories that a batch may repeat, read in one query, or two for an import."""

    def __init__(self, subject: Subject, drafts: Mapping[NewMemory, Memory], *, imported: bool) -> None:
        self._imported = imported
        self._holders: dict[str, Memory] = {}
        self._worded: dict[object, list[tuple[Memory, Memory | MemoryVersion]]] = defaultdict(list)
        texts = [str(draft.content) for new, draft in drafts.items() if self._compares_words(new)]
        alike = Q(fingerprint__in=[draft.fingerprint for draft in drafts.values()]) | Q(content__in=texts)
        for memory in Memory.objects.filter(alike, subject=subject).order_by("sequence"):
            if _has_expired(memory):
                _step_aside(memory)
            else:
                self.add(memory)
        if imported:
            # Or importing a file again would bring back the old words of whatever has been edited since.
            versions = MemoryVersion.objects.select_related("memory").filter(unexpired(prefix="memory__"))
            for version in versions.filter(subject=subject, content__in=[str(row.content) for row in drafts.values()]):
                self._worded[read_words(version)].append((version.memory, version))

    def add(self, memory: Memory) -> None:
        if memory.fingerprint in self._holders:
            memory.fingerprint = str(memory.id)
        self._holders[memory.fingerprint] = memory
        self._worded[read_words(memory)].append((memory, memory))

    def find(self, new: NewMemory, draft: Memory) -> Memory | None:
        if not new.distinct and (holder := self._holders.get(draft.fingerprint)):
            return holder
        for memory, wording in self._worded[read_words(draft)]:
            if (wording is not memory or self._compares_words(new)) and self._is_same(new, draft, memory, wording):
                return memory
        return None

    def _compares_words(self, new: NewMemory) -> bool:
        """Whether a fingerprint is not enough. That of an undated event changes with the day of its import."""
        return new.distinct or (self._imported and new.type == Memory.Type.EPISODIC and not new.created_at)

    def _is_same(self, new: NewMemory, draft: Memory, memory: Memory, wording: Memory | MemoryVersion) -> bool:
        if new.known_as == str(memory.id):
            return True
        if new.created_at not in (None, memory.created_at):
            return False
        # An expiry that comes from the tenant's retention moves with the clock, so it is not compared.
        lasts_alike = memory.expires_at == new.expires_at or (draft.expires_at and not new.expires_at)
        return not new.distinct or (wording.metadata == draft.metadata and bool(self._imported or lasts_alike))
