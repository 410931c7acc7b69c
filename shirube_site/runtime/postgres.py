"""The embedded PostgreSQL server: one for each data directory, on a Unix socket that only its owner can reach.

Two file locks coordinate the processes that share a data directory. The kernel releases both, so a crash leaves
nothing to clean up.

- `server.lock` is inherited by every process of the server. Whoever can take it knows that none is left.
- `clients.lock` is shared by the commands that are using the server. The one that started it waits for the others.
"""

import fcntl
import re
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from psycopg import pq
from psycopg.conninfo import make_conninfo

from shirube_site.runtime import environment
from shirube_site.runtime.errors import StartupError, first_line
from shirube_site.runtime.full_disk import tend_ballast
from shirube_site.runtime.postgres_programs import hand_over, postgres_binary, spawn_program

__all__ = ["EmbeddedPostgres", "embedded_postgres", "hold_server_open", "postgres_binary"]

START_SECONDS = 120  # Recovery after a power cut replays the write-ahead log first.
STOP_SECONDS = 20

INITDB_OPTIONS = (
    f"--username={environment.EMBEDDED_ADMIN_ROLE}",
    "--auth-local=trust",
    "--auth-host=reject",
    "--encoding=UTF8",
    # The built-in provider knows Unicode case whichever locales the machine has.
    "--locale-provider=builtin",
    "--builtin-locale=C.UTF-8",
    "--no-instructions",
)

SERVER_SETTINGS = {
    "listen_addresses": "",
    "port": environment.EMBEDDED_PORT,
    # Relative to the database directory, so that the limit on a socket path's length never applies.
    "unix_socket_directories": ".",
    "max_connections": 150,
    # Half the default. What does not fit is read from the system's cache, which gives way when memory is short.
    "shared_buffers": "64MB",
    "jit": "off",
    # The log must hold no stored text. Even an ERROR's first line can quote a value, and `log` ranks above it.
    "log_min_messages": "log",
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
    "log_checkpoints": "off",
}


class EmbeddedPostgres:
    def __init__(self) -> None:
        self.directory = environment.embedded_database_dir()
        self.log_path = self.directory.with_name("server.log")
        self.ballast_path = self.directory.with_name("ballast")
        self.log_start = 0
        self.process: subprocess.Popen | None = None

    def start(self) -> None:
        """Return once the server answers, starting it unless another process has."""
        deadline = time.monotonic() + START_SECONDS
        self.launch_if_absent()
        while not self.answers():
            if self.process is None:
                self.launch_if_absent()
            elif self.process.poll() is not None:
                raise self._failure("stopped while starting")
            if time.monotonic() > deadline:
                raise self._failure(f"did not answer within {START_SECONDS} seconds")
            time.sleep(0.02)

    def answers(self) -> bool:
        address = make_conninfo(
            host=environment.embedded_socket_dir(),
            port=environment.EMBEDDED_PORT,
            user=environment.EMBEDDED_ADMIN_ROLE,
            dbname="postgres",
            connect_timeout=3,
        )
        return pq.PGconn.ping(address.encode()) == pq.Ping.OK

    def launch_if_absent(self) -> bool:
        """Start the server, without waiting for it, if no process of an earlier one is left."""
        if self.process is not None and self.process.poll() is not None:
            self.process = None
        with environment.open_data_file("postgres/server.lock") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                tend_ballast(self.ballast_path, is_server_stopped=False)
                return False
            tend_ballast(self.ballast_path, is_server_stopped=True)
            with self.log_path.open("ab") as log:
                self.log_start = log.tell()
                if not self.directory.exists():
                    self._initialise(log, lock)
                hand_over(self.directory)
                # PostgreSQL would trust these if their process id has since gone to another program.
                for stale in ("postmaster.pid", f".s.PGSQL.{environment.EMBEDDED_PORT}.lock"):
                    (self.directory / stale).unlink(missing_ok=True)
                options = [f"--{name}={value}" for name, value in SERVER_SETTINGS.items()]
                self.process = spawn_program("postgres", *options, directory=self.directory, log=log, lock=lock)
        return True

    def stop(self) -> None:
        """Stop the server if this process started it."""
        if self.process is None:
            return
        self.process.send_signal(signal.SIGINT)  # A fast shutdown: roll back, write a checkpoint and exit.
        try:
            self.process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self.process.send_signal(signal.SIGQUIT)  # No checkpoint; the next start recovers from the log.
            self.process.wait()
        self.process = None

    def _initialise(self, log: IO[bytes], lock: IO[bytes]) -> None:
        # Made under another name, so that an interrupted first start leaves no half-made database.
        draft = self.directory.with_suffix(".new")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        hand_over(draft)
        if spawn_program("initdb", *INITDB_OPTIONS, directory=draft, log=log, lock=lock).wait() != 0:
            raise self._failure("could not be created")
        draft.rename(self.directory)

    def _failure(self, what: str) -> StartupError:
        logged = self.log_path.read_bytes()[self.log_start :].decode(errors="replace")
        causes = re.findall(r"(?:FATAL|PANIC|error): +(?!the database system is)(.+)", logged)
        cause = f" ({first_line(causes[0])})" if causes else ""
        return StartupError(
            f"The embedded database {what}{cause}. See {self.log_path}, or set DATABASE_URL to use another PostgreSQL."
        )


@contextmanager
def hold_server_open() -> Iterator[IO[bytes]]:
    """Keep a command that started the server from stopping it until this block ends."""
    with environment.open_data_file("postgres/clients.lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_SH)
        try:
            yield lock
        finally:
            fcntl.flock(lock, fcntl.LOCK_UN)  # Closing would not do while a forked child has the file open.


@contextmanager
def embedded_postgres() -> Iterator[None]:
    """Run the embedded server for the length of the block, or join the running one and leave it running."""
    server = EmbeddedPostgres()
    with hold_server_open() as clients:
        interrupted = False
        try:
            server.start()
            yield
        except KeyboardInterrupt:
            interrupted = True
            raise
        finally:
            if server.process is not None and not interrupted:
                fcntl.flock(clients, fcntl.LOCK_EX)
            server.stop()
