"""The tables of the audit log and of the identifier index."""

from django.db import models
from django.utils import timezone

from memory.privacy.fields import ScrubbedTextField
from memory.tenancy.models import Subject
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
