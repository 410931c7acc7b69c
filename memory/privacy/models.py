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
