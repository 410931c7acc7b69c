"""The tables of who may call: staff, keys, and the keys' rates."""

from typing import ClassVar, Self

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from memory.tenancy.tables import TenantModel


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
    """A key's token bucket: see memory.accounts.rates. The table is unlogged, so a crash refills every bucket."""

    caller = models.TextField(primary_key=True)
    tokens = models.FloatField()
    # In seconds since 1970, by the database's clock.
    counted_at = models.FloatField()
    # By process: how many tokens it may still hold, and when that stops mattering.
    loans = models.JSONField()
    last_drawn = models.IntegerField()
