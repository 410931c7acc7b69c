"""Two web servers and two workers, as four machines would run them, around one PostgreSQL and one Redis.

The second of each pair reaches the database through PgBouncer in transaction mode.
"""

import json
import os
import secrets
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx
import psutil
import psycopg

from tests.faults.model import Model
from tests.faults.programs import Nginx, PgBouncer, Postgres, Program, Redis
from tests.support.server import SHIRUBE, wait_until

MODEL_TIMEOUT_SECONDS = 8
LARGE_SCOPE_PASSAGES = 20
# Each is a sentinel with a worker, a monitor and a pusher.
CLUSTERS = 5

ADMINISTRATOR = "admin"

CREATE_ACCOUNTS = """
import json
from django.contrib.auth.models import User
from memory.tenancy.actors import system_actor
from memory.accounts.keys import create_key
from memory.accounts.tenants import create_tenant
User.objects.create_superuser({administrator!r}, password={password!r})
print(json.dumps({{name: create_key(actor=system_actor(create_tenant(name=name)), name="rig")[1] for name in {names}}}))
"""
DELETE_TENANTS = """
from memory.accounts.tenants import delete_tenant, find_tenant
for name in {names}:
    delete_tenant(tenant=find_tenant(name), confirm=name)
"""


class Machine(Program):
    drops_root = False

    def __init__(self, directory, env):
        super().__init__(directory)
        self.env = env | {"SHIRUBE_DATA_DIR": str(self.directory / "data")}


class Web(Machine):
    def __init__(self, directory, env):
        super().__init__(directory, env)
        self.command = [*SHIRUBE, "web", "--port", str(self.port), "--processes", "2"]
        self.url = f"http://127.0.0.1:{self.port}"

    def answers(self):
        try:
            return super().answers() and httpx.get(f"{self.url}/healthz", trust_env=False, timeout=120).is_success
        except httpx.TransportError:
            return False


class Worker(Machine):
    command = [*SHIRUBE, "worker"]

    def clusters(self):
        """Each cluster's processes, the sentinel first."""
        supervisor, *others = self.family()
        found = []
        for child in others:
            with suppress(psutil.NoSuchProcess):  # The one that announces the start soon ends.
                found += [[child, *child.children()]] if child.parent() == supervisor else []
        return [sorted(cluster, key=lambda process: process.pid) for cluster in found if len(cluster) == 4]

    def answers(self):
        return len(self.clusters()) == CLUSTERS


class Rig:
    def __init__(self, directory, stack):
        def own(program):
            stack.callback(program.kill)
            return program

        self.directory = directory
        self.password = secrets.token_hex(12)
        self.redis = own(Redis(directory / "redis"))
        self.nginx = own(Nginx(directory / "nginx"))
        self.postgres = own(Postgres(directory / "postgres"))
        self.pgbouncer = own(PgBouncer(directory / "pgbouncer", self.postgres))
        self.model = stack.enter_context(Model())
        self.http = stack.enter_context(httpx.Client(trust_env=False, timeout=120))
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("SHIRUBE_")} | {
            "DATABASE_URL": self.postgres.url("app"),
            "REDIS_URL": self.redis.url,
            "OPENAI_BASE_URL": self.model.url,
            "OPENAI_API_KEY": "",
            "NO_PROXY": "127.0.0.1",
            "SHIRUBE_DATA_DIR": str(directory / "commands"),
            "SHIRUBE_SECRET_KEY": secrets.token_urlsafe(48),
            "SHIRUBE_DATA_KEY": secrets.token_urlsafe(48),
            "SHIRUBE_LEDGER_PATH": str(directory / "erasures.jsonl"),
            "SHIRUBE_PUBLIC_URL": self.nginx.url,
            "SHIRUBE_LEASE_SECONDS": "6",
            "SHIRUBE_BACKOFF_MS": "200",
            "SHIRUBE_MAINTAIN_MS": "500",
            "SHIRUBE_LARGE_SCOPE_PASSAGES": str(LARGE_SCOPE_PASSAGES),
            "SHIRUBE_MODEL_TIMEOUT_SECONDS": str(MODEL_TIMEOUT_SECONDS),
        }
        envs = [self.env, self.env | {"DATABASE_URL": self.postgres.url("app", self.pgbouncer.port)}]
        self.webs = [own(Web(directory / f"web-{at}", env)) for at, env in enumerate(envs)]
        self.workers = [own(Worker(directory / f"worker-{at}", env)) for at, env in enumerate(envs)]

    def start(self):
        for program in (self.postgres, self.redis, self.pgbouncer):
            program.start()
        self.run_command("setup", SHIRUBE_ADMIN_DATABASE_URL=self.postgres.url("admin"))
        for machine in [machine.launch() for machine in (*self.webs, *self.workers)]:
            machine.wait_until_up()
        self.nginx.forward_to(web.port for web in self.webs).start()
        self.wait_until_ready()

    def wait_until_ready(self):
        wait_until(lambda: all(self.http.get(f"{web.url}/readyz").is_success for web in self.webs), "/readyz")

    def run_command(self, *arguments, **env):
        result = subprocess.run(
            [*SHIRUBE, *arguments], env=self.env | env, cwd=self.directory, capture_output=True, text=True, timeout=600
        )
        assert result.returncode == 0, result.stderr
        return result.stdout

    def create_accounts(self, names):
        """An administrator and some tenants, whose keys it returns. It is one command, because each takes seconds."""
        script = CREATE_ACCOUNTS.format(names=list(names), administrator=ADMINISTRATOR, password=self.password)
        return json.loads(self.run_command("shell", "-v", "0", "-c", script))

    def delete_tenants(self, names):
        self.run_command("shell", "-v", "0", "-c", DELETE_TENANTS.format(names=list(names)))

    def call(self, key, method, path, *, web=0, headers=None, **options):
        headers = {"Authorization": f"Bearer {key}"} | (headers or {})
        return self.http.request(method, f"{self.webs[web].url}/api/v1{path}", headers=headers, **options)

    def connect(self):
        """As the administrator, who sees every tenant's rows."""
        return psycopg.connect(self.postgres.url("admin"), autocommit=True)

    def query(self, sql, params=None):
        with self.connect() as admin:
            cursor = admin.execute(sql, params)
            return cursor.fetchall() if cursor.description else None


@contextmanager
def open_rig():
    with ExitStack() as stack:
        directory = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="shirube-rig-")))
        directory.chmod(0o711)  # The servers may run as another user.
        rig = Rig(directory, stack)
        rig.start()
        yield rig
