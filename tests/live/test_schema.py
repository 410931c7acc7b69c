"""schemathesis against every operation in /api/schema: no 500, and no answer that the schema does not describe."""

import json
import re
from types import SimpleNamespace

import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode, checks

from memory.tenancy.actors import ALL_SCOPES
from tests.live.conftest import connect
from tests.memory.api.test_routes import EARLIER_STEPS, REQUESTS
from tests.support.awkward import list_variants, pick
from tests.support.effort import count_examples

CHECKS = [checks.status_code_conformance, checks.content_type_conformance, checks.response_schema_conformance]
seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=count_examples(3, thorough=50),
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)

GOOD_REQUESTS = {re.sub(r"<\w+:(\w+)>", r"{\1}", route): request for route, request in REQUESTS.items()}


class Scene:
    """A tenant with one of everything."""

    def __init__(self, server, name):
        self.tenant = SimpleNamespace(name=name)
        self.http = connect(server, server.create_tenant(name))
        self.session = requests.Session()
        self.session.trust_env = False
        self.headers = {"Authorization": self.http.headers["Authorization"]}
        self.plant()

    def post(self, path, /, **body):
        return self.http.post(path, json=body).raise_for_status().json()

    def plant(self):
        if self.http.get("/agents/helper").status_code == 404:
            self.post("/agents", name="helper", instructions="", graph=True, memory=True, sessions=True)
        turn = {"role": "user", "content": "I live in Zanzibar. I use Python, Rust and Go. Mail zan@example.org"}
        sent = self.post("/messages", user_id="ada", session_id="s1", messages=[turn], wait=True)
        graph = self.http.get("/graph", params={"user_id": "ada"}).json()
        nodes = [node["id"] for node in graph["nodes"] if node["type"] == "Technology"]
        for path in ("/checkpoints", "/checkpoints/writes"):
            self.post(path, **GOOD_REQUESTS[f"POST {path}"])
        self.ids = {
            "edge_id": graph["edges"][0]["id"],
            "node_id": nodes[0],
            "other_node_id": nodes[1],
            "memory_id": self.post("/memories", user_id="ada", content="Spends summers in Zanzibar")["id"],
            "document_id": self.post("/documents", user_id="ada", name="trips.md", content="# Zanzibar")["id"],
            "message_id": sent["message_ids"][0],
            "job_id": sent["job_id"],
            "session_id": "s1",
            "name": "helper",
            "run_id": self.post("/agents/helper/runs", user_id="ada", prompt="Where do I live?")["id"],
            # Never the key that the requests are made with.
            "key_id": self.post("/keys", name="spare", scopes=["read"])["id"],
        }
        self.open_request()

    def open_request(self, step=""):
        self.post("/users/identifiers", user_id="zan", identifiers=["zan@example.com"])
        self.ids["request_id"] = self.post("/privacy-requests", kind="erasure", user_id="zan")["id"]
        for earlier in EARLIER_STEPS.get(step, []):
            self.post(f"/privacy-requests/{self.ids['request_id']}/{earlier}")

    def make_good_case(self, operation):
        request = GOOD_REQUESTS.get(name_operation(operation), {})
        request = request(self, self.ids) if callable(request) else request
        parts = {"path_parameters": {part.name: self.ids[part.name] for part in operation.path_parameters}}
        if operation.method.upper() in ("GET", "DELETE"):
            return operation.Case(query=request, **parts)
        return operation.Case(query={"user_id": "ada"}, body=request, media_type="application/json", **parts)

    def send(self, case):
        response = case.call(session=self.session, headers=self.headers, timeout=120)
        assert response.status_code < 500, (case.as_curl_command(), response.text)
        case.validate_response(response, checks=CHECKS)
        assert response.status_code != 429
        return response


def name_operation(operation):
    return f"{operation.method.upper()} {operation.path.removeprefix('/api/v1')}"


def rank_operation(operation):
    """Reads come first, and last comes what spoils the scene for the others."""
    last = ["POST /users/hold", "PATCH /graph/settings", "PATCH /settings", "POST /graph/pause"]
    name = name_operation(operation)
    return last.index(name) if name in last else -2 if name.startswith("GET") else -1


