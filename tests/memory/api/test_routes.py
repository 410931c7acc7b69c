"""Every route is tried with no key, with too narrow a key, and with another tenant's ids."""

import uuid

import pytest

from memory.tenancy.actors import ALL_SCOPES
from tests.support.api import Api
from tests.support.database import snapshot
from tests.support.markers import build_checkpoint, build_writes
from tests.support.routes import OPEN_TO_ALL, PREFIX, api_routes, walk

ROUTES = [route for route in api_routes() if str(route).rstrip("/") != OPEN_TO_ALL]
MARKER = "Zanzibar"
THREAD = {"user_id": "ada", "thread_id": "t"}

# A valid request for each route that needs one. It names the first tenant's subject.
REQUESTS = {
    "POST /search": {"user_id": "ada", "query": MARKER},
    "POST /context": {"user_id": "ada", "query": MARKER},
    "POST /messages": {"user_id": "ada", "messages": [{"role": "user", "content": "Hello"}]},
    "POST /memories": {"user_id": "ada", "content": "Likes tea"},
    "POST /documents": {"user_id": "ada", "name": "notes.md", "content": "Likes tea"},
    "GET /documents": {"user_id": "ada"},
    "POST /keys": {"name": "new", "scopes": ["read"]},
    "POST /agents": {"name": "another", "instructions": ""},
    "PATCH /agents/<str:name>": {"graph": False},
    "POST /agents/<str:name>/runs": {"user_id": "ada", "prompt": "Hello"},
    "POST /chat/completions": {"model": "helper", "user": "ada", "messages": [{"role": "user", "content": "Hello"}]},
    "POST /responses": {"model": "helper", "user": "ada", "input": "Hello"},
    "POST /checkpoints": THREAD | build_checkpoint("Hello", "Hello"),
    "POST /checkpoints/writes": THREAD | build_writes("Hello"),
    "GET /checkpoints": THREAD,
    "DELETE /checkpoints": THREAD,
    "DELETE /memories": {"user_id": "ada"},
    "PATCH /settings": {"episodic_days": 30},
    "POST /pii/scrub": {"text": "Hello"},
    "POST /users/identifiers": {"user_id": "ada", "identifiers": ["ada@example.org"]},
    "POST /users/lookup": {"identifier": "zan@example.org"},
    "POST /users/merge": {"user_id": "ada", "into": "bruno"},
    **{f"POST /users/{action}": {"user_id": "ada"} for action in ("hold", "preview", "export", "forget")},
    "POST /privacy-requests": {"kind": "access", "identifier": "zan@example.org"},
    **{f"POST /privacy-requests/<uuid:request_id>/{step}": {"reason": "Because"} for step in ("deny", "extend")},
    "GET /memories": {"user_id": "ada"},
    "PATCH /memories/<uuid:memory_id>": {"content": "Likes coffee"},
    **{str(route): {"user_id": "ada"} for route in ROUTES if route.pattern.startswith("/sessions")},
    "POST /graph/query": {"user_id": "ada", "to": MARKER},
    "POST /graph/facts": {
        "user_id": "ada",
        "from": {"type": "Person", "name": "@user"},
        "type": "USES",
        "to": {"type": "Technology", "name": "Go"},
    },
    "PATCH /graph/edges/<uuid:edge_id>": {"pinned": True},
    "PATCH /graph/nodes/<uuid:node_id>": {"name": "Snake"},
    "POST /graph/nodes/<uuid:node_id>/merge": lambda api, ids: {"into": str(ids["other_node_id"])},
    "GET /graph/export": {"user_id": "ada"},
    "POST /graph/import": {"nodes": [], "edges": []},
    "GET /graph": {"user_id": "ada"},
    "POST /graph/flush": {"timeout": 0},
    "POST /graph/reextract": {"user_id": "ada"},
    "POST /graph/reset": lambda api, ids: {"confirm": api.tenant.name},
}


# The steps that a privacy request must have been through before each of these.
EARLIER_STEPS = {
    "approve": ["verify"],
    "export": ["verify"],
    "run": ["verify", "approve"],
    "receipt": ["verify", "approve", "run"],
}


