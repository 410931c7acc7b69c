"""The rivals' PostgreSQL. Hindsight needs pg_trgm, which the embedded one lacks.

Like Shirube's, it listens on a private Unix socket, has JIT off, and otherwise keeps its defaults, fsync among them.
"""

import os
import pwd
import time
from typing import Any

import psycopg
from psycopg import pq

from benchmarks.speed.bench import Bench
from benchmarks.speed.processes import START_SECONDS, Program, make_environment, run_program
from benchmarks.speed.rivals.installing import install_from_conda_forge

PACKAGES = ("postgresql=18", "pgvector=0.8")
ROLE = "rival"


class Postgres:
    def __init__(self, bench: Bench) -> None:
        programs = bench.postgres or install_from_conda_forge("postgres", PACKAGES, public=True) / "bin"
        self._directory = directory = bench.make_directory()
        options: dict[str, Any] = {"log": directory / "postgres.log", "cwd": directory, "env": make_environment()}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            os.chown(directory, nobody.pw_uid, nobody.pw_gid)
            options |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        run_program([programs / "initdb", "-D", "data", "-U", ROLE, "--auth=trust", "--encoding=UTF8"], **options)
        settings = ["--listen_addresses=", f"--unix_socket_directories={directory}", "--jit=off"]
        self.program = Program([programs / "postgres", "-D", "data", *settings], **options)
        bench.cleanup.callback(self.program.stop)
        deadline = time.monotonic() + START_SECONDS
        while pq.PGconn.ping(self._make_url("postgres").encode()) != pq.Ping.OK:
            if self.program.process.poll() is not None or time.monotonic() > deadline:
                raise self.program.describe_failure("did not become ready")
            time.sleep(0.05)

    def _make_url(self, name: str) -> str:
        return f"postgresql://{ROLE}@/{name}?host={self._directory}"

    def create_database(self, name: str) -> str:
        """Returns its URL."""
        with psycopg.connect(self._make_url("postgres"), autocommit=True) as admin:
            admin.execute(f"CREATE DATABASE {name}")
        return self._make_url(name)
