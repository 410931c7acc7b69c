"""Choosing a pg_dump that can reach the server, and a pg_restore that can read a file.

The bundled ones have no TLS, and a server or a file can be newer than they are. Only running a program shows whether
it will do: that also covers every option of the URL that its libpq does not know.
"""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile

import psycopg
from django.db import connections
from psycopg.conninfo import make_conninfo

from shirube_site.runtime.environment import uses_embedded_database
from shirube_site.runtime.errors import StartupError, first_line
from shirube_site.runtime.postgres import postgres_binary
from shirube_site.runtime.requirements import major_version

# Debian's, Red Hat's and Homebrew's packages install here, which is not on the PATH.
PACKAGE_FOLDERS = ("usr/lib/postgresql/*/bin", "usr/pgsql-*/bin", "opt/homebrew/opt/libpq/bin")
IN_ENGLISH = {"LC_ALL": "C"}


def find_pg_dump(admin: psycopg.Connection) -> Path:
    bundled = postgres_binary("pg_dump")
    if uses_embedded_database():
        return bundled
    installed, uses_tls = _list_installed("pg_dump"), admin.pgconn.ssl_in_use
    refusals = []
    for program in [*installed, bundled] if uses_tls else [bundled, *installed]:
        if (refusal := run_pg_dump(program, "--schema-only", "--schema=pg_toast")) is None:
            return program
        refusals.append(f"{'the bundled one' if program == bundled else program} ({refusal})")
    version = major_version(admin)
    raise StartupError(
        f"A backup needs pg_dump {version} or later{', with TLS' if uses_tls else ''}. {_say_what_to_install(version)} "
        f"These were tried: {'; '.join(refusals)}."
    )


def run_pg_dump(program: Path, *arguments: str) -> str | None:
    """As the administrator's role. Returns the complaint, if it fails."""
    with _address_server() as (address, env):
        return _run([str(program), "--no-password", *arguments, f"--dbname={address}"], env)


def find_pg_restore(path: Path) -> Path:
    """It only turns the file into SQL, so the server's version does not matter, and neither does TLS."""
    bundled = postgres_binary("pg_restore")
    refusal = _run([str(bundled), "--list", str(path)], {})
    if not refusal or not re.search("unsupported version|does not support compression", refusal):
        return bundled
    for program in _list_installed("pg_restore"):
        if _run([str(program), "--list", str(path)], {}) is None:
            return program
    raise StartupError(
        f"No pg_restore here can read {path} ({refusal}). It needs one as new as the pg_dump that wrote it. "
        f"{_say_what_to_install('VERSION')}"
    )


def _list_installed(name: str) -> list[Path]:
    packaged = [folder for pattern in PACKAGE_FOLDERS for folder in sorted(Path("/").glob(pattern), reverse=True)]
    folders = [*map(Path, os.get_exec_path()), *packaged]
    found = (shutil.which(name, path=folder) for folder in folders if folder.is_absolute())
    return list({Path(path).resolve(): Path(path) for path in found if path}.values())


def _say_what_to_install(version: int | str) -> str:
    return (
        f"Install postgresql-client-{version} (Debian, Ubuntu) or postgresql{version} (Red Hat) from PostgreSQL's own "
        "repository, or libpq from Homebrew, or put such a program on the PATH."
    )


@contextmanager
def _address_server() -> Iterator[tuple[str, dict[str, str]]]:
    """A connection string, and the environment that holds its secrets: other users can read a command line."""
    parameters = {
        name: str(value)
        for name, value in connections["admin"].get_connection_params().items()
        if isinstance(value, str | int) and name != "prepare_threshold"
    }
    env = {"PGPASSWORD": parameters.pop("password")} if "password" in parameters else {}
    if "host" in parameters:
        parameters["host"] = parameters["host"].replace("/proc/self/", f"/proc/{os.getpid()}/")
    if "sslpassword" not in parameters:
        yield make_conninfo("", **parameters), env
        return
    with NamedTemporaryFile("w") as services:  # libpq has no variable for the password of a client's key.
        print(f"[shirube]\nsslpassword={parameters.pop('sslpassword')}", file=services, flush=True)
        yield make_conninfo("service=shirube", **parameters), env | {"PGSERVICEFILE": services.name}


def _run(command: list[str], env: dict[str, str]) -> str | None:
    try:
        result = subprocess.run(
            command, env=os.environ | IN_ENGLISH | env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        )
    except OSError as error:
        return error.strerror
    if result.returncode == 0:
        return None
    complaint = result.stderr.decode(errors="replace")
    return first_line(complaint.partition("error: ")[2] or complaint) or f"exit status {result.returncode}"
