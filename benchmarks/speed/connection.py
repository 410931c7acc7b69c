"""A keep-alive HTTP client for timed requests. httpx would add most of a millisecond to each, on the server's cores."""

import json
import time
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from typing import Any

from benchmarks.client import BenchmarkError

LOOPBACK = "127.0.0.1"
TIMEOUT_SECONDS = 300
# uvicorn closes a connection that has been silent for five seconds.
RECONNECT_SECONDS = 3


@dataclass(frozen=True)
class Reply:
    seconds: float
    body: bytes

    def json(self) -> Any:
        return json.loads(self.body)


class Connection:
    """For one thread. Any answer but a success is an error, so that a quick refusal is never timed as a result."""

    def __init__(self, port: int, *, prefix: str = "", key: str = "") -> None:
        self._http = HTTPConnection(LOOPBACK, port, timeout=TIMEOUT_SECONDS)
        self._prefix = prefix
        self._headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key}"} if key else {})
        self._used_at = float("-inf")

    def post(self, path: str, body: dict[str, Any]) -> Reply:
        return self.send("POST", path, body)

    def send(self, method: str, path: str, body: dict[str, Any] | None = None) -> Reply:
        """The time runs from the first byte sent to the last byte read."""
        payload = None if body is None else json.dumps(body).encode()
        try:
            if time.perf_counter() - self._used_at > RECONNECT_SECONDS:
                self._http.close()
                self._http.connect()
            started = time.perf_counter()
            self._http.request(method, self._prefix + path, payload, self._headers)
            response = self._http.getresponse()
            answer = response.read()
        except (OSError, HTTPException) as error:
            raise BenchmarkError(f"No answer to {method} {path} ({error!r}).") from error
        self._used_at = time.perf_counter()
        if response.status >= HTTPStatus.MULTIPLE_CHOICES:
            raise BenchmarkError(f"{method} {path} gave {response.status}: {answer[:300].decode(errors='replace')}")
        return Reply(self._used_at - started, answer)

    def close(self) -> None:
        self._http.close()
