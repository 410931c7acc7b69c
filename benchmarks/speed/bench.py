"""What a part of the benchmark is given."""

import shutil
import tempfile
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from benchmarks.locomo import Conversation
from benchmarks.speed.report import Report
from benchmarks.speed.server import Server


@dataclass(frozen=True)
class Bench:
    conversations: list[Conversation]
    quick: bool
    report: Report
    # The folder of the embedding model that every system uses.
    model: Path
    # Migrated, with one tenant and no data. It is copied, never started.
    blank: Server
    # Closed when the part ends, however it ends.
    cleanup: ExitStack

    def make_directory(self) -> Path:
        return Path(self.cleanup.enter_context(tempfile.TemporaryDirectory(prefix="shirube-bench-")))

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
