"""The tables of the audit log, of its seals and of the identifier index."""

from django.contrib.postgres.fields import ArrayField
from django.db import models

from memory.privacy.fields import ScrubbedTextField
from memory.tenancy.constraints import RemindsWorkers
from memory.tenancy.models import Subject
from memory.tenancy.tables import Link, TenantModel


class AuditEvent(TenantModel):
    """Append-only: a trigger refuses updates, and deletes of rows within the tenant's retention period."""

    # The database's clock, which all machines share. Sealing relies on that to tell a late row from a back-dated one.
    timestamp = models.DateTimeField(db_default=models.Func(function="clock_timestamp"))
    actor = models.TextField()
    # Not a foreign key: the row outlives the subject, and then leads to nobody.
    subject = models.UUIDField(null=True)
    agent_id = ScrubbedTextField(default="")
    action = models.TextField()
    entities_found = models.JSONField(default=list)
    original_hash = models.TextField(default="")
    details = models.JSONField(default=dict)

    class Meta:
        constraints = [RemindsWorkers(name="remind_of_audit", workers="housekeeping")]
        indexes = [
            models.Index(fields=["tenant", "timestamp"], name="audit_by_time"),
            models.Index(fields=["tenant", "subject", "timestamp"], name="audit_by_subject"),
        ]


class AuditSeal(TenantModel):
    """A signed hash of some audit rows: see `memory.privacy.seals`. Triggers let only expiry delete it."""

    number = models.BigIntegerField()
    # The hash of the seal before.
    previous = models.TextField()
    # The times of its oldest and its newest row. The audit log's own trigger reads the first by its name.
    timestamp = models.DateTimeField()
    until = models.DateTimeField()
    # Every row that is dated before this is in this seal or an earlier one.
    complete_before = models.DateTimeField()
    row_ids = ArrayField(models.UUIDField())
    rows_hash = models.TextField()
    signature = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "number"], name="one_seal_per_number")]
        indexes = [models.Index(fields=["tenant", "until"], name="seal_by_newest_row")]


class AuditGap(TenantModel):
    """Stands in the chain for the consecutive seals `first` to `last`, which expiry removed."""

    first = models.BigIntegerField()
    last = models.BigIntegerField()
    # The hashes of the seal before `first`, and of `last`.
    previous = models.TextField()
    last_hash = models.TextField()
    expired_before = models.DateTimeField()
    # The head of the chain once the rows that were kept had been sealed again.
    head_number = models.BigIntegerField()
    head_hash = models.TextField()
    signature = models.TextField()


class Identifier(TenantModel):
    """Leads from a keyed hash of an e-mail address, phone number or CPF to a subject."""

    subject = Link(Subject)
    value_hash = models.TextField()
    # True if the app said that it is theirs; false if they only mentioned it.
    registered = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "value_hash", "subject"], name="one_identifier_each")]
