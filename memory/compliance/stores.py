"""This app's entries in the register of personal data."""

from memory import models
from memory.compliance.erasure import clear_request_notes, release_contributions
from memory.content import content_json, lineage, merging, renumbering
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
        before_merge=merging.settle_documents,
    ),
    Store(
        "memories",
        models.Memory,
        OWN_OR_CONTRIBUTED,
        describe=content_json.describe_memory,
        origin=lambda memory: Origin.INFERRED if memory.extractor else Origin.PROVIDED,
        text="content",
        before_erase=release_contributions,
        before_merge=merging.settle_memories,
    ),
    Store("inferences", models.Inference, OWN_OR_CONTRIBUTED, before_erase=lineage.release_inferences),
    Store(
        "memory_history",
        models.MemoryVersion,
        OWN_OR_CONTRIBUTED,
        describe=content_json.describe_version,
        order=("written_at",),
        origin=Origin.PROVIDED,
        text="content",
    ),
    Store(
        "endorsements",
        models.Endorsement,
        ("contributor",),
        describe=content_json.describe_endorsement,
        related=("memory",),
        origin=Origin.PROVIDED,
        before_merge=merging.settle_endorsements,
    ),
    # Vectors and the keyword index.
    Store("passages", models.Passage, ("subject", "message__contributor", "memory__contributor")),
    Store("jobs", models.Job, before_merge=merging.release_jobs),
    Store("idempotency_records", models.IdempotencyRecord),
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
    register_kept("memory.Tombstone", reason="A keyed hash that keeps an import from bringing an erased person back.")
    register_kept("memory.Member", reason="It is about staff, not subjects.")
    register_impersonal(
        "memory.Installation",
        "memory.Tenant",
        "memory.StageStats",
        "memory.Heartbeat",
        "memory.RateBucket",
        "memory.Provider",
        "memory.TokenUse",
    )
