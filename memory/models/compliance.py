from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from memory.content import Subject
from memory.privacy.fields import ScrubbedTextField
from memory.tenancy.tables import Link, TenantModel


class AuditEvent(TenantModel):
    """Append-only: a trigger refuses updates, and deletes of rows within the tenant's retention period."""

    timestamp = models.DateTimeField(default=timezone.now)
    actor = models.TextField()
    # Not a foreign key: the row outlives the subject, and then leads to nobody.
    subject = models.UUIDField(null=True)
    agent_id = ScrubbedTextField(default="")
    action = models.TextField()
    entities_found = models.JSONField(default=list)
    original_hash = models.TextField(default="")
    details = models.JSONField(default=dict)

    class Meta:
        indexes = [
            models.Index(fields=["tenant", "timestamp"], name="audit_by_time"),
            models.Index(fields=["tenant", "subject", "timestamp"], name="audit_by_subject"),
        ]


class Identifier(TenantModel):
    """Leads from a keyed hash of an e-mail address, phone number or CPF to a subject."""

    subject = Link(Subject)
    value_hash = models.TextField()
    # True if the app said that it is theirs; false if they only mentioned it.
    registered = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "value_hash", "subject"], name="one_identifier_each")]


class Tombstone(TenantModel):
    """All that is left of an erased user_id. It keeps an import from bringing the person back."""

    id_hash = models.TextField()
    erased_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "id_hash"], name="one_tombstone_per_user_id")]


class PrivacyRequest(TenantModel):
    """It never holds a user_id or an identifier, only their keyed hashes."""

    class Kind(models.TextChoices):
        ERASURE = "erasure"
        ACCESS = "access"

    class Law(models.TextChoices):
        GDPR = "gdpr"
        LGPD = "lgpd"

    class Status(models.TextChoices):
        RECEIVED = "received"
        VERIFIED = "verified"
        APPROVED = "approved"
        RUNNING = "running"
        COMPLETED = "completed"
        FAILED = "failed"
        DENIED = "denied"
        CANCELLED = "cancelled"

    kind = models.CharField(max_length=7, choices=Kind)
    law = models.CharField(max_length=4, choices=Law)
    status = models.CharField(max_length=9, choices=Status, default=Status.RECEIVED)
    # Not a foreign key: the request outlives the subject.
    subject = models.UUIDField(null=True)
    id_hash = models.TextField(default="")
    identifier_hashes = ArrayField(models.TextField(), default=list)
    received_on = models.DateField()
    extension_months = models.PositiveSmallIntegerField(default=0)
    due_on = models.DateField()
    # Rows in each store, saved in the transaction that erased them.
    counts = models.JSONField(null=True)
    remaining = models.IntegerField(null=True)
    error = models.TextField(default="")
    created_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["tenant", "status", "due_on"], name="request_by_status"),
            models.Index(fields=["tenant", "subject"], name="request_by_subject"),
            models.Index(fields=["tenant", "id_hash"], name="request_by_user_id"),
        ]

    @property
    def reference(self) -> str:
        """Short enough to say."""
        return self.id.hex[:8]

    @property
    def is_overdue(self) -> bool:
        return self.closed_at is None and self.due_on < timezone.now().date()


class PrivacyStep(TenantModel):
    request = Link(PrivacyRequest, related_name="steps")
    step = models.TextField()
    actor = models.TextField()
    note = ScrubbedTextField(default="")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["at"]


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
