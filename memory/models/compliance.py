from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from memory.privacy.fields import ScrubbedTextField
from memory.tenancy.tables import Link, TenantModel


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
