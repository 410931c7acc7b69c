"""Keeps each of a tenant's jobs from finding out for itself that the model is hanging or has asked for a pause.

The state is this process's own. Losing it costs a few more calls, and nothing else.
"""

import math
import time
from dataclasses import dataclass
from uuid import UUID

from memory.jobs.queue import MAX_TRIES
from memory.lib.errors import ProviderFailed, ProviderTimedOut
from memory.providers.failures import OutOfCredit, ProviderBusy

# How long a model that keeps timing out is left alone, and the longest Retry-After that is waited for.
REST_SECONDS = 300


class OverQuota(ProviderFailed):
    """The tenant has no tokens left today. Another try would not help, so the local extractor takes over at once."""


@dataclass
class Outage:
    # Time-outs and requests for a pause since the model last answered.
    failures: int = 0
    failed_at: float = -math.inf
    cause: str = ""
    until: float = 0
    # The tenant's own, or that of the account at the provider.
    over_quota: bool = False

    @property
    def lasting(self) -> bool:
        return self.over_quota or self.failures >= MAX_TRIES

    @property
    def seconds_left(self) -> float:
        return max(0, self.until - time.monotonic())

    def note_failure(self, error: ProviderFailed, *, asked_at: float) -> None:
        self.over_quota = isinstance(error, OverQuota | OutOfCredit)
        if not isinstance(error, ProviderBusy | ProviderTimedOut):
            self.end()
            return
        # Calls that were under way together met the same trouble, which counts once.
        if asked_at >= self.failed_at:
            self.failures, self.failed_at = self.failures + 1, time.monotonic()
        self.cause = error.message
        pause = error.retry_after if isinstance(error, ProviderBusy) else REST_SECONDS * self.lasting
        self.until = time.monotonic() + min(pause, REST_SECONDS)

    def end(self) -> None:
        self.failures, self.until = 0, 0


_outages: dict[tuple[UUID, str], Outage] = {}


def get_outage(tenant_id: UUID, model: str) -> Outage:
    return _outages.setdefault((tenant_id, model), Outage())
