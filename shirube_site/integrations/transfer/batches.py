"""Handing one owner's rows to the writers that every other caller uses. Call them in the tenant's scope."""

import json
from collections.abc import Sequence
from dataclasses import fields
from datetime import timedelta
from typing import Any, NamedTuple
from uuid import UUID

from memory.content.documents import NewDocument, SavedDocument, hash_name, store_document
from memory.content.memories import SavedMemory, store_memories
from memory.content.messages import store_messages
from memory.content.new_sources import NewMemory, NewMessage
from memory.content.repeats import fingerprint_memory
from memory.content.replacement import Replacements
from memory.content.writing import Write
from memory.models import Memory, MemoryVersion, Subject
from memory.privacy.intake import record_scrubbing, take_in
from memory.tenancy.actors import Actor
from memory.tenancy.subjects import lock_subjects
from shirube_site.integrations.mem0.entities import store_extra_ids
from shirube_site.integrations.transfer.rows import Kind, Owner, Row

SESSION_DATES = ("created_at", "last_active_at", "resumed_at", "ended_at")
FIELDS = {kind: {field.name for field in fields(kind)} for kind in (NewMessage, NewMemory)}


class Result(NamedTuple):
    added: bool
    author: Subject | None
    # The message or memory that the row is, or repeats.
    id: UUID | None = None
    # What makes it the same as a row of another batch.
    identity: str = ""


# A result for each row. None where its owner has since been erased.
Results = list[Result | None]


