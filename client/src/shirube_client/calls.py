"""A request as data. Both clients send the same calls, so nothing here does any I/O."""

import json
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from typing import Any, Generic, Self, TypeVar
from urllib.parse import quote

import httpx

T = TypeVar("T")


@dataclass(frozen=True)
class Call(Generic[T]):
    """`T` is the type of the answer, or of each of its items or events."""

    method: str
    path: str
    query: Mapping[str, Any] = field(default_factory=dict)
    body: Mapping[str, Any] | None = None
    idempotency_key: str | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    # Whether sending it twice does no more than sending it once.
    repeatable: bool = True
    # The seconds for which the server may hold its answer on purpose, on top of the client's timeout.
    waits: float = 0
    streams: bool = False
    # The media type of an answer that is text, and not JSON.
    text_type: str | None = None

    def encode_body(self) -> bytes | None:
        return None if self.body is None else _dump(self.body).encode(errors="backslashreplace")

    def encode_query(self) -> dict[str, str]:
        return {name: _spell(value) for name, value in self.query.items() if value is not None}

    def turn_page(self, page: Mapping[str, Any]) -> Self | None:
        """Only the cursor is taken from `next`, so the key goes to no other host, whatever a proxy wrote there."""
        if not page.get("next"):
            return None
        return replace(self, query={**self.query, "cursor": httpx.URL(page["next"]).params["cursor"]})


def get(path: str, /, **query: Any) -> Call[Any]:
    return Call("GET", path, query)


def delete(path: str, /, **query: Any) -> Call[Any]:
    return Call("DELETE", path, query)


def patch(path: str, /, **body: Any) -> Call[Any]:
    return Call("PATCH", path, body=body, waits=_count_wait(body))


def post(path: str, /, **body: Any) -> Call[Any]:
    """A POST that reads, or that sets something to a given state."""
    return Call("POST", path, body=body, waits=_count_wait(body))


def post_once(path: str, /, **body: Any) -> Call[Any]:
    """A POST that is sent again only if it is known not to have been carried out."""
    return replace(post(path, **body), repeatable=False)


def create(path: str, /, idempotency_key: str | None = None, **body: Any) -> Call[Any]:
    """A creating POST. All of its tries carry one key, so the server carries it out once."""
    return replace(post(path, **body), idempotency_key=idempotency_key or uuid.uuid4().hex)


def segment(name: str) -> str:
    """An id as one part of a path. Dots are escaped too, or `..` would lead to another route."""
    if not name:
        raise ValueError("An id cannot be empty.")
    return quote(str(name), safe="").replace(".", "%2E")


def _count_wait(body: Mapping[str, Any]) -> float:
    return 30 if body.get("wait") else 0


def _spell(value: Any) -> str:
    if isinstance(value, bool | Mapping):
        return _dump(value)
    return _convert(value) if isinstance(value, date) else str(value)


def _dump(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=_convert)


def _convert(value: Any) -> str:
    if isinstance(value, datetime):
        # Python reads a naive time as local, and the server would read it as UTC.
        return (value if value.tzinfo else value.astimezone()).isoformat()
    if isinstance(value, date | uuid.UUID):
        return str(value)
    raise TypeError(f"A {type(value).__name__} cannot be sent as JSON.")
