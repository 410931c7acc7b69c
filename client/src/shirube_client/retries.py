"""When a failed request is sent again."""

import random
from typing import Any

import httpx

from shirube_client.calls import Call
from shirube_client.errors import UNEXPECTED_RESPONSE, ApiError, NotFound, ShirubeError

FIRST_PAUSE = 0.5
LONGEST_PAUSE = 8.0
# A longer Retry-After, as for a daily quota, is the caller's to wait out.
LONGEST_RETRY_AFTER = 60.0

_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)


class Tries:
    """The history of one call."""

    def __init__(self, call: Call[Any], max_retries: int) -> None:
        self.call = call
        self.max_retries = max_retries
        self.failures = 0
        self.maybe_done = False

    def is_done_after_all(self, error: ShirubeError) -> bool:
        """A delete whose answer was lost finds nothing to delete the second time."""
        return self.maybe_done and self.call.method == "DELETE" and isinstance(error, NotFound)

    def choose_pause(self, error: ShirubeError) -> float:
        """The seconds until the next try. Raises the error if there is to be none."""
        asked = error.retry_after if isinstance(error, ApiError) else None
        if isinstance(error, ApiError):
            # Shirube's own 502 and 504 say that the model failed, which it has already asked more than once.
            from_proxy = error.status in (502, 504) and error.code == UNEXPECTED_RESPONSE
            passing, untouched = from_proxy or error.status in (429, 503), error.status == 429
        else:
            passing, untouched = True, isinstance(error.__cause__, _NEVER_SENT)
        safe = untouched or self.call.repeatable
        if not (passing and safe) or self.failures >= self.max_retries or (asked or 0) > LONGEST_RETRY_AFTER:
            raise error
        pause = min(LONGEST_PAUSE, FIRST_PAUSE * 2**self.failures) * random.uniform(0.5, 1)
        self.failures += 1
        self.maybe_done |= not untouched
        return max(pause, asked or 0)
