"""What every benchmark needs to talk to a running server."""

import argparse
import json
import secrets
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import httpx
import numpy as np

FLUSH_SECONDS = 30
LONGEST_WAIT_SECONDS = 1800


class BenchmarkError(Exception):
    """The benchmark cannot go on. The message is for the person who ran it."""


class Client:
    def __init__(self, url: str, key: str) -> None:
        self._http = httpx.Client(
            base_url=f"{url.rstrip('/')}/api/v1", headers={"Authorization": f"Bearer {key}"}, timeout=2 * FLUSH_SECONDS
        )

    def post(self, path: str, body: dict[str, Any]) -> httpx.Response:
        return self.send("POST", path, json=body)

    def get(self, path: str, **query: str) -> dict[str, Any]:
        return self.send("GET", path, params=query).json()

    def send(self, method: str, path: str, **options: Any) -> httpx.Response:
        """Waits out the rate limit. The response's `elapsed` is that of the request that got through."""
        try:
            while (
                response := self._http.request(method, path, **options)
            ).status_code == httpx.codes.TOO_MANY_REQUESTS:
                time.sleep(float(response.headers.get("Retry-After", 1)))
        except httpx.TransportError as error:
            raise BenchmarkError(f"No answer from {self._http.base_url} ({error}). Is the server running?") from error
        if not response.is_success:
            raise BenchmarkError(f"{method} {path} gave {response.status_code}: {response.text[:300]}")
        return response

    def flush(self) -> None:
        """Wait until everything sent so far is embedded and in the graph."""
        deadline = time.monotonic() + LONGEST_WAIT_SECONDS
        while (response := self.post("/graph/flush", {"timeout": FLUSH_SECONDS})).status_code != httpx.codes.OK:
            if time.monotonic() > deadline:
                raise BenchmarkError(f"The workers did not finish: {response.text[:300]}")
            time.sleep(1)


def add_server_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--url", required=True, help="a running server, such as http://127.0.0.1:8000")
    parser.add_argument("--key", help="an API key with every scope; without one, a new tenant is made on this machine")


def create_tenant(prefix: str, *, language: str = "en") -> str:
    """Returns its API key. The command must see the same settings as the server."""
    command = [str(Path(sys.executable).with_name("shirube")), "tenant", "create", f"{prefix}-{secrets.token_hex(4)}"]
    done = subprocess.run([*command, "--language", language, "--json"], capture_output=True, text=True, check=False)
    if done.returncode:
        raise BenchmarkError(f"Could not create a tenant; pass --key instead. {done.stderr.strip()}")
    return json.loads(done.stdout)["api_key"]


def format_latency(seconds: Sequence[float]) -> str:
    median, slow = np.percentile(seconds, [50, 95]) * 1000
    return f"p50 {median:.1f} ms, p95 {slow:.1f} ms"