class Batches:
    """The rows of a Shirube export refer to one another by the ids that they have in the file."""

    def __init__(self, actor: Actor, rows: dict[Kind, list[Row]]) -> None:
        self.actor = actor
        self.stored_ids: dict[str, UUID] = {}
        self._with_assertions = {row.data["source"] for row in rows[Kind.ASSERTION] if "source" in row.data}
        self._sessions = {(row.owner, row.data["session_id"]): row.data for row in rows[Kind.SESSION]}

    def prepare(self, row: Row) -> NewMessage | NewMemory:
        """The row as a writer takes it, scrubbed. It needs no scope."""
        tenant, kind = self.actor.tenant, NewMessage if row.kind == Kind.MESSAGE else NewMemory
        given: dict[str, Any] = row.data | {"has_assertions": row.data.get("id") in self._with_assertions}
        given["metadata"] = store_extra_ids(tenant, given.get("metadata", {}))
        given |= self._describe_message(row) if kind is NewMessage else self._describe_memory(row)
        new = kind(**{name: value for name, value in given.items() if name in FIELDS[kind]})
        new.scrub(tenant)
        return new

    def _describe_message(self, row: Row) -> dict[str, Any]:
        exported = self._sessions.get((row.owner, row.data.get("session_id")), {})
        dates = {name: exported[name] for name in SESSION_DATES if name in exported}
        return {
            "expires_by": row.data.get("expires_at"),
            "session_dates": dates and {"resumed_at": dates["created_at"]} | dates,
        }

    def _describe_memory(self, row: Row) -> dict[str, Any]:
        data = row.data
        bundles = data.get("bundles") or [[name] for name in data.get("messages", ())]
        described = {
            "known_as": data.get("id", ""),
            "stored_at": data.get("stored_at") or data.get("written_at"),
            "bundles": [[self.stored_ids[name] for name in names if name in self.stored_ids] for names in bundles],
            "is_endorsement": row.kind == Kind.ENDORSEMENT,
            # Those of the file mean nothing here. A section gets its own when its document is stored.
            "document_id": None,
            "position": None,
        }
        # A whole number of days after it was stored is not a date of its own, but the retention of its last tenant.
        expires_at, stored_at = data.get("expires_at"), data.get("stored_at")
        if expires_at and stored_at and not (expires_at - stored_at) % timedelta(days=1):
            described |= {"expires_at": None, "expires_by": expires_at}
        return described

    def write(self, kind: Kind, owner: Owner, rows: Sequence[Row], batch: Sequence[Any]) -> Results:
        """`batch` is what `prepare` made of the rows."""
        if kind == Kind.MESSAGE:
            return self._write_messages(owner, batch)
        if kind == Kind.VERSION:
            return self._write_versions(owner, dict(zip(batch, rows, strict=True)))
        return self._write_memories(owner, batch)

    def _write_messages(self, owner: Owner, batch: Sequence[NewMessage]) -> Results:
        stored = store_messages(actor=self.actor, messages=batch, imported=True, resume=False, **owner._asdict())
        created = set(stored.created)
        return [Result(row in created, stored.author, row.id) if row else None for row in stored.messages]

    def _write_memories(self, owner: Owner, batch: Sequence[NewMemory]) -> Results:
        saves = store_memories(actor=self.actor, memories=batch, imported=True, **owner._asdict())
        return [
            Result(bool(saved.job_id), saved.author, saved.memory.id, _identify(new, saved)) if saved else None
            for new, saved in zip(batch, saves, strict=True)
        ]

    def prepare_document(self, row: Row, sections: Sequence[NewMemory]) -> NewDocument:
        """`sections` are those of an exported one."""
        tenant, data = self.actor.tenant, row.data
        name, metadata = data["name"], data.get("metadata")
        if "content" in data:
            return NewDocument.read(tenant, name=name, content=data["content"], metadata=metadata)
        intake = take_in(tenant, "", name=name, metadata=metadata)
        name_hash = data.get("name_hash") or hash_name(tenant, name)
        return NewDocument(intake, name_hash, sections, data.get("created_at"), data.get("updated_at"))

    def write_document(self, owner: Owner, new: NewDocument) -> SavedDocument | None:
        saved = store_document(actor=self.actor, new=new, imported=True, **owner._asdict())
        for section in new.sections:
            if (
                saved
                and section.known_as
                and (stored := saved.section_ids.get(section.scrub(self.actor.tenant).content))
            ):
                self.stored_ids[section.known_as] = stored
        return saved

    def link_replaced(self, rows: Sequence[Row]) -> None:
        """Once all memories are stored, since a successor can come later in the file. A link that is there stays."""
        links = [
            (self.stored_ids.get(row.data.get("id", "")), self.stored_ids.get(row.data["replaced_by"]), row.data)
            for row in rows
        ]
        memories = Memory.objects.filter(id__in=[each for link in links for each in link[:2] if each])
        for subject in lock_subjects(set(memories.values_list("subject", flat=True))):
            own, replacements = (
                set(memories.filter(subject=subject).values_list("id", flat=True)),
                Replacements(subject),
            )
            for older, newer, data in links:
                if older and newer and {older, newer} <= own and not replacements.read_basis(older):
                    replacements.link(older, newer, data["replacement_basis"])

    def _write_versions(self, owner: Owner, rows: dict[NewMemory, Row]) -> Results:
        """A memory's history is no source: it is neither searched, nor extracted, nor expired by itself."""
        write = Write.begin(self.actor, owner.user_id, list(rows), shared=owner.shared, imported=True)
        if write is None:
            return [None] * len(rows)
        tenant, destination = self.actor.tenant, write.destination
        ids = {new: self.stored_ids[rows[new].data["memory"]] for new in write.batch}
        present = set(
            Memory.objects.filter(subject=destination.subject, id__in=ids.values()).values_list("id", flat=True)
        )
        known = set(MemoryVersion.objects.filter(memory__in=present).values_list("memory", "written_at"))
        results = {new: Result((ids[new], new.stored_at) not in known, destination.author) for new in ids}
        # In a dry run, a new memory is not there to be given its history.
        added = [new for new, result in results.items() if result.added and ids[new] in present]
        MemoryVersion.objects.bulk_create(
            MemoryVersion(
                subject=destination.subject,
                contributor=destination.contributor,
                memory_id=ids[new],
                type=new.type,
                written_at=rows[new].data["written_at"],
                **{name: getattr(new.scrub(tenant), name) for name in ("content", "agent_id", "metadata")},
            )
            for new in added
        )
        record_scrubbing(self.actor, destination.author, "memory", [(ids[new], new.scrub(tenant)) for new in added])
        return [results.get(new) for new in rows]


def _identify(new: NewMemory, saved: SavedMemory) -> str:
    if not saved.created:
        return ""
    apart = json.dumps([saved.memory.metadata, new.created_at], sort_keys=True, default=str) if new.distinct else ""
    return fingerprint_memory(saved.memory) + apart
