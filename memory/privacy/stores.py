"""This app's entries in the register of personal data."""

from memory import models
from memory.privacy.registry import Store, register_impersonal, register_kept, register_store

OWN_OR_CONTRIBUTED = ("subject", "contributor")


def register_stores() -> None:
    for store in (
        Store("user_id", models.Subject, ("id",)),
        Store("identifiers", models.Identifier),
        Store("sessions", models.Session, OWN_OR_CONTRIBUTED),
        Store("messages", models.Message, OWN_OR_CONTRIBUTED),
        Store("memories", models.Memory, OWN_OR_CONTRIBUTED),
        Store("endorsements", models.Endorsement, ("contributor",)),
        Store("passages", models.Passage, ("subject", "message__contributor", "memory__contributor")),
        Store("jobs", models.Job),
        Store("idempotency_records", models.IdempotencyRecord),
    ):
        register_store(store)
    register_kept(
        "memory.AuditEvent",
        reason="It shows what was done. It names a subject by an internal id, which leads nowhere after erasure.",
    )
    register_kept("memory.Tombstone", reason="A keyed hash that keeps an import from bringing an erased person back.")
    register_kept("memory.Member", reason="It is about staff, not subjects.")
    register_impersonal(
        "memory.Installation", "memory.Tenant", "memory.ApiKey", "memory.StageStats", "memory.Heartbeat"
    )
