"""A server with two web processes must look like one to its clients."""

import json
import secrets
import select
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection

import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from memory.lib.limits import MAX_BODY_BYTES
from memory.recall import query_vector
from shirube_site.web.thread_pool import POOL
from tests.support.server import Server, wait_until

TOKEN, RATE_LIMIT = secrets.token_hex(16), 150
WORDS = ["my", "sister", "drinks", "green", "tea", "in", "the", "garden", "every", "morning"]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    env = {"SHIRUBE_METRICS_TOKEN": TOKEN, "SHIRUBE_RATE_LIMIT": f"{RATE_LIMIT}/hour"}
    with Server(tmp_path_factory.mktemp("processes"), args=["--processes", "2"], env=env, prepared=True) as running:
        yield running


@pytest.fixture
def key(server):
    return server.create_tenant(secrets.token_hex(4))


@pytest.fixture
def connect(server):
    with ExitStack() as stack:
        yield lambda: stack.enter_context(closing(HTTPConnection("127.0.0.1", server.port, timeout=120)))


def call(connection, path, key="", body=None, padding=0):
    headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"} if key else {}
    method, payload = ("GET", None) if body is None else ("POST", json.dumps(body) + " " * padding)
    connection.request(method, path, payload, headers)
    response = connection.getresponse()
    return response.status, response.read().decode()


def find_processes(server, connections):
    """The one that serves each connection, or None for one that was asked to close."""
    owners = {}
    for child in psutil.Process(server.process.pid).children():
        with suppress(psutil.Error):
            owners |= {link.raddr: child for link in child.net_connections("tcp")}
    return [connection.sock and owners.get(connection.sock.getsockname()) for connection in connections]


def use_until_even(server, connections):
    def is_even():
        assert {call(connection, "/healthz")[0] for connection in connections} == {200}
        owners = Counter(find_processes(server, connections))
        return None not in owners and list(owners.values()) == [len(connections) // 2] * 2

    wait_until(is_even, "each process to have half of the connections")


@pytest.fixture
def pair(server, connect):
    """A connection to each process."""
    connections = [connect(), connect()]
    use_until_even(server, connections)
    return connections


def count_requests(connection, route):
    """By the counter, and by the histogram."""
    families = text_string_to_metric_families(call(connection, "/metrics", TOKEN)[1])
    samples = [sample for family in families for sample in family.samples if sample.labels.get("route") == route]
    names = ("shirube_requests_total", "shirube_request_duration_seconds_count")
    return [sum(sample.value for sample in samples if sample.name == name) for name in names]


def test_connections_that_come_at_once_are_shared_evenly(server, pair, connect):
    connections = [connect() for _ in range(8)]
    for connection in connections:
        connection.connect()
    wait_until(lambda: all(find_processes(server, connections)), "them to be accepted")

    assert list(Counter(find_processes(server, connections)).values()) == [4, 4]


def test_one_dies_without_disturbing_the_other_or_the_metrics_and_then_gets_its_share_back(server, pair, connect, key):
    for connection in pair * 3:
        assert call(connection, "/api/v1/agents", key)[0] == 200
    assert [count_requests(connection, "/api/v1/agents") for connection in pair] == [[6, 6], [6, 6]]
    victim, survivor = find_processes(server, pair)

    victim.kill()
    assert call(pair[1], "/api/v1/agents", key)[0] == 200
    connections = [connect() for _ in range(6)]
    assert {call(connection, "/api/v1/agents", key)[0] for connection in connections} == {200}

    connections += [pair[1], connect()]
    use_until_even(server, connections)
    assert survivor in find_processes(server, connections)
    assert [count_requests(connection, "/api/v1/agents") for connection in connections] == [[13, 13]] * 8


def test_the_rate_limit_is_for_both_together(pair, key):
    statuses = Counter(call(connection, "/api/v1/agents", key)[0] for connection in pair * RATE_LIMIT)

    # The bucket refills by one in 24 seconds.
    assert RATE_LIMIT <= statuses[200] < RATE_LIMIT + 5
    assert statuses.keys() == {200, 429}


def test_the_backlog_quota_is_for_both_together(server, pair):
    key = server.create_tenant("backlog")
    server.arrange("tenant", "quota", "backlog", "--max-backlog", "9")
    assert call(pair[0], "/api/v1/graph/pause", key, {})[0] == 200
    body = {"user_id": "ada", "session_id": "s", "messages": [{"role": "user", "content": "Hello"}]}

    # The first process finds room for nine, and the second then takes it all.
    statuses = [call(connection, "/api/v1/messages", key, body)[0] for connection in [pair[0], *[pair[1]] * 8, pair[0]]]

    assert statuses == [202] * 9 + [429]


def test_an_access_that_one_counted_is_seen_at_once_by_the_other(pair, key):
    first, second = pair
    memory = json.loads(call(first, "/api/v1/memories", key, {"user_id": "ada", "content": "Likes tea"})[1])
    for count in (1, 2, 3):
        call(first, "/api/v1/search", key, {"user_id": "ada", "query": "tea"})
        assert json.loads(call(second, f"/api/v1/memories/{memory['id']}", key)[1])["access_count"] == count


def test_a_tenant_sends_one_large_file_at_a_time_to_both_together(pair, key):
    for connection in pair:
        headers = {"Authorization": f"Bearer {key}", "Content-Length": str(MAX_BODY_BYTES + 1)}
        connection.request("POST", "/api/v1/graph/import", headers=headers)

    answered, _, _ = select.select([connection.sock for connection in pair], [], [], 30)

    assert [connection.getresponse().status for connection in pair if connection.sock in answered] == [429]


def test_bursts_of_large_requests_leave_memory_flat_and_threads_bounded(server, pair, connect):
    webs, keys = find_processes(server, pair), [server.create_tenant(f"crowd-{at}") for at in range(2)]
    clients = [(connect(), key) for key in keys * (POOL.size // 2)]

    def ask(connection, key):
        query = " ".join(secrets.choice(WORDS) for _ in range(300))
        # Spaces make the body large without making the request slow.
        return call(connection, "/api/v1/search", key, {"user_id": "ada", "query": query}, padding=2**20)[0]

    def weigh_after_burst():
        with ThreadPoolExecutor(len(clients)) as crowd:
            assert set(crowd.map(ask, *zip(*clients, strict=True))) == {200}
        return sum(web.memory_full_info().uss for web in webs) / 1e6

    for key in keys:
        call(pair[0], "/api/v1/memories", key, {"user_id": "ada", "content": "Likes tea", "wait": True})
    at_rest = sum(web.memory_full_info().uss for web in webs) / 1e6
    weights = [weigh_after_burst() for _ in range(4)]

    assert max(weights) - at_rest < 200
    assert min(weights[2:]) - max(weights[:2]) < 20
    # Each of the pool's threads has a connection to the database. A process has a few threads beside those.
    assert POOL.size / 2 < sum(web.num_threads() for web in webs) < POOL.size + 12 + 2 * query_vector.THREADS
