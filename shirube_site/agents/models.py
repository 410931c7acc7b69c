from django.db import models
from django.utils import timezone

from memory.privacy.fields import ScrubbedTextField
from memory.tenancy.tables import TenantModel


class Agent(TenantModel):
    name = ScrubbedTextField()
    instructions = ScrubbedTextField()
    # Empty for the instance's default.
    model = ScrubbedTextField(default="")
    graph = models.BooleanField(default=False)
    memory = models.BooleanField(default=False)
    sessions = models.BooleanField(default=False)
    tools = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "name"], name="one_agent_per_name")]
