"""Each documented limit, over raw HTTP, while the web process has little memory to spare."""

import http.client
import json
import socket
from contextlib import closing, suppress

import psutil
import pytest

from memory.lib.limits import MAX_BODY_BYTES

pytestmark = pytest.mark.skipif(not hasattr(psutil, "RLIMIT_AS"), reason="Needs prlimit.")

MIB = 2**20
SPARE_BYTES = 256 * MIB
# More than the process could hold.
ENDLESS_BYTES = SPARE_BYTES + 64 * MIB

MESSAGES, CHAT, CHECKPOINTS = "/api/v1/messages", "/api/v1/chat/completions", "/api/v1/checkpoints"
MEM0, MCP = "/compat/mem0/v3/memories/add/", "/mcp"
DOORS = [MESSAGES, CHAT, CHECKPOINTS, MEM0, MCP]

TURN = {"role": "user", "content": "Hello"}
HOLE = "@hole"
GOOD = {
    MESSAGES: {"user_id": "ada", "messages": [TURN]},
    CHAT: {"model": "helper", "user": "ada", "messages": [TURN]},
    CHECKPOINTS: {
        "user_id": "ada",
        "thread_id": "t",
        "checkpoint": {"v": 4, "id": "c", "ts": "2025-01-01", "channel_values": {}},
    },
    MEM0: {"user_id": "ada", "messages": [TURN]},
    MCP: {"jsonrpc": "2.0", "id": 1, "method": "tools/list"},
}


