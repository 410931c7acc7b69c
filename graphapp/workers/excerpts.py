"""What an extractor is given: each new message with the turns around it, and each memory alone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, tzinfo
from uuid import UUID

from django.db.models import Q

from graphapp.derive.assertions import Reading
from graphapp.extraction.drafts import DraftAssertion, Turn
from graphapp.extraction.local import CONTEXT_TURNS
from memory.content.sessions import said_after, said_before
from memory.models import Endorsement, Memory, Message, unexpired


@dataclass(frozen=True)
class Excerpt:
    """Sources in the order in which they were said. Those that are not `wanted` are there to help read the others."""

    sources: Sequence[Message | Memory]
    wanted: frozenset[int]
    contributors: Sequence[UUID | None]

    @property
    def turns(self) -> list[Turn]:
        return [
            Turn(source.role, source.content, source.name)
            if isinstance(source, Message)
            else Turn("user", source.content)
            for source in self.sources
        ]

    @property
    def is_section(self) -> bool:
        return isinstance(self.sources[0], Memory) and bool(self.sources[0].document_id)

    def share_out(self, assertions: Iterable[DraftAssertion], extractor: str) -> Iterator[Reading]:
        """One for each wanted source and each of its contributors, even if nothing was found in it."""
        by_turn = defaultdict(list)
        for assertion in assertions:
            by_turn[assertion.turn].append(assertion)
        for index in sorted(self.wanted):
            for contributor_id in self.contributors:
                yield Reading(self.sources[index], contributor_id, extractor, by_turn[index])

    def list_days(self, zone: tzinfo) -> list[date]:
        return [source.created_at.astimezone(zone).date() for source in self.sources]


def load_excerpts(source_ids: Sequence[UUID]) -> list[Excerpt]:
    by_session = defaultdict(list)
    for message in Message.objects.filter(unexpired(), id__in=source_ids).order_by("created_at", "sequence"):
        by_session[message.session_id].append(message)
    excerpts = [_load_session_excerpt(messages) for messages in by_session.values()]
    if len(source_ids) > sum(map(len, by_session.values())):
        endorsers = defaultdict(list)
        for endorsement in Endorsement.objects.filter(memory__in=source_ids):
            endorsers[endorsement.memory_id].append(endorsement.contributor_id)
        for memory in Memory.objects.filter(unexpired(), id__in=source_ids, feeds_graph=True):
            excerpts.append(Excerpt([memory], frozenset([0]), [memory.contributor_id, *endorsers[memory.id]]))
    return [excerpt for excerpt in excerpts if excerpt.wanted]


def _load_session_excerpt(new: list[Message]) -> Excerpt:
    first, last = new[0], new[-1]
    unexpired_or_new = unexpired() | Q(id__in=[message.id for message in new])
    session = Message.objects.filter(unexpired_or_new, session=first.session_id).order_by("created_at", "sequence")
    before = session.filter(said_before(first)).reverse()[:CONTEXT_TURNS]
    between = new if len(new) == 1 else session.exclude(said_before(first)).exclude(said_after(last))
    messages = [*list(before)[::-1], *between, *session.filter(said_after(last))[:CONTEXT_TURNS]]
    new_ids = {message.id for message in new}
    wanted = set()
    for index, message in enumerate(messages):
        if message.id in new_ids:
            # A message that arrived late changes how the turns that were said just after it read.
            following = range(index + 1, min(index + 1 + CONTEXT_TURNS, len(messages)))
            wanted |= {index, *(later for later in following if messages[later].sequence < message.sequence)}
    # Only a person's own words create facts.
    spoken = (index for index in wanted if messages[index].role == Message.Role.USER and messages[index].feeds_graph)
    return Excerpt(messages, frozenset(spoken), [first.contributor_id])
