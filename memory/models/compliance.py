from collections.abc import Sequence
from datetime import date, timedelta
from uuid import UUID

from dateutil.relativedelta import relativedelta
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from memory.privacy.fields import ScrubbedTextField
from memory.tenancy.constraints import RemindsWorkers
from memory.tenancy.models import Subject
from memory.tenancy.tables import Link, TenantModel

LGPD_DAYS = 15
OF_SEVERAL = ~models.Q(other_subjects=[])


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
    # Whom it covers: see `subject_ids`. Not foreign keys: the request outlives them.
    subject = models.UUIDField(null=True)
    other_subjects = ArrayField(models.UUIDField(), default=list)
    # Subjects whose user_id looks like the one that was asked for, and matches that staff did not confirm.
    similar = ArrayField(models.UUIDField(), default=list)
    left_out = ArrayField(models.UUIDField(), default=list)
    id_hash = models.TextField(default="")
    identifier_hashes = ArrayField(models.TextField(), default=list)
    received_on = models.DateField()
    extension_months = models.PositiveSmallIntegerField(default=0)
    due_on = models.DateField()
    # A due date that had passed when it was moved.
    missed_on = models.DateField(null=True)
    # What was held at the last verification, preview or export: see `memory.compliance.staleness`.
    reviewed = models.JSONField(null=True)
    accepts_changes = models.BooleanField(default=False)
    # Names that staff gave the preview. They go when the request runs or is closed.
    sealed_names = models.TextField(default="")
    # Rows in each store, saved in the transaction that erased them.
    counts = models.JSONField(null=True)
    remaining = models.IntegerField(null=True)
    # The receipt's other counts, as each becomes known.
    findings = models.JSONField(default=dict)
    # Ids of other people's rows: those found before the erasure, and once it is complete, those that it left.
    remnants = models.JSONField(null=True)
    to_review = models.JSONField(default=list)
    receipt = models.JSONField(null=True)
    error = models.TextField(default="")
    created_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True)
    # When its notes and hashes ran out of time.
    cleared_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [RemindsWorkers(name="remind_of_request", workers="housekeeping")]
        indexes = [
            models.Index(fields=["tenant", "status", "due_on"], name="request_by_status"),
            models.Index(fields=["tenant", "subject"], name="request_by_subject"),
            models.Index(fields=["tenant", "id_hash"], name="request_by_user_id"),
            models.Index(fields=["tenant"], condition=OF_SEVERAL, name="request_of_several"),
            models.Index(fields=["tenant", "closed_at"], condition=models.Q(cleared_at=None), name="request_to_clear"),
        ]

    @property
    def reference(self) -> str:
        """Short enough to say."""
        return self.id.hex[:8]

    @property
    def subject_ids(self) -> list[UUID]:
        return [self.subject, *self.other_subjects] if self.subject else []

    def cover(self, subjects: Sequence[Subject]) -> None:
        self.subject = subjects[0].id if subjects else None
        self.other_subjects = [subject.id for subject in subjects[1:]]

    @staticmethod
    def covering(subject_id: UUID) -> models.Q:
        return models.Q(subject=subject_id) | (OF_SEVERAL & models.Q(other_subjects__contains=[subject_id]))

    def compute_due_date(self) -> date:
        if self.law == self.Law.LGPD:
            return self.received_on + timedelta(days=LGPD_DAYS)
        return self.received_on + relativedelta(months=1 + self.extension_months)

    @property
    def is_late(self) -> bool:
        return self.missed_on is not None or self.due_on < (self.closed_at or timezone.now()).date()

    @property
    def is_overdue(self) -> bool:
        return self.closed_at is None and self.is_late

    @staticmethod
    def overdue() -> models.Q:
        """`is_overdue`, for a query."""
        late = models.Q(missed_on__isnull=False) | models.Q(due_on__lt=timezone.now().date())
        return late & models.Q(closed_at=None)


class PrivacyStep(TenantModel):
    class Denial(models.TextChoices):
        IDENTITY_NOT_SHOWN = "identity_not_shown", "Their identity was not shown"
        LEGAL_OBLIGATION = "legal_obligation", "The law requires keeping the data"
        LEGAL_CLAIMS = "legal_claims", "The data is needed for a legal claim"
        PUBLIC_INTEREST = "public_interest", "Public interest, research or free expression"
        RIGHTS_OF_OTHERS = "rights_of_others", "It would harm other people's rights"
        UNFOUNDED_OR_EXCESSIVE = "unfounded_or_excessive", "The request is unfounded or excessive"
        OTHER = "other", "Another reason"

    class Extension(models.TextChoices):
        COMPLEX = "complex", "The request is complex"
        MANY_REQUESTS = "many_requests", "There are many requests"
        OTHER = "other", "Another reason"

    request = Link(PrivacyRequest, related_name="steps")
    step = models.TextField()
    actor = models.TextField()
    note = ScrubbedTextField(default="")
    # These two name nobody, so they outlive the note.
    reason_code = models.TextField(default="")
    changes = models.JSONField(default=dict)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["at"]

    @property
    def reason_in_words(self) -> str:
        return dict(self.Denial.choices + self.Extension.choices).get(self.reason_code, "")
