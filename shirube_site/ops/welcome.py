"""What `serve` says once it is ready, and the accounts that its first start creates."""

import json
import secrets
import shlex
import shutil
import signal
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
from django.contrib.auth.models import User
from django.db import connection, transaction

from memory.accounts.keys import create_key
from memory.accounts.members import add_member
from memory.accounts.tenants import create_tenant, find_alike_tenant
from memory.jobs.status import count_unflushed, plan_flush
from memory.jobs.waits import sleep_through
from memory.models import Tenant
from memory.tenancy.actors import system_actor
from shirube_site.ops.demo import DEMO_TENANT, load_demo_once
from shirube_site.runtime.environment import data_dir
from shirube_site.runtime.errors import first_line
from shirube_site.runtime.provisioning import PREPARE_LOCK
from shirube_site.runtime.supervisor import STOP_SIGNALS
from shirube_site.web.server import WILDCARD_HINT, Listener

ADMINISTRATOR = "admin"
FIRST_TENANT = "default"
PATIENCE_SECONDS = 60
TWO_KEYS = (
    f'The API key is for your own tenant, "{FIRST_TENANT}". The demo key is for the tenant "{DEMO_TENANT}".\n'
    "The console opens the demo until your own tenant holds data."
)


@dataclass(frozen=True)
class Credentials:
    password: str
    api_key: str


def welcome(listener: Listener, *, demo: bool) -> None:
    """Credentials are made last and printed at once, so that no failed start can use up their only showing."""
    wait_until_ready(listener.url)
    signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    demo_key = None
    try:
        if demo and (demo_key := load_demo_once()):
            _wait_for_demo_graph()
    finally:  # The server is up even if the demo failed, and its owner needs a way in.
        print(_write_banner(listener, create_first_accounts(), demo_key, demo=demo), flush=True)


def _wait_for_demo_graph() -> None:
    """So that the printed curl has an answer. A request to stop ends the wait."""
    actor = system_actor(Tenant.objects.get(name=DEMO_TENANT))
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline and not signal.sigpending():
        flush = plan_flush(actor=actor, timeout=0.5)
        sleep_through(flush)
        left, _ = count_unflushed(flush)
        if not left:
            return


def wait_until_ready(url: str) -> None:
    complain_at = time.monotonic() + PATIENCE_SECONDS
    answer = "no answer"
    with httpx.Client(trust_env=False) as client:
        while True:
            with suppress(httpx.TransportError):
                response = client.get(f"{url}/readyz")
                if response.status_code == httpx.codes.OK:
                    return
                answer = f"{response.status_code} {first_line(response.text)[:300]}"
            if time.monotonic() > complain_at:
                print(f"shirube: Still waiting for {url}/readyz ({answer}).", file=sys.stderr, flush=True)
                complain_at += PATIENCE_SECONDS
            time.sleep(0.1)


@transaction.atomic
def create_first_accounts() -> Credentials | None:
    """An administrator, a tenant that they own and a key for it, unless the installation has been set up before."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [PREPARE_LOCK])
    if User.objects.filter(is_superuser=True).exists() or User.objects.filter(username=ADMINISTRATOR).exists():
        return None
    password = secrets.token_urlsafe(18)
    user = User.objects.create_superuser(ADMINISTRATOR, password=password)
    actor = system_actor(find_alike_tenant(FIRST_TENANT) or create_tenant(name=FIRST_TENANT))
    add_member(actor=actor, user=user, role="owner")
    _, api_key = create_key(actor=actor, name="first key")
    return Credentials(password, api_key)


def _write_banner(listener: Listener, credentials: Credentials | None, demo_key: str | None, *, demo: bool) -> str:
    rows = {"Console": f"{listener.url}/admin/", "API docs": f"{listener.url}/api/docs", "Data": str(data_dir())}
    if credentials:
        rows |= {"Username": ADMINISTRATOR, "Password": credentials.password, "API key": credentials.api_key}
    else:
        rows |= {
            "New key": f"{_program()} key create TENANT",
            "New password": f"{_program()} changepassword {ADMINISTRATOR}",
        }
    if demo_key:
        rows["Demo key"] = demo_key
    elif demo and not find_alike_tenant(DEMO_TENANT):
        rows["New demo"] = f"{_program()} tenant demo"
    parts = ["Shirube is ready.", "\n".join(f"  {label + ':':<14}{value}" for label, value in rows.items())]
    if credentials and demo_key:
        parts.append(TWO_KEYS)
    if credentials or demo_key:
        parts.append("Save these credentials now: they are not shown again. Try:")
    if demo_key:
        question = {"user_id": "ada", "query": "What is Ada working on?"}
        parts.append(_write_curl(f"{listener.url}/api/v1/context", demo_key, question))
    elif credentials:
        memory = {"user_id": "ada", "content": "I prefer sci-fi."}
        parts.append(_write_curl(f"{listener.url}/api/v1/memories", credentials.api_key, memory))
    if listener.is_wildcard:
        parts.append(WILDCARD_HINT)
    return "\n" + "\n\n".join([*parts, "Press Ctrl-C to stop."])


def _write_curl(url: str, api_key: str, body: dict[str, str]) -> str:
    headers = ["-H", f"Authorization: Bearer {api_key}", "-H", "Content-Type: application/json"]
    return "  " + shlex.join(["curl", url, *headers, "-d", json.dumps(body)])


def _program() -> str:
    """After `make run`, `shirube` is in a virtual environment that is not on the PATH."""
    script = Path(sys.executable).with_name("shirube")
    return "shirube" if shutil.which("shirube") or not script.exists() else shlex.quote(str(script))