def close_answers(document):
    """The schema leaves room for later fields. Here, a field that it does not name is a mistake."""
    for name, shape in document["components"]["schemas"].items():
        if "properties" in shape and not name.endswith("Request"):
            shape.setdefault("additionalProperties", False)
    return document


@pytest.fixture(scope="module")
def schema(server):
    document = connect(server, "none").get(f"{server.url}/api/schema", params={"format": "json"}).json()
    loaded = schemathesis.openapi.from_dict(close_answers(document))
    loaded.config.update(base_url=server.url)
    return loaded


def aim_at_real_objects(case, good):
    """Generated ids name nothing, so without this few requests would get past a 404."""
    case.path_parameters = good.path_parameters
    for made, real in ((case.query, good.query), (case.body, good.body)):
        if isinstance(made, dict) and isinstance(real, dict):
            made |= {
                name: real[name] for name in ("user_id", "user", "model", "thread_id") if name in real and name in made
            }


def try_operation(scene, operation):
    if "{request_id}" in operation.path:
        scene.open_request(operation.path.split("/")[-1])
    if scene.send(good := scene.make_good_case(operation)).status_code >= 300:
        scene.plant()  # An earlier operation has deleted what this one needs.
        response = scene.send(good := scene.make_good_case(operation))
        assert response.status_code < 300, response.text
    calls = 0

    @seeded
    @given(operation.as_strategy(GenerationMode.POSITIVE) | operation.as_strategy(GenerationMode.NEGATIVE))
    def try_generated(case):
        nonlocal calls
        calls += 1
        if calls % 4:
            aim_at_real_objects(case, good)
        scene.send(case)

    try_generated()

    if isinstance(good.body, dict):
        shape = operation.definition.raw.get("requestBody", {}).get("content", {}).get("application/json", {})
        name = shape.get("schema", {}).get("$ref", "").rpartition("/")[2]
        fields = operation.schema.raw_schema["components"]["schemas"].get(name, {}).get("properties", {})
        additions = (
            good.body | extra for field in fields.keys() - good.body.keys() for extra in list_variants({field: 0})
        )
        for body in pick([*list_variants(good.body), *sorted(additions, key=ascii)], count_examples(3, thorough=200)):
            scene.send(
                operation.Case(
                    path_parameters=good.path_parameters, query=good.query, body=body, media_type=good.media_type
                )
            )


def test_every_operation_answers_as_the_schema_says(server, schema, subtests):
    scene = Scene(server, "schema")
    operations = sorted((result.ok() for result in schema.get_all_operations()), key=rank_operation)
    assert len(operations) >= 80
    for operation in operations:
        # A key of its own, so that the rate is never reached.
        scene.headers = {
            "Authorization": f"Bearer {scene.post('/keys', name='fuzz', scopes=list(ALL_SCOPES))['api_key']}"
        }
        with subtests.test(name_operation(operation)):
            try_operation(scene, operation)


def test_streams_files_and_errors_are_as_the_schema_says(server, schema):
    scene = Scene(server, "schema-media")
    for path, method, change, status, media_type in [
        ("/chat/completions", "POST", {"stream": True}, 200, "text/event-stream"),
        ("/responses", "POST", {"stream": True}, 200, "text/event-stream"),
        ("/agents/{name}/runs", "POST", {"stream": True}, 200, "text/event-stream"),
        ("/graph/export", "GET", {"format": "graphml"}, 200, "application/graphml+xml"),
        ("/chat/completions", "POST", {"model": "nobody"}, 404, "application/json"),
        ("/messages", "POST", {"wait": True}, 200, "application/json"),
        ("/search", "POST", {"explain": True}, 200, "application/json"),
    ]:
        case = scene.make_good_case(schema[f"/api/v1{path}"][method])
        part = "query" if method == "GET" else "body"
        setattr(case, part, getattr(case, part) | change)
        response = scene.send(case)
        assert (response.status_code, response.headers["content-type"][0]) == (status, media_type), json.dumps(change)
