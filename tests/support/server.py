"""A real `shirube serve`, with its own data directory, on a free loopback port."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil

from tests.support.commands import CommandProcess
from tests.support.template import copy_prepared_database

SHIRUBE = [sys.executable, str(Path(__file__).parents[2] / "manage.py")]
BANNER_END = "Press Ctrl-C to stop."


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, what, seconds=120):
    """Return the condition's first true value. The limit only ends a hung test; it is not a measure of speed."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what() if callable(what) else what}"
        time.sleep(0.05)
    return value


class Server:
    """Use as `with Server(tmp_path) as server:`, or call `start` and `stop`. It can be started again after a stop.

    Unless the first start is what you test, pass `prepared=True`: it begins with a copy of a migrated, empty database.
    It has one web process, which starts sooner, unless `args` has `--processes`.
    """

    def __init__(self, directory, *, env=None, args=(), command=SHIRUBE, prepared=False):
        self.directory = Path(directory)
        self.directory.mkdir(parents=True, exist_ok=True)
        self.data_dir = self.directory / "data"
        self.env = os.environ | {"SHIRUBE_DATA_DIR": str(self.data_dir), "SHIRUBE_WEB_PROCESSES": "1"} | (env or {})
        self.args = list(args)
        self.command = list(command)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.process = None
        self._log = self.directory / "output.log"
        self._prepared = prepared
        self._commands = None
        if prepared:
            copy_prepared_database(self.data_dir)

    def __enter__(self):
        return self.start()

    def __exit__(self, *exc_info):
        try:
            self.stop()
        finally:
            if self._commands:
                self._commands.close()
                self._commands = None

    @property
    def output(self):
        """Standard output and standard error since the last start."""
        return self._log.read_text(errors="replace")

    def start(self):
        """Return once the banner is printed, which is after /readyz answers 200."""
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [*self.command, "serve", "--port", str(self.port), *self.args],
                env=self.env,
                cwd=self.directory,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        try:
            wait_until(
                lambda: BANNER_END in self.output or self.process.poll() is not None,
                lambda: f"the banner:\n{self.output}",
            )
            assert self.process.poll() is None, f"The server exited:\n{self.output}"
        except BaseException:
            self.kill()
            raise
        return self

    def stop(self):
        """Press Ctrl-C, which a terminal sends to the whole process group, and return the exit status."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGINT)
        try:
            return self.process.wait(60)
        finally:
            self.kill()

    def kill(self):
        """`kill -9` of the supervisor alone."""
        self.process.kill()
        self.process.wait()

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def run_command(self, *args, check=True):
        """Run `shirube ARGS` on this server's data directory, whether or not it is serving."""
        result = subprocess.run(
            [*self.command, *args],
            env=self.env,
            cwd=self.directory,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=180,
        )
        assert result.returncode == 0 or not check, result.stderr
        return result

    def arrange(self, *args):
        """The output of a command that only sets the scene. On a prepared server, these share one process."""
        if not self._prepared:
            return self.run_command(*args).stdout
        self._commands = self._commands or CommandProcess(env=self.env, cwd=self.directory)
        return self._commands.run(*args)

    def execute_as_admin(self, sql):
        self.arrange(
            "shell", "-c", f"from django.db import connections; connections['admin'].cursor().execute({sql!r})"
        )

    def create_tenant(self, name, *args):
        """Return the new tenant's API key."""
        return json.loads(self.arrange("tenant", "create", name, *args, "--json"))["api_key"]
