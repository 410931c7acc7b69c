"""A real server, two of whose tenants have a model that hangs."""

import json
import signal
import subprocess
import sys
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection

import httpx
import psycopg
import pytest

from shirube_site.runtime.environment import EMBEDDED_ADMIN_ROLE, EMBEDDED_DATABASE, EMBEDDED_PORT
from tests.live.conftest import connect
from tests.support.model_server import ModelServer, Reply
from tests.support.server import Server, free_port, wait_until

WAITING = 200


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with ModelServer() as model:
        model.default = Reply(hang=True)
        env = {"OPENAI_BASE_URL": model.url, "SHIRUBE_LOG_LEVEL": "INFO"}
        with Server(tmp_path_factory.mktemp("waiting"), env=env, prepared=True) as running:
            yield running


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack


def create_stuck_tenant(server, name):
    key = server.create_tenant(name)
    with connect(server, key) as api:
        api.patch("/graph/settings", json={"llm_extraction": True}).raise_for_status()
    return key


def ask_database(server, sql):
    host = str(server.data_dir / "postgres" / "data")
    with psycopg.connect(host=host, port=EMBEDDED_PORT, user=EMBEDDED_ADMIN_ROLE, dbname=EMBEDDED_DATABASE) as database:
        return database.execute(sql).fetchone()[0]


def count_messages(server):
    return ask_database(server, "SELECT count(*) FROM memory_message")


def say(text):
    return {"user_id": "ada", "messages": [{"role": "user", "content": text}], "wait": True}


def begin(cleanup, port, key, path, body):
    connection = cleanup.enter_context(closing(HTTPConnection("127.0.0.1", port, timeout=60)))
    connection.request("POST", f"/api/v1{path}", json.dumps(body), {"Authorization": f"Bearer {key}"})
    return connection


def begin_write(server, cleanup, port, key, text):
    """Returns once it is stored."""
    before = count_messages(server)
    connection = begin(cleanup, port, key, "/messages", say(text))
    wait_until(lambda: count_messages(server) > before, "the write to be stored", 20)
    return connection


def count_held(server):
    threads = sum(process.num_threads() for process in server.descendants() if process.name() != "postgres")
    return threads, ask_database(server, "SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'client backend'")


def test_a_client_that_leaves_is_logged_as_having_left(server, cleanup):
    begin_write(server, cleanup, server.port, create_stuck_tenant(server, "leaving"), "Goodbye.").close()
    wait_until(lambda: "POST /api/v1/messages 499" in server.output, lambda: f"its line:\n{server.output}", 20)


def test_a_plain_uvicorn_answers_a_waiting_write_when_it_is_told_to_stop(server, cleanup):
    key, port = create_stuck_tenant(server, "plain"), free_port()
    command = [sys.executable, "-m", "uvicorn", "shirube_site.asgi:application", "--port", str(port)]
    uvicorn = cleanup.enter_context(subprocess.Popen(command, env=server.env, cwd=server.directory))
    cleanup.callback(uvicorn.kill)

    def is_up():
        assert uvicorn.poll() is None
        with suppress(httpx.TransportError):
            return httpx.get(f"http://127.0.0.1:{port}/healthz", trust_env=False).is_success

    wait_until(is_up, "uvicorn")
    begin_write(server, cleanup, port, key, "I use Rust.")
    flush = begin(cleanup, port, key, "/graph/flush", {"timeout": 3600})
    write = begin_write(server, cleanup, port, key, "I use Go.")
    uvicorn.terminate()
    assert (write.getresponse().status, flush.getresponse().status) == (202, 202)
    uvicorn.wait(60)


def test_many_hold_no_thread_or_connection_and_get_202_at_shutdown_with_nothing_lost(server, cleanup):
    keys = [create_stuck_tenant(server, name) for name in ("first", "second")]
    other = cleanup.enter_context(connect(server, server.create_tenant("other")))
    assert other.post("/messages", json=say("I use Rust.")).json()["status"] == "done"
    threads, connections = count_held(server)

    # A few at a time: threads are started on demand, and each keeps its connection.
    writes, flushes = [], []
    before = count_messages(server)
    for at in range(WAITING * 9 // 10):
        writes.append(begin(cleanup, server.port, keys[at % 2], "/messages", say(f"Note {at}.")))
        if len(writes) % 9 == 0:
            wait_until(lambda: count_messages(server) == before + len(writes), "the writes to be stored", 20)
            flushes.append(begin(cleanup, server.port, keys[at % 2], "/graph/flush", {"timeout": 3600}))
    assert other.post("/messages", json=say("I use Java.")).json()["status"] == "done"
    more_threads, more_connections = count_held(server)
    assert max(more_threads - threads, more_connections - connections) < WAITING / 8

    server.process.send_signal(signal.SIGTERM)
    responses = [connection.getresponse() for connection in writes + flushes]
    assert [response.status for response in responses] == [202] * WAITING
    answers = [json.load(response) for response in responses]
    assert all(flush["remaining"]["extract"] for flush in answers[len(writes) :])
    assert server.process.wait(60) == 0
    assert "Traceback" not in server.output

    server.start()
    apis = [cleanup.enter_context(connect(server, key)) for key in keys]
    for at, answer in enumerate(answers[: len(writes)]):
        stored = apis[at % 2].get(f"/sessions/{answer['session_id']}/messages", params={"user_id": "ada"}).json()
        assert [message["content"] for message in stored["results"]] == [f"Note {at}."]
