"""The tables of what people said: sessions, messages and memories."""

from datetime import datetime
from typing import Any

from django.db import models
from django.utils import timezone
from django.utils.functional import cached_property

from memory.privacy.fields import ScrubbedJsonField, ScrubbedTextField
from memory.tenancy.datakey import unseal
from memory.tenancy.models import Subject
from memory.tenancy.tables import Link, TenantModel


class Session(TenantModel):
    subject = Link(Subject)
    contributor = Link(Subject, null=True)
    id_hash = models.TextField()
    sealed_id = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
    last_active_at = models.DateTimeField(default=timezone.now)
    # Short-term memory starts here: a session that ended or idled starts again from its next message.
    resumed_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["tenant", "subject", "id_hash", "contributor"],
                name="one_session_per_client_id",
                nulls_distinct=False,
            )
        ]

    @cached_property
    def client_id(self) -> str:
        return unseal(self.tenant_id, "session_id", self.sealed_id)


def unexpired(now: datetime | None = None, *, prefix: str = "") -> models.Q:
    """Every read of a message or memory applies this, since the sweep that deletes expired rows runs later."""
    never: dict[str, Any] = {f"{prefix}expires_at__isnull": True}
    return models.Q(**never) | models.Q(**{f"{prefix}expires_at__gt": now or timezone.now()})


UNEXPIRED_SQL = "(expires_at IS NULL OR expires_at > %(now)s)"


class Source(TenantModel):
    """Text that can be recalled and that facts can rest on."""

    subject = Link(Subject)
    # Who wrote it to the shared scope. Empty in a subject's own scope, and where the app gave no user_id.
    contributor = Link(Subject, null=True)
    content = ScrubbedTextField()
    agent_id = ScrubbedTextField(default="")
    metadata = ScrubbedJsonField(default=dict)
    # When it was said, which the client may set; `sequence` orders what was said at the same instant.
    created_at = models.DateTimeField()
    sequence = models.BigIntegerField()
    stored_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True)
    feeds_graph = models.BooleanField(default=True)

    class Meta:
        abstract = True

    @property
    def said_at(self) -> datetime:
        """The time that orders its facts. Never after it was stored, or nothing said today could replace them."""
        return min(self.created_at, self.stored_at)


class Message(Source):
    class Role(models.TextChoices):
        USER = "user"
        ASSISTANT = "assistant"
        SYSTEM = "system"
        TOOL = "tool"

    session = Link(Session)
    role = models.CharField(max_length=9, choices=Role)
    name = ScrubbedTextField(default="")
    # Whether a model has been asked for this message's memories: see `memory.content.inference`.
    inferred_from = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["tenant", "session", "created_at", "sequence"], name="message_in_order"),
            models.Index(fields=["tenant", "expires_at"], name="message_by_expiry"),
        ]


class Memory(Source):
    class Type(models.TextChoices):
        LONG_TERM = "long_term"
        EPISODIC = "episodic"
        SEMANTIC = "semantic"

    type = models.CharField(max_length=9, choices=Type)
    # A keyed hash of what makes two memories the same one.
    fingerprint = models.TextField()
    # What inferred it. Empty for a memory that a client stated.
    extractor = models.TextField(default="")
    updated_at = models.DateTimeField(null=True)
    # When it was last reworded, or saved again after something else had replaced it.
    restated_at = models.DateTimeField(null=True)
    access_count = models.BigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "subject", "fingerprint"], name="no_repeated_memory")]
        indexes = [
            models.Index(fields=["tenant", "subject", "created_at"], name="memory_by_age"),
            models.Index(fields=["tenant", "expires_at"], name="memory_by_expiry"),
        ]

    @property
    def said_at(self) -> datetime:
        return self.restated_at or super().said_at


class Endorsement(TenantModel):
    """Someone else saved the same shared memory. It becomes theirs if its first contributor is erased."""

    memory = Link(Memory)
    contributor = Link(Subject, null=True)
    metadata = ScrubbedJsonField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["tenant", "memory", "contributor"], name="one_endorsement_each", nulls_distinct=False
            )
        ]


class Inference(TenantModel):
    """A memory was inferred from a message. The row outlives the message's expiry, and the memory's deletion."""

    subject = Link(Subject)
    contributor = Link(Subject, null=True)
    message = Link(Message, null=True, keep=True)
    memory = Link(Memory, null=True, keep=True)
    fingerprint = models.TextField()
    # When the memory was deleted or reworded. No message that was stored before then can bring it back.
    dismissed_at = models.DateTimeField(null=True)


class MemoryVersion(TenantModel):
    """What a memory was before an edit. Its text is copied from the memory, so it was scrubbed."""

    subject = Link(Subject)
    contributor = Link(Subject, null=True)
    memory = Link(Memory)
    type = models.CharField(max_length=9, choices=Memory.Type)
    content = models.TextField()
    agent_id = models.TextField()
    metadata = models.JSONField()
    written_at = models.DateTimeField()


class IdempotencyRecord(TenantModel):
    key_hash = models.TextField()
    request_hash = models.TextField()
    subject = Link(Subject, null=True)
    status = models.PositiveSmallIntegerField(default=0)
    # Emptied when text that it may quote is deleted.
    sealed_response = models.TextField(default="")
    quotes_text = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "key_hash"], name="one_response_per_key")]
        indexes = [models.Index(fields=["tenant", "created_at"], name="idempotency_by_age")]
