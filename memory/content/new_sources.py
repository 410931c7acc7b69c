"""What callers hand to the two writers. A field that is from a file or an export is for the importer alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from types import EllipsisType
from typing import Any
from uuid import UUID

from memory.models import Memory, MemoryVersion, Tenant
from memory.privacy.intake import Intake, take_in
from memory.privacy.scrubbing import Asked, Finding, Scrubbed, drop_numbers


@dataclass(kw_only=True, repr=False, eq=False)
class NewSource:
    """A message or a memory as its caller has it, not yet scrubbed."""

    content: str
    name: str = ""
    agent_id: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    created_at: datetime | None = None
    feeds_graph: bool = True
    # From an export: when it was first stored, which decides whether a fact was deleted before or after it was said.
    stored_at: datetime | None = None
    # From an export: when it was to expire there. This tenant's retention applies too.
    expires_by: datetime | None = None
    # From an export: its assertions come with it, and so are not extracted again.
    has_assertions: bool = False
    # What the turn before it asked for. None until that has been looked up.
    asked: Asked | None = None
    # For text that was cut from a scrubbed whole: the value that each of its provisional numbers stands for.
    marks: Mapping[int, Finding] = field(default_factory=dict)
    is_numbered: bool = field(default=False, init=False)
    _intake: Intake | None = field(default=None, init=False)

    def scrub(self, tenant: Tenant, seen: dict[str, Scrubbed] | None = None) -> Intake:
        """Only the first call scrubs. A caller that takes a lock before it writes should call this before that."""
        self._intake = self._intake or take_in(
            tenant,
            self.content,
            name=self.name,
            agent_id=self.agent_id,
            metadata=self.metadata,
            asked=self.asked or (),
            seen=seen,
        )
        return self._intake

    def answer(self, asked: Asked) -> None:
        """Say what the turn before it asked for. If that is anything, it has to be scrubbed anew."""
        self.asked, self._intake = asked, None if asked else self._intake

    def rewrite(self, tenant: Tenant, content: Scrubbed) -> None:
        """Replace its scrubbed content with the same under its subject's numbers."""
        self.is_numbered = True
        if content is not (intake := self.scrub(tenant)).content:
            self._intake = replace(intake, content=content)

    def list_dates(self) -> list[datetime | None]:
        """Those by which it can be from before an erasure."""
        return [self.created_at, self.stored_at]


# What a turn is known by, since it has no id: its role, name, content without placeholders' numbers, and date.
Turn = tuple[str, str, str, datetime | None]


@dataclass(kw_only=True, repr=False, eq=False)
class NewMessage(NewSource):
    role: str
    # Those of a batch that have none start one new session.
    session_id: str | None = None
    # From a file: the stored turn that it was found to be. If there was none, another import may have stored it since,
    # and its session then holds more than `twins` turns just like it.
    repeats: UUID | None = None
    twins: int | None = None
    # From an export: whether it has given its memories, and the dates of its session.
    inferred_from: bool = False
    session_dates: Mapping[str, datetime] = field(default_factory=dict)

    def identify(self, tenant: Tenant) -> Turn:
        intake = self.scrub(tenant)
        return self.role, intake.name, drop_numbers(intake.content), self.created_at


@dataclass(kw_only=True, repr=False, eq=False)
class NewMemory(NewSource):
    type: str = Memory.Type.LONG_TERM
    # These two are read from the text if they are not given. An `event_date` of None says that there is none.
    category: str = ""
    event_date: date | EllipsisType | None = ...
    pinned: bool = False
    # Memories of the same subject that this one makes untrue.
    replaces: Sequence[UUID] = ()
    # Its own expiry, which takes the place of the tenant's retention.
    expires_at: datetime | None = None
    # As in mem0, the same words are a repeat only with the same metadata, which holds the run, and the same dates.
    distinct: bool = False
    # For a section. `documents.store_document` sets them.
    document_id: UUID | None = None
    position: int | None = None
    # From a file: its id there, which is that of a stored memory if the file was made from this tenant.
    known_as: str = ""
    # From a file: stored wordings of the same text, which an earlier policy may have scrubbed in another way.
    stored_as: Sequence[Memory | MemoryVersion] = ()
    # From a file: columns that are copied as they are.
    updated_at: datetime | None = None
    restated_at: datetime | None = None
    access_count: int = 0
    # From an export: what inferred it, and the stored messages of each time that it was said.
    extractor: str = ""
    bundles: Sequence[Sequence[UUID]] = ()
    # From an export: its author repeated a shared memory, whose `created_at` is someone else's.
    is_endorsement: bool = False

    def list_dates(self) -> list[datetime | None]:
        return [self.stored_at] if self.is_endorsement else super().list_dates()
