"""The tables of who may call: staff, their single sign-on, keys, and the keys' rates."""

from typing import ClassVar, Self

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from memory.privacy.labels import read_label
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


class SignOnIdentity(models.Model):
    """The account at an OpenID Connect provider that opens a login."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="sign_on")
    issuer = models.TextField()
    sub = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["issuer", "sub"], name="one_login_per_identity")]


class ApiKey(TenantModel):
    name = models.CharField(max_length=100)
    sealed_name = models.TextField(default="")
    prefix = models.CharField(max_length=12)
    secret_hash = models.TextField(unique=True)
    scopes = ArrayField(models.TextField())
    # The one subject that the key acts for, if it is bound to one. It is erased with them.
    subject = models.UUIDField(null=True)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)
    # As the audit log names an actor. Empty if the key is older than both this column and the log's oldest row.
    created_by = models.TextField(default="")
    last_used_at = models.DateTimeField(null=True)

    across_tenants: ClassVar[models.Manager[Self]] = models.Manager()

    @property
    def label(self) -> str:
        return read_label(self.tenant_id, self.sealed_name, self.name)

    @property
    def works(self) -> bool:
        return not self.revoked_at and not (self.expires_at and self.expires_at <= timezone.now())


class RateBucket(models.Model):
    """A key's token bucket: see memory.accounts.rates. The table is unlogged, so a crash refills every bucket."""

    caller = models.TextField(primary_key=True)
    tokens = models.FloatField()
    # In seconds since 1970, by the database's clock.
    counted_at = models.FloatField()
    # By process: how many tokens it may still hold, and when that stops mattering.
    loans = models.JSONField()
    last_drawn = models.IntegerField()
