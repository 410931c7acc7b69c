"""What the writers of an import share. A writer gets one owner's rows, with their subject locked."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from memory.content.destinations import Destination
from memory.jobs.queue import enqueue
from memory.models import Job, Memory, Message
from memory.privacy.intake import Intake, record_scrubbing
from memory.recall.indexing import index_sources
from memory.tenancy.actors import Actor
from memory.tenancy.subjects import advance_revision
from shirube_site.integrations.transfer.rows import Row


@dataclass(repr=False, slots=True)
class Entry:
    """A row that has been scrubbed."""

    row: Row
    intake: Intake
    # For a message: how many just like it must be in its session before it counts as new.
    twins: int = 0

    @property
    def data(self) -> dict[str, Any]:
        return self.row.data


class Result(NamedTuple):
    entry: Entry
    added: bool
    # The message or memory that it is, or repeats.
    id: UUID | None = None
    # What makes it the same as a row of another batch.
    identity: str = ""


@dataclass
class Links:
    """How the rows of a Shirube export refer to one another, by the ids that they have in the file."""

    stored: dict[str, UUID] = field(default_factory=dict)
    # Sources whose facts come with the file, and are not extracted again.
    with_assertions: set[str] = field(default_factory=set)
    sessions: dict[tuple[object, ...], Row] = field(default_factory=dict)


@dataclass(frozen=True)
class Batch:
    actor: Actor
    destination: Destination
    entries: list[Entry]
    links: Links
    now: datetime

    def describe_source(self, entry: Entry) -> dict[str, Any]:
        """The fields that a message and a memory have in common."""
        # It decides whether an operator's deletion of a fact came after its source, so an export's is kept.
        stored_at = min(entry.data.get("stored_at", self.now), self.now)
        return {
            "subject": self.destination.subject,
            "contributor": self.destination.contributor,
            "content": entry.intake.content,
            "agent_id": entry.intake.agent_id,
            "metadata": entry.intake.metadata,
            "created_at": entry.data.get("created_at", stored_at),
            "stored_at": stored_at,
            "feeds_graph": entry.data["feeds_graph"],
        }

    def add_sources(self, drafts: Sequence[tuple[Entry, Any]]) -> None:
        """Store, index and queue new messages, or new memories."""
        if not drafts:
            return
        subject, sources = self.destination.subject, [source for _, source in drafts]
        model: type[Message | Memory] = type(sources[0])
        for sequence, source in enumerate(sources, subject.revision + 1):
            source.sequence = sequence
        model.objects.bulk_create(sources)
        advance_revision(subject, by=len(sources), active=True)
        index_sources(subject, sources)
        intakes = [(source.id, entry.intake) for entry, source in drafts]
        record_scrubbing(self.actor, self.destination.author, model.__name__.lower(), intakes)
        for graph in (True, False):
            if ids := [source.id for entry, source in drafts if self._needs_extraction(entry) == graph]:
                enqueue(subject, ids, graph=graph, priority=Job.Priority.BULK)

    def _needs_extraction(self, entry: Entry) -> bool:
        return entry.data["feeds_graph"] and entry.data.get("id") not in self.links.with_assertions
