"""A `shirube serve` of the benchmark's own, with default settings, on a scratch data directory."""

import json
import sys
import time
from pathlib import Path
from typing import Any

import psycopg

from benchmarks.client import BenchmarkError, Client
from benchmarks.locomo import Conversation, store_conversation
from benchmarks.speed.connection import LOOPBACK, Connection
from benchmarks.speed.processes import Command, Program, find_free_port, make_environment, run_program
from shirube_site.runtime.environment import EMBEDDED_ADMIN_ROLE, EMBEDDED_DATABASE, EMBEDDED_PORT

CHECKOUT = Path(__file__).parents[2]
SHIRUBE = (sys.executable, str(CHECKOUT / "manage.py"))
TENANT = "benchmark"


class Server:
    def __init__(self, directory: Path, *, key: str = "", installed: Path | None = None) -> None:
        """It runs this checkout, or else the `installed` command of another version."""
        self.directory = directory
        self.key = key
        self._shirube: Command = [installed] if installed else SHIRUBE
        self.port = find_free_port()
        self._program: Program | None = None
        # Not the checkout as the working directory, where a .env may change the settings.
        environment = make_environment(SHIRUBE_DATA_DIR=str(directory / "data"))
        if not installed:
            environment["PYTHONPATH"] = str(CHECKOUT)
        self._options: dict[str, Any] = {"cwd": directory, "env": environment}

    @property
    def program(self) -> Program:
        assert self._program is not None, "The server has not been started."
        return self._program

    def start(self) -> float:
        """Returns the seconds until /readyz answered 200."""
        started = time.perf_counter()
        command = [*self._shirube, "serve", "--port", str(self.port)]
        self._program = Program(command, log=self.directory / "serve.log", **self._options)
        self._program.wait_for_page(self.port, "/readyz")
        return time.perf_counter() - started

    def stop(self) -> None:
        if self._program:
            self._program.stop()

    def run(self, *command: str | Path) -> str:
        """Run a command with this server's settings."""
        return run_program(command, log=self.directory / "command.log", **self._options)

    def run_command(self, *arguments: str) -> str:
        return self.run(*self._shirube, *arguments)

    def create_tenant(self, name: str) -> str:
        return json.loads(self.run_command("tenant", "create", name, "--json"))["api_key"]

    def open_client(self, key: str = "") -> Client:
        return Client(f"http://{LOOPBACK}:{self.port}", key or self.key)

    def connect(self) -> Connection:
        """Each connection has a key of its own, so that the rate limit stays on and is not reached."""
        first = Connection(self.port, prefix="/api/v1", key=self.key)
        key = first.post("/keys", {"name": "benchmark", "scopes": ["read", "write"]}).json()["api_key"]
        first.close()
        return Connection(self.port, prefix="/api/v1", key=key)

    def open_database(self, name: str = EMBEDDED_DATABASE) -> psycopg.Connection[Any]:
        host = str(self.directory / "data" / "postgres" / "data")
        return psycopg.connect(host=host, port=EMBEDDED_PORT, user=EMBEDDED_ADMIN_ROLE, dbname=name, autocommit=True)

    def load(self, *conversations: Conversation) -> None:
        """Returns once they are searchable and in the graph."""
        client = self.open_client()
        for conversation in conversations:
            store_conversation(client, conversation)
        client.flush()


def time_read(connection: Connection, path: str, user_id: str, query: str) -> float:
    reply = connection.post(path, {"user_id": user_id, "query": query})
    # A search that has fallen back to keywords would be quick for the wrong reason.
    if b'"keywords_only"' in reply.body:
        raise BenchmarkError(f"{path} answered without its embedding model.")
    return reply.seconds


def time_write(connection: Connection, user_id: str, text: str) -> float:
    body = {"user_id": user_id, "session_id": "live", "messages": [{"role": "user", "content": text}]}
    return connection.post("/messages", body).seconds
