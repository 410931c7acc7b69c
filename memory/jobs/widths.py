"""How many of a tenant's subjects a worker serves at once.

Each tenant has one lane of its own, which no other can take. It earns more with slow claims that succeed, and these
come from a few spare lanes. So a model is sent one call until it has answered, and one at a time after a failure.
"""

from collections import Counter
from uuid import UUID

from django.conf import settings

from memory.lib.cores import count_cores

# A quicker claim is mostly Python, which more threads would not speed up.
WORTH_A_LANE_SECONDS = 0.1
# How many tenants can have all their lanes at once. Each lane holds a database connection.
WIDE_TENANTS = 2


class Widths:
    def __init__(self) -> None:
        self._earned: dict[UUID, int] = {}

    def is_wide(self, tenant_id: UUID) -> bool:
        return self._earned.get(tenant_id, 1) > 1

    def list_full(self, busy: Counter[UUID]) -> list[UUID]:
        """Given how many lanes each tenant is using, those that can have no other."""
        has_spare = busy.total() - len(busy) < WIDE_TENANTS * (settings.SHIRUBE_TENANT_LANES - 1)
        return [tenant for tenant, lanes in busy.items() if not has_spare or lanes >= self._earned.get(tenant, 1)]

    def note_claim(self, tenant_id: UUID, *, succeeded: bool, seconds: float, cpu_seconds: float) -> None:
        """`cpu_seconds` are the whole process's, while the claim ran."""
        most = settings.SHIRUBE_TENANT_LANES
        if cpu_seconds > seconds / 2:
            most = min(most, count_cores())
        # A provider that answers one call at a time gets slower with each lane, and must not be driven to time out.
        gains = WORTH_A_LANE_SECONDS < seconds < settings.SHIRUBE_MODEL_TIMEOUT_SECONDS / 4
        lanes = self._earned.get(tenant_id, 1) + (1 if gains else -1)
        self._earned[tenant_id] = max(1, min(most, lanes)) if succeeded else 1
