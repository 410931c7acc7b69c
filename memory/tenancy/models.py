import uuid
from typing import ClassVar, Self

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from memory.tenancy.tables import TenantModel

MIN_AUDIT_DAYS = 30


class Installation(models.Model):
    """The one row that describes this database."""

    id = models.SmallIntegerField(primary_key=True, default=1)
    data_key_fingerprint = models.TextField()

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
    scrub_model_input = models.BooleanField(default=False)
    require_second_approver = models.BooleanField(default=False)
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
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=models.Q(audit_days__gte=MIN_AUDIT_DAYS), name="audit_kept_long_enough")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def wanted_embedding_model(self) -> str:
        return self.next_embedding_model or self.embedding_model


class Member(TenantModel):
    class Role(models.TextChoices):
        OWNER = "owner"
        OPERATOR = "operator"
        COMPLIANCE = "compliance"
        VIEWER = "viewer"

    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="+")
    role = models.CharField(max_length=10, choices=Role)
    created_at = models.DateTimeField(default=timezone.now)

    across_tenants: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "user"], name="one_role_per_tenant")]


class ApiKey(TenantModel):
    name = models.CharField(max_length=100)
    prefix = models.CharField(max_length=12)
    secret_hash = models.TextField(unique=True)
    scopes = ArrayField(models.TextField())
    # The one subject that the key acts for, if it is bound to one. It is erased with them.
    subject = models.UUIDField(null=True)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)

    across_tenants: ClassVar[models.Manager[Self]] = models.Manager()


class RateBucket(models.Model):
    """A key's token bucket: see memory.tenancy.rates. The table is unlogged, so a crash refills every bucket."""

    caller = models.TextField(primary_key=True)
    tokens = models.FloatField()
    # In seconds since 1970, by the database's clock.
    counted_at = models.FloatField()
    # By process: how many tokens it may still hold, and when that stops mattering.
    loans = models.JSONField()
    last_drawn = models.IntegerField()
