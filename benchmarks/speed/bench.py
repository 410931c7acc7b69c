"""What a part of the benchmark is given."""

import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from benchmarks.locomo import Conversation
from benchmarks.speed.release import install_release
from benchmarks.speed.report import Report
from benchmarks.speed.server import TENANT, Server


@dataclass(frozen=True)
class Bench:
    conversations: list[Conversation]
    # The folder that holds LoCoMo's file, and the other sets that some parts read.
    data: Path
    quick: bool
    rival_conversations: int
    # The programs of a PostgreSQL for the rivals, if the person has one.
    postgres: Path | None
    report: Report
    # The folder of the embedding model that every system uses.
    model: Path
    # Migrated, with one tenant and no data. It is copied, never started.
    blank: Server
    # Closed when the part ends, however it ends.
    cleanup: ExitStack

    def make_directory(self) -> Path:
        return Path(self.cleanup.enter_context(tempfile.TemporaryDirectory(prefix="shirube-bench-")))

    def start_threads(self, count: int) -> ThreadPoolExecutor:
        """An interrupted part does not wait for them: their requests fail once the server has stopped."""
        threads = ThreadPoolExecutor(count)
        self.cleanup.callback(threads.shutdown, wait=False, cancel_futures=True)
        return threads

    def copy_server(self, stopped: Server) -> Server:
        server = Server(self.make_directory(), key=stopped.key)
        shutil.copytree(stopped.directory / "data", server.directory / "data")
        self.cleanup.callback(server.stop)
        return server

    def start_server(self, *conversations: Conversation) -> Server:
        """A new server, which holds these conversations and has seen no query."""
        server = self.copy_server(self.blank)
        server.start()
        server.load(*conversations)
        return server

    def make_release(self) -> Server:
        """A stopped server of the released version, with one tenant and no data."""
        server = Server(self.make_directory(), installed=install_release())
        self.cleanup.callback(server.stop)
        server.key = server.create_tenant(TENANT)
        return server

    def start_release(self, *conversations: Conversation) -> Server:
        """Like `start_server`, running the released version."""
        server = self.make_release()
        server.start()
        server.load(*conversations)
        return server