def plant(api, last_word=""):
    """One of everything, and its id for each parameter that a route can have."""
    sent = api.say(f"I live in {MARKER}. I use Python and Rust.", session_id="s1")
    memory = api.remember(f"Spends summers in {MARKER}")
    api.post("/agents", name="helper", instructions=f"Speak of {MARKER}", graph=True)
    api.post("/users/identifiers", user_id=MARKER, identifiers=["zan@example.org"])
    request_id = api.post("/privacy-requests", kind="erasure", user_id=MARKER)["id"]
    for step in EARLIER_STEPS.get(last_word, []):
        api.post(f"/privacy-requests/{request_id}/{step}")
    api.post("/checkpoints", **THREAD, **build_checkpoint(MARKER, MARKER))
    api.post("/checkpoints/writes", **THREAD, **build_writes(MARKER))
    run = api.post("/agents/helper/runs", user_id="ada", prompt=f"Is it warm in {MARKER}?")
    graph = api.graph()
    nodes = {node["name"]: node["id"] for node in graph["nodes"]}
    return {
        "edge_id": graph["edges"][0]["id"],
        "node_id": nodes["Python"],
        "other_node_id": nodes["Rust"],
        "memory_id": memory["id"],
        "document_id": api.post("/documents", user_id="ada", name=MARKER, content=f"# {MARKER}")["id"],
        "message_id": sent["message_ids"][0],
        "session_id": "s1",
        "request_id": request_id,
        "job_id": sent["job_id"],
        "key_id": api.post("/keys", name=MARKER, scopes=["read"])["id"],
        "run_id": run["id"],
        "name": "helper",
    }


def call(api, route, ids):
    request = REQUESTS.get(str(route).rstrip("/"), {})
    request = request(api, ids) if callable(request) else request
    if route.method in ("GET", "DELETE"):
        return api.request(route.method, route.path(ids), query=request)
    return api.request(route.method, route.path(ids), request, query={"user_id": "ada"})


def test_only_these_routes_are_outside_the_api_and_the_console():
    """Those of the mem0 API have a table of their own, in test_mem0_routes.py."""
    others = {pattern for pattern, _ in walk() if not pattern.startswith((PREFIX, "admin/", "compat/mem0/"))}
    assert others == {"^api/schema/?$", "^api/docs/?$", "^healthz/?$", "^readyz/?$", "^metrics/?$", "^(?:admin)?$"}


def test_every_route_works_with_and_without_a_final_slash():
    names = {str(route) for route in ROUTES}
    assert len(names) > 30
    assert all({name.rstrip("/"), name.rstrip("/") + "/"} <= names for name in names)


@pytest.mark.parametrize("key", [None, "shb_" + "0" * 64], ids=["no key", "unknown key"])
def test_every_route_needs_a_key(api, key):
    ids = plant(api)
    for route in ROUTES:
        response = call(Api(api.tenant, key), route, ids)
        assert (response.status_code, response.json()["error"]["code"]) == (401, "unauthorized"), route


def test_every_route_refuses_a_key_with_every_scope_but_its_own(api):
    ids = plant(api)
    without = {scope: api.with_scopes(*set(ALL_SCOPES) - {scope}) for scope in ALL_SCOPES}
    before = snapshot(api)
    for route in ROUTES:
        response = call(without[route.scope], route, ids)
        assert (response.status_code, response.json()["error"]["code"]) == (403, "missing_scope"), route
    assert snapshot(api) == before


def test_a_read_key_can_only_use_routes_that_read():
    reading_posts = {route.pattern.rstrip("/") for route in ROUTES if route.scope == "read" and route.method != "GET"}
    assert reading_posts == {"/search", "/context", "/pii/scrub", "/graph/query"}


@pytest.mark.parametrize("step", ["", *EARLIER_STEPS], ids=lambda step: step or "other routes")
def test_another_tenant_sees_and_changes_nothing(make_tenant, outsider, subtests, step):
    """Planting is slow, and the outsiders leave it as it was, so all routes that need the same state share one."""
    routes = [route for route in ROUTES if not route.pattern.endswith("/") and name_step(route) == step]
    assert routes
    api = make_tenant()
    ids = plant(api, step)
    for route in routes:
        with subtests.test(f"{route}, by an outsider"):
            assert_kept_apart(api, outsider if route.parameters or route.method == "GET" else make_tenant(), route, ids)

    # The requests were good ones: the tenant whose ids they are is served, unless it has since deleted what they name.
    showing_marker = set()
    for route in routes:
        with subtests.test(f"{route}, by the owner"):
            response = call(api, route, ids)
            assert response.status_code < 500
            if response.status_code >= 300:
                api = make_tenant()
                ids = plant(api, step)
                response = call(api, route, ids)
                assert response.status_code < 300
            if MARKER in response.content.decode():
                showing_marker.add(str(route))
    if not step:
        assert showing_marker >= {"POST /search", "POST /context", "GET /graph", "GET /memories", "GET /checkpoints"}


def name_step(route):
    last_word = route.pattern.split("/")[-1]
    return last_word if last_word in EARLIER_STEPS else ""


def assert_kept_apart(api, outsider, route, ids):
    before = snapshot(api)

    response = call(outsider, route, ids)

    assert MARKER not in response.content.decode()
    assert snapshot(api) == before
    if route.parameters:
        missing = call(outsider, route, dict.fromkeys(ids, uuid.uuid4()))
        assert response.status_code == missing.status_code == 404
        assert response.json()["error"] == missing.json()["error"]
    else:
        assert response.status_code < 300 or response.status_code == 404
