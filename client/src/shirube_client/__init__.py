"""The Python client for Shirube. `Shirube` and `AsyncShirube` have the same methods."""

from shirube_client.client import AsyncShirube, Shirube
from shirube_client.errors import (
    ApiError,
    Conflict,
    ConnectionFailed,
    Forbidden,
    InvalidRequest,
    NotFound,
    RateLimited,
    ServerError,
    ShirubeError,
    TimedOut,
    Unauthorized,
)

__all__ = [
    "ApiError",
    "AsyncShirube",
    "Conflict",
    "ConnectionFailed",
    "Forbidden",
    "InvalidRequest",
    "NotFound",
    "RateLimited",
    "ServerError",
    "Shirube",
    "ShirubeError",
    "TimedOut",
    "Unauthorized",
]
