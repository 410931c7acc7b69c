"""A real `shirube serve`, and a real file system that is filled to the last byte."""

import subprocess
import sys
import time
from contextlib import ExitStack
from urllib.parse import quote

import httpx
import psycopg
import pytest

from benchmarks.speed.small_disk import CannotMount, mount_small_disk
from tests.live.conftest import connect
from tests.shirube_site.runtime.test_roles import HOLD
from tests.support.needs import skip_outside_ci
from tests.support.server import Server, wait_until
from tests.support.template import copy_prepared_database

METRICS = {"SHIRUBE_METRICS_TOKEN": "token", "SHIRUBE_LOG_LEVEL": "INFO"}


@pytest.fixture
def disk(tmp_path_factory):
    with ExitStack() as stack:
        try:
            mounted = stack.enter_context(mount_small_disk(tmp_path_factory.mktemp("disk"), 300))
        except CannotMount as error:
            skip_outside_ci(str(error))
        yield mounted


class Writer:
    """It remembers what was acknowledged."""

    def __init__(self, client):
        self.client, self.stored = client, []

    def write(self):
        turns = [{"role": "user", "content": f"I use Rust, says note {len(self.stored)}."}]
        response = self.client.post("/messages", json={"user_id": "ada", "messages": turns})
        if response.is_success:
            self.stored.append(response.json())
        return response

    def check_nothing_is_lost(self):
        assert self.client.post("/graph/flush", json={"timeout": 60}).status_code == 200
        found = self.client.post("/users/export", json={"user_id": "ada"}).json()["provided"]["messages"]
        assert {row["id"] for row in found} >= {sent["message_ids"][0] for sent in self.stored}
        assert {self.client.get(f"/jobs/{sent['job_id']}").json()["status"] for sent in self.stored} == {"done"}


def ask(server, path):
    return httpx.get(f"{server.url}{path}", headers={"Authorization": "Bearer token"}, trust_env=False, timeout=60)


def check_it_says_full(server, writer):
    wait_until(lambda: ask(server, "/readyz").json()["full_disks"], "the disk to be named")
    ready, refused = ask(server, "/readyz"), writer.write()
    assert (ready.status_code, "disk is full" in ready.text) == (503, True)
    assert (refused.status_code, refused.json()["error"]["code"]) == (503, "disk_full")
    assert 'shirube_disk_full{disk="database"} 1.0' in ask(server, "/metrics").text


def check_it_recovers(server, writer):
    wait_until(lambda: ask(server, "/readyz").is_success and writer.write().is_success, lambda: server.output[-3000:])
    writer.check_nothing_is_lost()


def count_found(client):
    return len(client.post("/search", json={"user_id": "ada", "query": "Rust"}).json()["results"])


def test_the_embedded_database_outlasts_a_full_disk_which_also_holds_the_log(disk):
    with Server(disk.path, env=METRICS, prepared=True) as server, connect(server, server.create_tenant("a")) as client:
        writer = Writer(client)
        writer.write().raise_for_status()
        client.post("/memories", json={"user_id": "bo", "content": "Likes tea"}).raise_for_status()
        ballast = server.data_dir / "postgres" / "ballast"
        assert ballast.exists()

        disk.fill()
        wait_until(lambda: not ballast.exists(), "the ballast to be given up")
        check_it_says_full(server, writer)
        assert count_found(client) == 1
        assert client.post("/users/forget", json={"user_id": "bo"}).status_code == 200

        # With that room gone too, PostgreSQL stops as soon as its log needs a new segment.
        disk.fill()
        address = {"host": str(server.data_dir / "postgres" / "data"), "user": "shirube_admin", "dbname": "shirube"}
        with pytest.raises(psycopg.OperationalError), psycopg.connect(**address, autocommit=True) as admin:
            admin.execute("SELECT pg_logical_emit_message(true, '', repeat('x', 1000000)) FROM generate_series(1, 200)")
        check_it_says_full(server, writer)
        for _ in range(40):  # More lines than the log's last page has room for.
            assert ask(server, "/healthz").is_success
        time.sleep(2)  # For the supervisor to try to start it again, and to report that.
        assert server.process.poll() is None

        disk.make_room()
        check_it_recovers(server, writer)
        wait_until(ballast.exists, "the ballast to be back")


def test_an_external_database_is_known_to_be_full_without_a_sight_of_its_disk(disk, tmp_path):
    copy_prepared_database(disk.path / "home")
    options = {
        "env": {"SHIRUBE_DATA_DIR": str(disk.path / "home")},
        "stdin": subprocess.PIPE,
        "stdout": subprocess.PIPE,
    }
    url = f"postgres://shirube_app@{quote(str(disk.path / 'home/postgres/data'), safe='')}/shirube"
    with subprocess.Popen([sys.executable, "-c", HOLD], **options) as holder:
        holder.stdout.readline()
        server = Server(tmp_path, env=METRICS | {"DATABASE_URL": url})
        with server, connect(server, server.create_tenant("a")) as client:
            writer = Writer(client)
            writer.write().raise_for_status()

            disk.fill()
            check_it_says_full(server, writer)
            assert count_found(client) == 1
            assert "disk is full" in server.run_command("doctor", check=False).stdout

            disk.make_room()
            check_it_recovers(server, writer)
        holder.communicate(b"\n")
