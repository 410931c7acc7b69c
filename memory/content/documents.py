"""Storing and deleting documents. Their text is in their sections, which `store_memories` writes.

Invariants:
- A document and all of its sections have one contributor: whoever sent it last.
- A document lasts as long as one of its sections does: see `deletion.remove_sources`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple, Self
from uuid import UUID

from django.db.models import Count, Exists, OuterRef, QuerySet, Subquery

from memory.content.deletion import remove_sources
from memory.content.destinations import lock_row
from memory.content.memories import store_memories
from memory.content.new_sources import NewMemory
from memory.content.writing import Write, scrub_all
from memory.ledger.entries import note_change
from memory.ledger.lines import Entry, Kind
from memory.lib.categories import Category
from memory.lib.errors import Conflict, Invalid, found
from memory.lib.limits import MAX_SECTIONS
from memory.lib.markdown import split_sections
from memory.models import Document, Memory, Subject, Tenant, unexpired
from memory.privacy.audit import Action, record
from memory.privacy.intake import Intake, record_scrubbing, scrub_json_for, take_in
from memory.privacy.scrubbing import number_findings
from memory.tenancy.actors import Actor
from memory.tenancy.datakey import keyed_hash
from memory.tenancy.scope import tenant_scope
from memory.tenancy.subjects import lock_subject

# The subject's numbers are not known when a document is cut up, so its placeholders carry these until it is stored.
FIRST_MARK = 900_000_000


@dataclass(frozen=True, repr=False)
class NewDocument:
    """Scrubbed and cut up, which is the slow part of the write."""

    intake: Intake
    name_hash: str
    sections: Sequence[NewMemory]
    # From an export, which replaces only a version that is older.
    created_at: datetime | None = None
    updated_at: datetime | None = None

    @classmethod
    def read(cls, tenant: Tenant, *, name: str, content: str, metadata: dict[str, Any] | None = None) -> Self:
        # Scrubbed whole, or a cut could part a value from its label, or a private key from its first line.
        intake = take_in(tenant, content, name=name, metadata=metadata)
        marks = {finding: FIRST_MARK + at for at, finding in enumerate(intake.content.findings)}
        marked = number_findings(intake.content, marks.get) if tenant.numbered_placeholders else intake.content
        texts = list(islice(split_sections(marked, intake.name), MAX_SECTIONS + 1))
        if not texts:
            raise Invalid.field("content", "This holds no text.")
        if len(texts) > MAX_SECTIONS:
            raise Invalid.field("content", f"This has over {MAX_SECTIONS:,} sections. Split it into several documents.")
        labels = scrub_json_for(tenant, {**intake.metadata, Memory.DOCUMENT: str(intake.name)})
        removed = {mark: finding for finding, mark in marks.items()}
        sections = [
            NewMemory(
                content=text,
                type=Memory.Type.SEMANTIC,
                category=Category.OTHER,
                event_date=None,
                metadata=labels,
                marks=removed,
            )
            for text in texts
        ]
        scrub_all(tenant, sections)
        return cls(intake, hash_name(tenant, name), sections)


class SavedDocument(NamedTuple):
    document: Document
    author: Subject
    created: bool
    # The memory that holds each text that was sent.
    section_ids: dict[str, UUID]
    added: int = 0
    removed: int = 0
    changed: bool = False
    # None if nothing had to be queued.
    job_id: UUID | None = None


def hash_name(tenant: Tenant, name: str) -> str:
    return keyed_hash(tenant.id, "document_name", name)


def list_documents() -> QuerySet[Document]:
    """Those that have not expired, each with its `section_count`."""
    sections = Memory.objects.filter(unexpired(), document=OuterRef("id")).values("document")
    count = Subquery(sections.annotate(count=Count("id")).values("count"))
    counted: dict[str, Any] = {"section_count": count}
    return Document.objects.annotate(**counted).filter(Exists(sections))


def store_document(
    *, actor: Actor, user_id: str | None, new: NewDocument, shared: bool = False, imported: bool = False
) -> SavedDocument | None:
    """It replaces the scope's document of the same name. None if its author has since been erased."""
    tenant = actor.tenant
    with tenant_scope(tenant.id):
        write = Write.begin(actor, user_id, new.sections, shared=shared, imported=imported)
        if write is None:
            return None
        subject, author = write.destination.subject, write.destination.author
        stored = Document.objects.filter(subject=subject, name_hash=new.name_hash).first()
        document = stored or Document(subject=subject, name_hash=new.name_hash, created_at=new.created_at or write.now)
        sent = {str(section.scrub(tenant).content): section for section in write.batch}
        before = Memory.objects.filter(document=document.id)
        kept = {row.content: row for row in before.filter(unexpired()) if row.content in sent}
        ids = {text: row.id for text, row in kept.items()}
        if stored and new.updated_at and new.updated_at <= stored.updated_at:
            return SavedDocument(stored, author, False, ids)

        going = list(before.exclude(id__in=ids.values()).values_list("id", flat=True))
        contributor = write.destination.contributor
        taken_over = document.contributor != contributor
        overwritten = bool(stored and (going or taken_over or document.metadata != new.intake.metadata))
        for position, section in enumerate(sent.values()):
            section.document_id, section.position = document.id, position
        adding = [section for text, section in sent.items() if text not in kept]
        changed = overwritten or bool(adding) or any(row.position != sent[text].position for text, row in kept.items())
        if changed:
            document.name, document.metadata, document.contributor = new.intake.name, new.intake.metadata, contributor
            document.updated_at = min(new.updated_at or write.now, write.now)
            document.save()
            record(actor, Action.DOCUMENT_STORED, author, document=document.id, added=len(adding), removed=len(going))
            record_scrubbing(actor, author, "document", [(document.id, new.intake)])
        _renew(write, {sent[text]: row for text, row in kept.items()})

        saves = store_memories(actor=actor, user_id=user_id, memories=adding, shared=shared, imported=imported)
        job_id = None
        for saved in filter(None, saves):
            ids[saved.memory.content], job_id = saved.memory.id, saved.job_id
        if taken_over and kept:
            # Their facts now rest on the new contributor's word. They keep their vectors.
            job_id = job_id or write.job_id
            replace(write, job_id=job_id).queue([(sent[text], row) for text, row in kept.items()])
        # Read again, because the writer has advanced its revision.
        remove_sources(found(lock_subject(subject.id), "subject"), going)
    return SavedDocument(document, author, not stored, ids, len(adding), len(going), changed, job_id)


