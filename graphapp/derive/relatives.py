"""Which node "my sister" or "my dog" is. The caller holds the subject's lock.

A relative or pet without a name is spelled as a stand-in, "unnamed sister", until a real name replaces it.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from uuid import UUID

from graphapp.derive.timeline import order_of
from graphapp.extraction.drafts import SPEAKER, DraftAssertion, Entity
from graphapp.extraction.names import fold, is_stand_in
from graphapp.extraction.vocabulary import KINSHIP
from graphapp.models import Assertion, Node
from memory.models import Subject


def is_tie(draft: DraftAssertion) -> bool:
    """Whether it says that its target is the speaker's relative or pet."""
    return draft.source == SPEAKER and draft.target is not None and KINSHIP.get(draft.target.type) == draft.type


def add_ties(drafts: Iterable[DraftAssertion]) -> Iterator[DraftAssertion]:
    """ "My sister is vegan" also says that there is a sister, and only through that tie can she be found again."""
    drafts = list(drafts)
    tied: set[Entity | None] = {draft.target for draft in drafts if is_tie(draft)}
    for draft in drafts:
        for end in draft.ends:
            if end.unnamed and end not in tied:
                tied.add(end)
                tie = DraftAssertion(draft.turn, SPEAKER, KINSHIP[end.type], end, detail=end.name)
                yield replace(tie, confidence=draft.confidence, start=draft.start, end=draft.end)
        word = draft.target.name if draft.target and draft.target.unnamed and is_tie(draft) else ""
        yield replace(draft, detail=word or draft.detail)


class Relatives:
    """The ties of one graph: those that are stored, and those that are about to be."""

    def __init__(self, subject: Subject) -> None:
        self._subject = subject

    @cached_property
    def _ties(self) -> list[Assertion]:
        ties = Assertion.objects.filter(subject=self._subject, type__in=KINSHIP.values(), to_node__isnull=False)
        return list(ties.select_related("to_node"))

    def add(self, tie: Assertion) -> None:
        self._ties.append(tie)

    def find(self, owner: Node, word: str, source_id: UUID) -> list[Node]:
        """The owner's sisters or dogs. A source that is read again means whom it meant before."""
        theirs = sorted((tie for tie in self._ties if tie.from_node_id == owner.id), key=order_of)
        alike = [tie for tie in theirs if fold(tie.detail) == fold(word)]
        meant = [tie for tie in alike if tie.source_id == source_id and is_stand_in(tie.to_name)]
        holds = {tie.to_node_id: tie.holds for tie in theirs if tie.rejected_at is None}
        current = meant[:1] or [tie for tie in alike if holds.get(tie.to_node_id)]
        return list(dict.fromkeys(tie.to_node for tie in current if tie.to_node))

    def find_unnamed(self, owner: Node, word: str, source_id: UUID) -> list[Node]:
        named = {tie.to_node_id for tie in self._ties if not is_stand_in(tie.to_name)}
        return [node for node in self.find(owner, word, source_id) if is_stand_in(node.name) and node.id not in named]
