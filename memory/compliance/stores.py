"""This app's entries in the register of personal data."""

from django.db.models import Q

from memory import models
from memory.compliance.notes import clear_request_notes
from memory.content import content_json, idempotency, merging, renumbering
from memory.privacy.registry import Origin, Store, register_impersonal, register_kept, register_store

OWN_OR_CONTRIBUTED = ("subject", "contributor")

OWN_STORES = (
    Store("user_id", models.Subject, ("id",), describe=content_json.describe_subject, before_erase=clear_request_notes),
    Store("identifiers", models.Identifier, before_merge=merging.settle_identifiers),
    Store("placeholder_numbers", models.PlaceholderNumber, before_merge=renumbering.settle_numbers),
    Store(
        "sessions",
        models.Session,
        OWN_OR_CONTRIBUTED,
        describe=content_json.describe_session,
        origin=Origin.PROVIDED,
        before_merge=merging.settle_sessions,
    ),
    Store(
        "messages",
        models.Message,
        OWN_OR_CONTRIBUTED,
        describe=content_json.describe_message,
        related=("session",),
        order=("created_at", "sequence"),
        sent_at="stored_at",
        may_quote=Q(role__in=["assistant", "tool"]),
        quotable=True,
        origin=Origin.PROVIDED,
        text="content",
    ),
    Store(
        "documents",
        models.Document,
        OWN_OR_CONTRIBUTED,
        describe=content_json.describe_document,
        origin=Origin.PROVIDED,
        text="name",
        sent_at="updated_at",
        before_merge=merging.settle_documents,
    ),
    Store(
        "memories",
        models.Memory,
        OWN_OR_CONTRIBUTED,
        describe=content_json.describe_memory,
        sent_at="stored_at",
        sent=Q(extractor=""),
        may_quote=Q(),
        origin=lambda memory: Origin.INFERRED if memory.extractor else Origin.PROVIDED,
        text="content",
        quotable=True,
        before_merge=merging.settle_memories,
    ),
    Store("inferences", models.Inference, OWN_OR_CONTRIBUTED),
    Store(
        "memory_history",
        models.MemoryVersion,
        OWN_OR_CONTRIBUTED,
        describe=content_json.describe_version,
        order=("written_at",),
        sent_at="written_at",
        origin=Origin.PROVIDED,
        text="content",
    ),
    Store(
        "endorsements",
        models.Endorsement,
        ("contributor",),
        describe=content_json.describe_endorsement,
        related=("memory",),
        sent_at="created_at",
        origin=Origin.PROVIDED,
        before_merge=merging.settle_endorsements,
    ),
    # Vectors and the keyword index.
    Store("passages", models.Passage, ("subject", "message__contributor", "memory__contributor")),
    Store("indexed_vectors", models.IndexedVector, ("passage__message__contributor", "passage__memory__contributor")),
    Store("jobs", models.Job, before_merge=merging.release_jobs),
    Store("idempotency_records", models.IdempotencyRecord, before_erase=idempotency.retire_keys),
)


def register_stores() -> None:
    for store in OWN_STORES:
        register_store(store)
    register_kept(
        "memory.AuditEvent",
        reason="It shows what was done. It names a subject by an internal id, which leads nowhere after erasure.",
    )
    register_kept(
        "memory.PrivacyRequest",
        "memory.PrivacyStep",
        reason="They show that a request was met. They hold keyed hashes, and erasure empties their notes.",
    )
    register_kept("memory.Posting", reason="A row lists many people's passages. A trigger takes a deleted one out.")
    register_kept("memory.Tombstone", reason="A keyed hash that keeps an import from bringing an erased person back.")
    register_kept("memory.NotedChange", reason="Ids and keyed hashes that keep a restore from undoing a deletion.")
    register_kept("memory.Member", "memory.SignOnIdentity", reason="It is about staff, not subjects.")
    register_impersonal(
        "memory.Installation",
        "memory.Tenant",
        "memory.LargeScope",
        "memory.AuditSeal",
        "memory.AuditGap",
        "memory.Removal",
        "memory.StageStats",
        "memory.Reminder",
        "memory.Heartbeat",
        "memory.Setback",
        "memory.RateBucket",
        "memory.Provider",
        "memory.Refusal",
        "memory.TokenUse",
    )
