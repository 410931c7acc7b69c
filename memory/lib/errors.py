"""The errors that services raise. Their messages reach clients and logs, so they never quote stored text."""

import math
from typing import TypeVar

T = TypeVar("T")


class ShirubeError(Exception):
    status = 500
    code = "internal_error"

    def __init__(self, message: str, *, code: str = "", fields: dict[str, list[str]] | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.code = code or self.code
        self.fields = fields


class Invalid(ShirubeError):
    status = 400
    code = "invalid_request"

    @classmethod
    def field(cls, name: str, problem: str) -> "Invalid":
        return cls(f"{name}: {problem}", fields={name: [problem]})


class Unauthorized(ShirubeError):
    status = 401
    code = "unauthorized"


class Forbidden(ShirubeError):
    status = 403
    code = "forbidden"


class NotFound(ShirubeError):
    """The same for another tenant's object as for a missing one."""

    status = 404
    code = "not_found"

    def __init__(self, noun: str) -> None:
        super().__init__(f"No such {noun}.")
        self.noun = noun


class Conflict(ShirubeError):
    status = 409
    code = "conflict"


class OnHold(Conflict):
    code = "legal_hold"

    def __init__(self) -> None:
        super().__init__(
            "This would delete or overwrite data of someone who is under a legal hold. Lift the hold first."
        )


class TooLarge(ShirubeError):
    status = 413
    code = "too_large"


class DiskFull(ShirubeError):
    status = 503
    code = "disk_full"
    retry_after = 10


class TooMany(ShirubeError):
    """Past a rate or a quota."""

    status = 429
    code = "rate_limited"

    def __init__(self, message: str, *, retry_after: float, code: str = "") -> None:
        super().__init__(message, code=code)
        self.retry_after = max(1, math.ceil(retry_after))


class ProviderFailed(ShirubeError):
    status = 502
    code = "provider_error"


class ProviderTimedOut(ProviderFailed):
    status = 504
    code = "provider_timeout"


def found(row: T | None, noun: str) -> T:
    if row is None:
        raise NotFound(noun)
    return row
