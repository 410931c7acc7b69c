from django.db import models
from django.utils import timezone

from memory.tenancy.constraints import RemindsWorkers
from memory.tenancy.tables import TenantModel


class Provider(models.Model):
    """A model service that the instance's administrator has set up. Agents choose one by name."""

    name = models.CharField(max_length=100, unique=True)
    base_url = models.TextField()
    sealed_key = models.TextField(default="")
    # For agents that name no model. Empty for SHIRUBE_CHAT_MODEL.
    chat_model = models.TextField(default="")
    # Added to every chat request: see `memory.providers.options`.
    options = models.JSONField(default=dict, db_default={})
    is_default = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["is_default"], condition=models.Q(is_default=True), name="one_default_provider"
            )
        ]


class TokenUse(TenantModel):
    """What a tenant asked of one chat model on one day (UTC). It names no subject."""

    class Purpose(models.TextChoices):
        EXTRACTION = "extraction"
        RUNS = "runs"

    day = models.DateField()
    purpose = models.TextField(choices=Purpose)
    model = models.TextField()
    calls = models.BigIntegerField(default=0)
    prompt_tokens = models.BigIntegerField(default=0)
    completion_tokens = models.BigIntegerField(default=0)
    # What the provider's total holds beyond those two.
    other_tokens = models.BigIntegerField(default=0, db_default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tenant", "day", "purpose", "model"], name="one_use_per_day"),
            # No chore reads this. /metrics does, and passes over tenants that are at rest.
            RemindsWorkers(name="remind_of_tokens", workers="housekeeping"),
        ]


class Refusal(TenantModel):
    """Why a provider refused a request. It quotes nothing of the request: see `memory.providers.refusals`."""

    about = models.TextField()
    reason = models.TextField()
    seen_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tenant", "about"], name="one_refusal_per_call"),
            RemindsWorkers(name="remind_of_refusal", workers="housekeeping"),
        ]
