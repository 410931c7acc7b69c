"""A newer memory replaces an older one by a link, never by deleting it. The caller holds the subject's lock.

Invariants:
- A memory has one successor at most, of its own subject, and no chain of successors runs in a circle.
- A link that a caller made is never moved or withdrawn on the word of a model or of the graph.
"""

from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q
from django.utils.functional import cached_property

from memory.lib.errors import Invalid, NotFound
from memory.models import Memory, Subject, unexpired

Basis = Memory.Basis


class _Link(NamedTuple):
    newer: UUID
    basis: str


class Replacements:
    """The links between some subjects' memories. They are read once, when first needed, and written through."""

    def __init__(self, *subjects: Subject) -> None:
        self._memories = Memory.objects.filter(subject__in=subjects)

    @cached_property
    def _links(self) -> dict[UUID, _Link]:
        rows = self._memories.exclude(replaced_by=None).values_list("id", "replaced_by", "replacement_basis")
        return {older: _Link(newer, basis) for older, newer, basis in rows}

    def read_basis(self, memory_id: UUID) -> str:
        """Empty if it is current."""
        return self._links[memory_id].basis if memory_id in self._links else ""

    def list_successors(self, memory_id: UUID) -> list[UUID]:
        successors = []
        while memory_id in self._links:
            memory_id = self._links[memory_id].newer
            successors.append(memory_id)
        return successors

    def link(self, older: UUID, newer: UUID, basis: str) -> None:
        """Does nothing if it would close a circle."""
        if older not in (newer, *self.list_successors(newer)) and self._links.get(older) != (newer, basis):
            self._memories.filter(id=older).update(replaced_by=newer, replacement_basis=basis)
            self._links[older] = _Link(newer, basis)

    def unlink(self, older: UUID) -> None:
        if self._links.pop(older, None):
            self._memories.filter(id=older).update(replaced_by=None, replacement_basis="")

    def revive(self, memory_id: UUID, said_at: datetime) -> bool:
        """A memory is said again. If it had been replaced before then, it is current again. Returns whether so."""
        chain = [memory_id, *self.list_successors(memory_id)]
        if len(chain) == 1 or said_at < self._memories.get(id=chain[-1]).said_at:
            return False
        basis = self.read_basis(memory_id)
        # A successor that also replaced something else says more than this one can take back.
        says_more = any(link.newer == chain[-1] and older not in chain for older, link in self._links.items())
        self.unlink(memory_id)
        if not says_more:
            self.link(chain[-1], memory_id, basis)
        return True

    def replace_for_caller(self, newer: Memory, older_ids: Collection[UUID]) -> None:
        if newer.id in older_ids:
            raise Invalid.field("replaces", "A memory cannot replace itself, and these are the same words.")
        if older_ids and self._memories.filter(unexpired(), id__in=older_ids).count() < len(set(older_ids)):
            raise NotFound("memory")
        for older in older_ids:
            if older in self.list_successors(newer.id):
                self.unlink(newer.id)
                newer.replaced_by = None
            self.link(older, newer.id, Basis.CALLER)

    def withdraw_for_caller(self, newer: Memory) -> None:
        for older in [older for older, link in self._links.items() if link == (newer.id, Basis.CALLER)]:
            self.unlink(older)

    def close_gaps(self, memory_ids: Iterable[UUID]) -> None:
        """Before these are deleted: what they replaced passes to the next successor that stays, or is current again."""
        going = set(memory_ids)
        for older, link in list(self._links.items()):
            if link.newer in going and older not in going:
                if heir := next((each for each in self.list_successors(older) if each not in going), None):
                    self.link(older, heir, link.basis)
                else:
                    self.unlink(older)

    def hand_over(self, repeat: Memory, kept: Memory) -> None:
        """Two memories become one, which takes the other's place in its chain."""
        for older, link in list(self._links.items()):
            if link.newer == repeat.id:
                self.link(older, kept.id, link.basis)
        successor = None if self.read_basis(kept.id) else self._links.get(repeat.id)
        if successor and kept.said_at <= self._memories.get(id=successor.newer).said_at:
            self.link(kept.id, *successor)


def link_by_facts(subject: Subject, successors: Mapping[UUID, UUID | None]) -> None:
    """For the graph: each memory's facts were ended by those of its successor, or with None, by no memory's.

    Ids that are not of the subject's memories are ignored, and so is a summary, which tells of a conversation and
    stays true, and a document's section, which says more than its facts. A tenant with `infer_memories` off gets no
    new links.
    """
    ids = {*successors, *filter(None, successors.values())}
    # In the same query, because this runs for most batches.
    wanted = Q(tenant__infer_memories=True) | Q(replacement_basis=Basis.FACTS)
    wanted &= ~Q(extractor=Memory.Extractor.LLM, metadata__has_key=Memory.SUMMARY)
    wanted &= Q(document=None)
    rows = Memory.objects.filter(wanted, subject=subject, id__in=ids).values_list("id", "tenant__infer_memories")
    may_link, replacements = dict(rows), Replacements(subject)
    free = [older for older in successors if older in may_link and replacements.read_basis(older) in ("", Basis.FACTS)]
    # Withdrawn first, or a link that is being turned round would look like a circle.
    for older in free:
        if replacements.list_successors(older)[:1] != [successors[older]]:
            replacements.unlink(older)
    for older in free:
        if (newer := successors[older]) and may_link.get(newer):
            replacements.link(older, newer, Basis.FACTS)