class Door:
    def __init__(self, server, key):
        self.port = server.port
        self.headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
        self.headers |= {"Accept": "application/json, text/event-stream", "Shirube-User": "ada"}

    def connect(self):
        return closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=120))

    def post(self, path, body, *, chunked=False, headers=None):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        with self.connect() as connection:
            connection.request("POST", path, iter([body]) if chunked else body, self.headers | (headers or {}))
            response = connection.getresponse()
            return response.status, response.read().decode(), response.headers

    def pour(self, path, start, piece):
        """Send a request that never ends, heedless of any answer, and then read the answer."""
        lines = "".join(f"{name}: {value}\r\n" for name, value in self.headers.items())
        with socket.create_connection(("127.0.0.1", self.port), timeout=120) as connection:
            connection.sendall(f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n{lines}{start}".encode())
            with suppress(ConnectionError):
                for _ in range(ENDLESS_BYTES // len(piece) if piece else 0):
                    connection.sendall(piece)
            response = http.client.HTTPResponse(connection)
            response.begin()
            return response.status, json.loads(response.read())["error"]["message"]


def find_web_process(server, door):
    with door.connect() as connection:
        connection.request("GET", "/healthz")
        connection.getresponse().read()
        ours = connection.sock.getsockname()
        (web,) = (child for child in server.descendants() if is_serving(child, ours))
        return web


def is_serving(process, address):
    with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
        return any(link.raddr == address for link in process.net_connections("tcp"))
    return False


@pytest.fixture(scope="module")
def warm_door(server):
    door = Door(server, server.create_tenant("limits"))
    assert door.post("/api/v1/agents", {"name": "helper", "instructions": ""})[0] == 201
    assert all(door.post(path, body)[0] < 300 for path, body in GOOD.items())
    return door


@pytest.fixture(scope="module")
def web(server, warm_door):
    return find_web_process(server, warm_door)


@pytest.fixture
def door(web, warm_door):
    """After each test, the same process must still store a message."""
    usual = web.rlimit(psutil.RLIMIT_AS)
    web.rlimit(psutil.RLIMIT_AS, (web.memory_info().vms + SPARE_BYTES, usual[1]))
    try:
        yield warm_door
        assert warm_door.post(MESSAGES, GOOD[MESSAGES])[0] == 202
        assert web.is_running()
    finally:
        web.rlimit(psutil.RLIMIT_AS, usual)


def fill(body, start, piece, end, most=MAX_BODY_BYTES):
    """The body as large as is allowed, with `piece` repeated in place of HOLE."""
    text = json.dumps(body)
    repeats = min(most, (MAX_BODY_BYTES - len(text) - len(start + end)) // len(piece))
    return text.replace(json.dumps(HOLE), start + piece * repeats + end).encode()


def nest(levels):
    return {"a": nest(levels - 1)} if levels else 1


def call_tool(**arguments):
    return GOOD[MCP] | {"method": "tools/call", "params": {"name": "save_memory", "arguments": arguments}}


@pytest.mark.parametrize("path", DOORS)
def test_a_body_may_have_4_mib_and_no_more(door, path):
    full = json.dumps(GOOD[path]).encode().ljust(MAX_BODY_BYTES)
    refusal = (413, "The request body is over the limit of 4 MiB.")

    assert door.post(path, full, chunked=True)[0] < 300
    assert door.post(path, full + b" ", chunked=True)[0] == door.post(path, full + b" ")[0] == 413
    assert door.pour(path, f"Content-Length: {2**60}\r\n\r\n", b"") == refusal
    assert door.pour(path, "Transfer-Encoding: chunked\r\n\r\n", b"10000\r\n" + b" " * 0x10000 + b"\r\n") == refusal


@pytest.mark.parametrize(
    ("start", "piece"),
    [
        ("X-Long: ", b"a" * 4096),
        ("", b"X-Many: a\r\n" * 400),
        ("Transfer-Encoding: chunked\r\n\r\n0\r\n", b"X-Trailer: a\r\n" * 400),
    ],
    ids=["one header", "many headers", "trailers"],
)
def test_endless_headers_are_refused(door, start, piece):
    assert door.pour(MESSAGES, start, piece) == (431, "The URL and headers are over the limit of 128 KiB.")


@pytest.mark.parametrize("path", DOORS)
def test_json_that_is_costly_to_read_is_refused(door, path):
    field = {CHECKPOINTS: "metadata", MCP: "params"}.get(path, "messages")
    for shape, refusal in [
        (("", "[", ""), 413),
        (("", "[", "", 400_000), 400),
        (("[", "{},", "{}]"), 413),
        (("[", "{},", "{}]", 249_000), 400),
        (("[", '"",', '""]'), 413),
        (("", "9", ""), 400),
    ]:
        status, answer, _ = door.post(path, fill(GOOD[path] | {field: HOLE}, *shape), chunked=True)
        assert status == refusal, (shape, answer[:300])
        assert len(answer) < 10_000


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/api/v1/search", {"user_id": "ada", "query": "a", "kinds": HOLE}),
        ("/api/v1/users/identifiers", {"user_id": "ada", "identifiers": HOLE}),
        ("/api/v1/graph/import?user_id=ada", {"nodes": HOLE, "edges": []}),
        (CHAT, GOOD[CHAT] | {"tools": HOLE}),
    ],
)
def test_a_long_list_of_mistakes_is_refused_whole(door, path, body):
    status, answer, _ = door.post(path, fill(body, "[", "[],", "[]]", 249_000))

    assert status == 400
    assert len(answer) < 10_000


def test_brackets_and_commas_in_text_are_not_values(door):
    body = GOOD[CHAT] | {"stop": ['\\"', "{[," * 200_000]}

    assert door.post(CHAT, body)[0] == 200


def test_each_limit_on_a_field_is_named(door, subtests):
    long_text, many = [TURN | {"content": "a" * 64_001}], [TURN] * 501
    large, deep = {"a": "a" * 16 * 1024}, nest(9)
    for path, change, limit in [
        *((path, {"messages": long_text}, "64000") for path in (MESSAGES, CHAT, MEM0)),
        *((path, {"messages": many}, "500") for path in (MESSAGES, CHAT, MEM0)),
        *((path, {"user_id": "a" * 256}, "255") for path in (MESSAGES, CHECKPOINTS, MEM0)),
        *((path, {"metadata": large}, "16 KiB") for path in (CHECKPOINTS, MEM0)),
        *((path, {"metadata": deep}, "8 levels") for path in (CHECKPOINTS, MEM0)),
        (MESSAGES, {"messages": [TURN | {"metadata": large}]}, "16 KiB"),
        (MESSAGES, {"messages": [TURN | {"metadata": deep}]}, "8 levels"),
        (CHAT, {"user": "a" * 256}, "255"),
    ]:
        with subtests.test(f"{path}: {limit}"):
            status, answer, _ = door.post(path, GOOD[path] | change, chunked=True)
            assert status == 400
            assert limit in answer.replace('"request_id"', "\n").splitlines()[0]

    result = json.loads(door.post(MCP, call_tool(content="a" * 64_001))[1])["result"]
    assert result["isError"]
    assert "64000" in result["content"][0]["text"]
    status, answer, _ = door.post(MCP, call_tool(content="a"), headers={"Shirube-User": "a" * 256})
    assert status == 400
    assert "255" in json.loads(answer)["error"]["message"]


def test_a_key_that_is_over_its_rate_is_refused_at_every_door(server, door):
    spender = Door(server, server.create_tenant("limits-rate"))
    spender.post("/api/v1/pii/scrub", {})
    # Cheaper than 6,000 requests. The web process still holds the few tokens that it has drawn.
    drain = "b = RateBucket.objects.latest('counted_at'); b.tokens = -1e6; b.save()"
    server.arrange("shell", "-c", f"from memory.models import RateBucket; {drain}")
    assert any(spender.post("/api/v1/pii/scrub", {})[0] == 429 for _ in range(100))

    for path in DOORS:
        status, answer, headers = spender.post(path, GOOD[path], chunked=True)
        assert status == 429
        assert "limit of 6000" in answer
        assert int(headers["Retry-After"]) > 0
