from django.db import models

from memory.tenancy.tables import TenantModel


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

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "day", "purpose", "model"], name="one_use_per_day")]
