import uuid
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils.timezone import now

from memory.lib.categories import Category
from memory.tenancy.constraints import KeptUnderHold, RemindsWorkers
from memory.tenancy.datakey import unseal
from memory.tenancy.tables import TenantModel

MIN_AUDIT_DAYS = 30


def skipped_by_default() -> list[str]:
    return [Category.SENSITIVE.value]


class Installation(models.Model):
    """The one row that describes this database."""

    id = models.SmallIntegerField(primary_key=True, default=1)
    data_key_fingerprint = models.TextField()
    # It stays set when the demo tenant is deleted, so that the next start does not bring that back.
    had_demo = models.BooleanField(db_default=False)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_installation")]


class Tenant(models.Model):
    """An organisation and its settings. It is read together with the key, before any tenant is set."""

    class Language(models.TextChoices):
        ENGLISH = "en"
        PORTUGUESE = "pt"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    name = models.CharField(max_length=100, unique=True)
    language = models.CharField(max_length=2, choices=Language, default=Language.ENGLISH)
    # The model that searches use, and during a change, the one chosen: see memory.recall.reembedding.
    embedding_model = models.TextField(default="english")
    next_embedding_model = models.TextField(default="")
    graph_paused = models.BooleanField(default=False)
    # With no LLM: whether lasting statements are kept as memories, and the wider types of fact are extracted.
    infer_memories = models.BooleanField(default=True)
    # What no extractor keeps, as a memory or as a fact. A caller may still save it.
    skip_categories = ArrayField(models.TextField(), default=skipped_by_default)
    # The defaults of a context's `profile`, and of the IANA time zone in which dates are read and shown.
    standing_profile = models.BooleanField(default=True)
    timezone = models.TextField(default="UTC")
    scrub_model_input = models.BooleanField(default=False)
    numbered_placeholders = models.BooleanField(default=False)
    require_second_approver = models.BooleanField(default=False)
    # What an export tells its reader, by topic, in the tenant's own words.
    privacy_notice = models.JSONField(default=dict)
    # How long the free text on a privacy request is kept after the request is closed.
    request_note_days = models.PositiveIntegerField(null=True, default=365)
    # Encrypted, because deny and allow terms can be personal.
    sealed_scrub_policy = models.TextField(default="")
    session_idle_hours = models.PositiveIntegerField(default=24)
    # Days from when a row is stored. Empty means until it is deleted.
    episodic_days = models.PositiveIntegerField(null=True, default=90)
    long_term_days = models.PositiveIntegerField(null=True)
    semantic_days = models.PositiveIntegerField(null=True)
    audit_days = models.PositiveIntegerField(null=True, default=1825)
    # Quotas, which only the instance's administrator sets. Empty means the instance's default, and zero no limit.
    max_backlog = models.PositiveIntegerField(null=True)
    max_daily_tokens = models.PositiveBigIntegerField(null=True)
    created_at = models.DateTimeField(default=now)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=models.Q(audit_days__gte=MIN_AUDIT_DAYS), name="audit_kept_long_enough"),
            RemindsWorkers(name="remind_of_settings", workers="housekeeping embed maintain", on="UPDATE"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def wanted_embedding_model(self) -> str:
        return self.next_embedding_model or self.embedding_model

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    def default_expiry(self, memory_type: str, stored_at: datetime, *, inferred: bool = False) -> datetime | None:
        """Counted from when it is stored, not from when it was said, so that imported history does not vanish."""
        if inferred and self.infer_memories:
            # An event is inferred in order to outlive its message, which is episodic too.
            memory_type = "long_term"
        days: int | None = getattr(self, f"{memory_type}_days")
        return None if days is None else stored_at + timedelta(days=days)


class Subject(TenantModel):
    """A person whom an agent talks to.

    The shared scope is the subject whose id is the tenant's, so that it needs no tables or code paths of its own. A
    subject's row is also its lock: see `memory.tenancy.subjects`.
    """

    id_hash = models.TextField(null=True)
    sealed_id = models.TextField(default="")
    sealed_audit_secret = models.TextField()
    # Subjects that were merged into this one: the ids in their audit rows, and what erasure must leave tombstones for.
    former_ids = ArrayField(models.UUIDField(), default=list)
    former_id_hashes = ArrayField(models.TextField(), default=list)
    # Rises with every change to what can be recalled, so that a process can tell whether its index is current.
    revision = models.BigIntegerField(default=0)
    # The revision at which something was last removed or rewritten: see memory.recall.removals.
    purged_revision = models.BigIntegerField(default=0)
    # Whether reads take candidates from an index in the database. Only a shared scope can be: see memory.recall.large.
    is_large = models.BooleanField(default=False, db_default=False)
    held_since = models.DateTimeField(null=True)
    # Scrubbed by `set_hold`.
    hold_reason = models.TextField(default="")
    created_at = models.DateTimeField(default=now)
    last_active_at = models.DateTimeField(default=now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tenant", "id_hash"], name="one_subject_per_user_id"),
            KeptUnderHold(name="hold_subject", owner="OLD.id"),
            RemindsWorkers(name="remind_of_hold", workers="housekeeping", on="UPDATE OF held_since"),
        ]
        indexes = [models.Index(fields=["tenant", "created_at"], name="subject_by_age")]

    @property
    def is_shared(self) -> bool:
        return self.id == self.tenant_id

    @property
    def user_id(self) -> str | None:
        return unseal(self.tenant_id, "user_id", self.sealed_id) if self.sealed_id else None
