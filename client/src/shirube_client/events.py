"""Reads the server-sent events of a run or a response."""

import json
from collections.abc import Iterator
from typing import Any

import httpx

from shirube_client.errors import ConnectionFailed, build_error


class EventReader:
    """It splits bytes, not text: httpx's lines also end at U+2028, which JSON may hold unescaped."""

    def __init__(self, headers: httpx.Headers) -> None:
        self._headers = headers
        self._rest = b""
        self._name = b""
        self._data: list[bytes] = []
        self._done = False

    def feed(self, chunk: bytes) -> Iterator[dict[str, Any]]:
        *lines, self._rest = (self._rest + chunk).split(b"\n")
        for line in (line.removesuffix(b"\r") for line in lines):
            field, _, value = line.partition(b":")
            if field == b"event":
                self._name = value.strip()
            elif field == b"data":
                self._data.append(value)
            elif not line:
                name, data, self._name, self._data = self._name, self._data, b"", []
                if data and (event := self._read(name.decode(), json.loads(b"\n".join(data)))):
                    yield event

    def finish(self) -> None:
        if not self._done:
            raise ConnectionFailed("The stream ended before the run did.")

    def _read(self, name: str, data: dict[str, Any]) -> dict[str, Any] | None:
        """An event that a newer server sends is skipped."""
        if name == "error":
            # The response's status was sent before the run failed. The error's code says why it did.
            raise build_error(500, data, self._headers)
        if name == "done":
            self._done = True
            return {"type": name, "run": data}
        self._done |= name in ("response.completed", "response.incomplete")
        return {"type": name, **data} if name in ("delta", "tool") or name.startswith("response.") else None
