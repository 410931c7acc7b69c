import os
import stat
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from tests.faults.needs import needing_programs
from tests.faults.programs import POSTGRES_BIN, MissingProgram, find_program
from tests.shirube_site.ops.released.make_fixture import derive
from tests.support.commands import CommandProcess
from tests.support.server import Server


@contextmanager
def public_folder():
    """Root runs PostgreSQL as `nobody`, who cannot enter pytest's own folders."""
    with tempfile.TemporaryDirectory(prefix="shirube-managed-") as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


@pytest.fixture(scope="session")
def programs():
    """The folder of a PostgreSQL with TLS and pgvector."""
    installed = Path(os.environ.get(POSTGRES_BIN) or Path(sys.prefix, "postgres", "bin")).resolve()
    with needing_programs():
        find_program("openssl")
        if not (installed / "postgres").exists():
            raise MissingProgram("This needs the PostgreSQL that `make test-slow` installs with micromamba.")
    if os.geteuid() != 0 or all(folder.stat().st_mode & stat.S_IXOTH for folder in installed.parents):
        yield installed
        return
    with public_folder() as folder:
        clone = ["create", "--quiet", "--yes", "--offline", "--prefix", folder / "copy", "--clone", installed.parent]
        subprocess.run([find_program("micromamba"), *clone], check=True)
        yield folder / "copy" / "bin"


@contextmanager
def running(kind, *args):
    with public_folder() as folder:
        postgres = kind(folder / "postgres", *args)
        try:
            yield postgres.start()
        finally:
            postgres.kill()


class Customer(Server):
    """Its commands share one process. It has the data key of the released backups."""

    def __init__(self, directory, app_url, admin_url, programs):
        urls = {"DATABASE_URL": app_url, "SHIRUBE_ADMIN_DATABASE_URL": admin_url}
        path = f"{programs}{os.pathsep}{os.environ['PATH']}"
        super().__init__(directory, env=urls | {"SHIRUBE_DATA_KEY": derive("data"), "PATH": path})
        self.commands = CommandProcess(env=self.env, cwd=self.directory)

    def run_command(self, *args, check=True):
        result = self.commands.attempt(*map(str, args))
        assert result.returncode == 0 or not check, result.stdout + result.stderr
        return result

    def refusal(self, *args):
        result = self.run_command(*args, check=False)
        assert result.returncode == 1, result.stdout
        [line] = result.stderr.splitlines()
        return line

    def ask_doctor(self):
        """Each topic's first verdict, as its level and text."""
        lines = self.run_command("doctor", check=False).stdout.splitlines()
        return {line[6:20].strip(): (line[:6].strip(), line[20:]) for line in reversed(lines)}


@pytest.fixture
def customer(tmp_path, programs):
    with ExitStack() as stack:

        def begin(app_url, admin_url):
            made = Customer(tmp_path, app_url, admin_url, programs)
            stack.callback(made.commands.close)
            return made

        yield begin
