"""What a call can raise."""

import math
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

import httpx


class ShirubeError(Exception):
    """The base of every error that a request ends in."""


class ConnectionFailed(ShirubeError):
    """No whole answer came. A write may still have been carried out."""


class TimedOut(ConnectionFailed):
    pass


class ApiError(ShirubeError):
    """The server's refusal. `fields` maps each bad field to its problems, and its log has the `request_id`."""

    def __init__(
        self,
        message: str,
        status: int,
        code: str,
        fields: dict[str, list[str]] | None = None,
        request_id: str | None = None,
        retry_after: float | None = None,
    ) -> None:
        super().__init__(message, status, code, fields, request_id, retry_after)
        self.message = message
        self.status = status
        self.code = code
        self.fields = fields or {}
        self.request_id = request_id
        self.retry_after = retry_after

    def __str__(self) -> str:
        request = f", request {self.request_id}" if self.request_id else ""
        return f"{self.message} ({self.status} {self.code}{request})"


class InvalidRequest(ApiError):
    """400, 413 or 422."""


class Unauthorized(ApiError):
    """401: the key is missing, wrong, expired or revoked."""


class Forbidden(ApiError):
    """403: the key lacks a scope, or is bound to another subject."""


class NotFound(ApiError):
    """404."""


class Conflict(ApiError):
    """409."""


class RateLimited(ApiError):
    """429: past a rate or a quota. `retry_after` is in seconds."""


class ServerError(ApiError):
    """500 and above, from Shirube, its model provider or a proxy."""


# The code of an answer that Shirube did not write, such as a proxy's error page.
UNEXPECTED_RESPONSE = "unexpected_response"

_BY_STATUS: dict[int, type[ApiError]] = {
    **dict.fromkeys((400, 413, 422), InvalidRequest),
    401: Unauthorized,
    403: Forbidden,
    404: NotFound,
    409: Conflict,
    429: RateLimited,
}


def build_error(status: int, body: Any, headers: httpx.Headers) -> ApiError:
    kind = ServerError if status >= 500 else _BY_STATUS.get(status, ApiError)
    wait, request_id = _read_retry_after(headers.get("Retry-After", "")), headers.get("X-Request-ID")
    match body:
        case {"error": {"code": str(code), "message": str(message)} as error}:
            return kind(message, status, code, error.get("fields"), body.get("request_id", request_id), wait)
    message = "The answer is not from Shirube's API. Check base_url, and any proxy in between."
    return kind(message, status, UNEXPECTED_RESPONSE, None, request_id, wait)


def _read_retry_after(header: str) -> float | None:
    with suppress(ValueError):
        seconds = float(header)
        return max(0, seconds) if math.isfinite(seconds) else None
    with suppress(ValueError, TypeError):
        return max(0, (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds())
    return None


def explain_failure(error: httpx.RequestError, url: httpx.URL) -> ConnectionFailed:
    """Names the server only: a path or a query can hold a user's id."""
    kind = TimedOut if isinstance(error, httpx.TimeoutException) else ConnectionFailed
    return kind(f"No answer from {url.scheme}://{url.netloc.decode()}: {type(error).__name__} {error}".strip())
