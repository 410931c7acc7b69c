"""Programs that the benchmark starts: running them, weighing them, and making sure that they end."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from benchmarks.client import BenchmarkError
from benchmarks.speed.connection import LOOPBACK, Connection
from shirube_site.runtime.environment import NO_TRAFFIC
from shirube_site.runtime.processes import end_with_parent

START_SECONDS = 300
STOP_SECONDS = 30
LOG_TAIL_CHARACTERS = 1500

Command = Sequence[str | Path]


def make_environment(**settings: str) -> dict[str, str]:
    """No setting, key or proxy of the person's own reaches a measured program."""
    kept = {name: os.environ[name] for name in ("PATH", "HOME", "XDG_CACHE_HOME", "TMPDIR") if name in os.environ}
    return kept | {"LANG": "C.UTF-8", "DO_NOT_TRACK": "1", "HF_HUB_OFFLINE": "1"} | NO_TRAFFIC | settings


def find_free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        return probe.getsockname()[1]


class Program:
    """It gets SIGINT if the benchmark dies. Start it from the main thread: the kernel ties that signal to a thread."""

    def __init__(self, command: Command, *, log: Path, **options: Any) -> None:
        self._name = Path(command[0]).name
        self._log = log
        parent = os.getpid()

        def prepare_child() -> None:
            signal.signal(signal.SIGINT, signal.SIG_DFL)  # A shell's background job inherits it ignored.
            end_with_parent(parent, signal.SIGINT)

        with log.open("wb") as output:
            streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            try:
                self.process = subprocess.Popen(
                    command, start_new_session=True, preexec_fn=prepare_child, **streams | options
                )
            except OSError as error:
                raise BenchmarkError(f"Cannot run {command[0]} ({error.strerror}).") from error

    def describe_failure(self, what: str) -> BenchmarkError:
        tail = self._log.read_text(errors="replace")[-LOG_TAIL_CHARACTERS:]
        return BenchmarkError(f"{self._name} {what}. The end of its output:\n{tail}")

    def wait_for_page(self, port: int, path: str) -> None:
        deadline = time.monotonic() + START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            connection = Connection(port)
            try:
                connection.send("GET", path)
            except BenchmarkError:
                time.sleep(0.05)
            else:
                return
            finally:
                connection.close()
        raise self.describe_failure("did not become ready")

    def list_processes(self) -> list[psutil.Process]:
        if self.process.poll() is not None:
            raise self.describe_failure("has stopped")
        root = psutil.Process(self.process.pid)
        return [root, *root.children(recursive=True)]

    def read_cpu_seconds(self) -> float:
        """Of it and all its descendants, with those that have ended."""
        total = 0.0
        for process in self.list_processes():
            with suppress(psutil.NoSuchProcess):
                times = process.cpu_times()
                total += times.user + times.system + times.children_user + times.children_system
        return total

    def read_pss_megabytes(self) -> float:
        total = 0
        for process in self.list_processes():
            with suppress(psutil.NoSuchProcess):
                total += process.memory_full_info().pss
        return total / 1e6

    def stop(self) -> None:
        if self.process.poll() is not None:
            return
        family = self.list_processes()
        try:
            self.process.send_signal(signal.SIGINT)
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(STOP_SECONDS)
        finally:  # A second Ctrl-C cuts the wait short.
            for process in family:
                with suppress(psutil.NoSuchProcess):
                    process.kill()  # psutil first checks that the id has not gone to another program.
            self.process.wait()


def measure_cpu(programs: Sequence[Program], seconds: float) -> list[float]:
    """The percentage of one core that each uses in the next `seconds`."""
    before = [(program.read_cpu_seconds(), time.perf_counter()) for program in programs]
    time.sleep(seconds)
    return [
        100 * (program.read_cpu_seconds() - used) / (time.perf_counter() - started)
        for program, (used, started) in zip(programs, before, strict=True)
    ]


def run_program(command: Command, *, log: Path, **options: Any) -> str:
    """Run it to its end, and return its standard output."""
    program = Program(command, log=log, stdout=subprocess.PIPE, text=True, **options)
    try:
        output, _ = program.process.communicate()
    finally:
        program.stop()
    if program.process.returncode:
        raise program.describe_failure(f"failed with status {program.process.returncode}")
    return output
