"""Stored things as plain JSON, the same in responses and in exports."""

from collections import defaultdict
from datetime import UTC, datetime
from typing import Any

from memory.models import (
    AuditEvent,
    Document,
    Endorsement,
    Inference,
    Memory,
    MemoryVersion,
    Message,
    Session,
    Source,
    Subject,
)
from memory.privacy.scrubbing import PLACEHOLDER
from memory.recall.search import Hit


def iso(moment: datetime | None) -> str | None:
    return moment.astimezone(UTC).isoformat().replace("+00:00", "Z") if moment else None


def scope_name(row: Any) -> str:
    return "shared" if row.subject_id == row.tenant_id else "user"


def describe_subject(subject: Subject) -> dict[str, Any]:
    return {
        "id": str(subject.id),
        "user_id": subject.user_id,
        "created_at": iso(subject.created_at),
        "last_active_at": iso(subject.last_active_at),
        "legal_hold_since": iso(subject.held_since),
    }


def describe_session(session: Session) -> dict[str, Any]:
    return {
        "id": session.client_id,
        "session_id": session.client_id,
        "scope": scope_name(session),
        "created_at": iso(session.created_at),
        "last_active_at": iso(session.last_active_at),
        "ended_at": iso(session.ended_at),
    }


def describe_endorsement(endorsement: Endorsement) -> dict[str, Any]:
    return {
        "content": endorsement.memory.content,
        "metadata": endorsement.metadata,
        "created_at": iso(endorsement.created_at),
    }


def describe_document(document: Document) -> dict[str, Any]:
    return {
        "id": str(document.id),
        "name": document.name,
        "scope": scope_name(document),
        "metadata": document.metadata,
        "section_count": document.section_count,
        "created_at": iso(document.created_at),
        "updated_at": iso(document.updated_at),
    }


def _describe_source(source: Source) -> dict[str, Any]:
    return {
        "id": str(source.id),
        "content": source.content,
        "scope": scope_name(source),
        "agent_id": source.agent_id or None,
        "metadata": source.metadata,
        "created_at": iso(source.created_at),
        "expires_at": iso(source.expires_at),
    }


def describe_labels(memory: Memory) -> dict[str, Any]:
    """What a memory is about, and how it is linked to messages and to other memories."""
    replaced = list(map(str, memory.replaced_ids))
    return {
        "category": str(memory.category),
        "pinned": memory.pinned,
        "event_date": memory.event_date and memory.event_date.isoformat(),
        "sources": list(map(str, dict.fromkeys(memory.source_ids))),
        "replaces": replaced[-1] if replaced else None,
        "replaces_all": replaced,
        "replaced_by": memory.replaced_by_id and str(memory.replaced_by_id),
    }


def describe_memory(memory: Memory) -> dict[str, Any]:
    return _describe_source(memory) | {
        "type": memory.type,
        "updated_at": iso(memory.updated_at),
        "access_count": memory.access_count,
        "inferred": bool(memory.extractor),
        "extractor": memory.extractor or None,
        "document_id": memory.document_id and str(memory.document_id),
        **describe_labels(memory),
    }


def describe_version(version: MemoryVersion | Memory) -> dict[str, Any]:
    """One entry of a memory's history. The memory itself is the last."""
    return {
        "content": version.content,
        "type": version.type,
        "agent_id": version.agent_id or None,
        "metadata": version.metadata,
        "written_at": iso(
            (version.updated_at or version.stored_at) if isinstance(version, Memory) else version.written_at
        ),
        "current": isinstance(version, Memory),
    }


def describe_message(message: Message) -> dict[str, Any]:
    return _describe_source(message) | {
        "type": Memory.Type.EPISODIC.value,
        "role": message.role,
        "name": message.name or None,
        "session_id": message.session.client_id,
    }


def describe_restoration(row: object) -> dict[str, Any]:
    """What an import needs, beyond a row's usual shape, to put it back as it was."""
    if isinstance(row, Session):
        return {"resumed_at": iso(row.resumed_at)}
    if isinstance(row, Message):
        return {"stored_at": iso(row.stored_at), "feeds_graph": row.feeds_graph, "inferred_from": row.inferred_from}
    if isinstance(row, Memory):
        return {
            "stored_at": iso(row.stored_at),
            "restated_at": iso(row.restated_at),
            "feeds_graph": row.feeds_graph,
            "messages": list(map(str, row.source_ids)),
            "bundles": _list_bundles(row) if row.extractor else [],
            "replacement_basis": row.replacement_basis or None,
        } | ({"position": row.position} if row.document_id else {})
    if isinstance(row, Document) and PLACEHOLDER.search(row.name):
        # Its name no longer tells it from others.
        return {"name_hash": row.name_hash}
    if isinstance(row, MemoryVersion):
        return {"memory": str(row.memory_id)}
    if isinstance(row, Endorsement):
        memory = row.memory
        return {
            "type": memory.type,
            "agent_id": memory.agent_id or None,
            "created_at": iso(memory.created_at),
            "expires_at": iso(memory.expires_at),
        }
    return {}


def _list_bundles(memory: Memory) -> list[list[str]]:
    """The messages of each time that it was said."""
    bundles = defaultdict(list)
    for inference in Inference.objects.filter(memory=memory).exclude(message=None).order_by("message__sequence"):
        bundles[inference.bundle or inference.id].append(str(inference.message_id))
    return list(bundles.values())


def describe_hit(hit: Hit, *, explain: bool = False) -> dict[str, Any]:
    if isinstance(hit.source, Memory):
        described = describe_memory(hit.source) | {"kind": "memory"}
    else:
        described = describe_message(hit.source) | {"kind": "message", "sources": []}
    described["score"] = round(hit.score, 6)
    if explain:
        described["explain"] = {part: round(value, 6) for part, value in hit.parts.items()}
    return described


def describe_event(event: AuditEvent) -> dict[str, Any]:
    return {
        "id": str(event.id),
        "timestamp": iso(event.timestamp),
        "actor": event.actor,
        "subject": str(event.subject) if event.subject else None,
        "agent_id": event.agent_id or None,
        "action": event.action,
        "entities_found": event.entities_found,
        "original_hash": event.original_hash or None,
        "details": event.details,
    }
