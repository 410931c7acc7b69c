import httpx

from tests.live.conftest import connect
from tests.support.api import triples
from tests.support.server import wait_until

BLOCK = """\
Knowledge graph:
- (Project) Shirube
    USES → (Technology) TypeScript
- (Person) Ada
    WORKS_ON → (Project) Shirube
"""


def test_a_run_feeds_the_graph_and_all_of_it_survives_a_restart(server):
    api = connect(server, server.create_tenant("story"))
    api.post("/agents", json={"name": "helper", "instructions": "Help.", "graph": True}).raise_for_status()
    prompt = "I'm Ada. I am working on Project Shirube using TypeScript. I prefer sci-fi."
    assert api.post("/agents/helper/runs", json={"user_id": "u1", "prompt": prompt}).json()["model"] == "recall-only"
    assert api.post("/graph/flush").status_code == 200

    def read():
        context = api.post("/context", json={"user_id": "u1", "query": "Shirube TypeScript"}).json()["context"]
        return context, api.get("/graph", params={"user_id": "u1"}).json()

    context, graph = read()
    assert BLOCK in context
    assert "@user PREFERS sci-fi" in triples(graph)
    assert [node["name"] for node in graph["nodes"] if node["is_user"]] == ["Ada"]

    assert server.stop() == 0
    server.start()
    assert read() == (context, graph)


def test_workers_wake_by_themselves_and_wait_answers_when_they_are_done(server):
    api = connect(server, server.create_tenant("waking"))

    def send(text, **fields):
        return api.post("/messages", json={"user_id": "u", "messages": [{"role": "user", "content": text}], **fields})

    def facts():
        return triples(api.get("/graph", params={"user_id": "u"}).json())

    assert send("I use Rust.").status_code == 202
    wait_until(facts, "the fact", seconds=25)  # Sooner than any schedule fires.
    waited = send("I use Kafka.", wait=True)
    assert (waited.status_code, waited.json()["status"]) == (200, "done")
    assert facts() == {"@user USES Rust", "@user USES Kafka"}
    api.post("/graph/pause")
    assert send("I use Java.", wait=True).status_code == 202


def test_a_chunked_body_is_read_and_limited(server):
    api = connect(server, server.create_tenant("chunks"))
    assert api.post("/memories", content=iter([b'{"user_id": "u", ', b'"content": "Likes tea"}'])).status_code == 201
    for content in (iter([b" " * 2**20] * 5), b" " * (5 * 2**20)):
        response = api.post("/memories", content=content)
        assert (response.status_code, response.json()["error"]["code"]) == (413, "too_large")


def test_health_and_readiness_need_no_key(server):
    with httpx.Client(base_url=server.url, trust_env=False) as client:
        assert client.get("/healthz").status_code == 200
        ready = client.get("/readyz").json()
    assert ready["checks"] == dict.fromkeys(["database", "model", "embed", "extract", "relate", "maintain"], True)


def test_commands_work_beside_the_server(server):
    server.create_tenant("commands")
    key = server.run_command("key", "create", "commands", "--scopes", "read", "--name", "reader").stdout.strip()
    assert connect(server, key).get("/agents").status_code == 200
    [line] = [line for line in server.arrange("key", "list", "commands").splitlines() if "reader" in line]
    server.arrange("key", "revoke", "commands", line.split()[0])
    assert connect(server, key).get("/agents").status_code == 401
    again = server.run_command("tenant", "create", "commands", check=False)
    assert (again.returncode, again.stderr.count("\n")) == (1, 1)
    assert again.stderr.startswith("shirube: There is already a tenant called “commands”.")