def _renew(write: Write[NewMemory], kept: dict[NewMemory, Memory]) -> None:
    """An unchanged section takes the new version's labels and place, and its retention starts again."""
    contributor = write.destination.contributor
    for new, row in kept.items():
        columns = write.fill_columns(new, row.type)
        columns.update(position=new.position, contributor_id=contributor and contributor.id)
        names = ("contributor_id", "metadata", "expires_at", "position")
        if changes := {name: columns[name] for name in names if columns[name] != getattr(row, name)}:
            Memory.objects.filter(id=row.id).update(**changes)


def save_document(
    *, actor: Actor, user_id: str | None, shared: bool = False, imported: bool = False, **fields: Any
) -> SavedDocument:
    """For a caller who waits for an answer. `fields` are those of `NewDocument.read`."""
    new = NewDocument.read(actor.tenant, **fields)
    if saved := store_document(actor=actor, user_id=user_id, new=new, shared=shared, imported=imported):
        return saved
    raise Conflict("This subject was erased, and an imported document may be from before that.", code="subject_erased")


def delete_document(*, actor: Actor, document_id: UUID) -> None:
    with tenant_scope(actor.tenant.id):
        subject, document = lock_row(actor, list_documents(), document_id)
        removed = remove_document(subject, document)
        record(actor, Action.DOCUMENT_DELETED, document.contributor or subject, document=document_id, removed=removed)
        note_change(actor, Kind.DOCUMENT, document=document_id)


def replay_document_deletion(actor: Actor, entry: Entry) -> None:
    delete_document(actor=actor, document_id=entry.details["document"])


def remove_document(subject: Subject, document: Document) -> int:
    """Call it with the subject locked. Returns how many sections it had."""
    ids = list(Memory.objects.filter(document=document).values_list("id", flat=True))
    remove_sources(subject, ids)
    return len(ids)
