"""Every mem0 route, read from the URL resolver, against a missing key, a missing scope and another tenant."""

from memory.lib.limits import Rate
from memory.tenancy.actors import ALL_SCOPES
from tests.shirube_site.integrations.mem0.calls import Mem0
from tests.support.api import Api, work
from tests.support.database import snapshot
from tests.support.routes import Route, walk

PREFIX = "compat/mem0"
SECRET = "I work at Quorvane"
FILTERS = {"filters": {"OR": [{"user_id": "*"}, {"agent_id": "x"}]}}


def mem0_routes():
    return [
        Route(method.upper(), pattern.removeprefix(PREFIX), view.scopes[method])
        for pattern, entry in walk()
        if pattern.startswith(PREFIX) and pattern != f"{PREFIX}/"
        for view in [entry.callback.cls]
        for method in view.http_method_names
        if hasattr(view, method)
    ]


def plant(mem0):
    """Returns a function that makes a valid request to a route, about what was planted."""
    added = mem0.add(SECRET, user_id="x", agent_id="x", app_id="x", run_id="x")
    work()
    memory_id = added["results"][0]["id"]
    bodies = {
        "POST /v3/memories/add": {"messages": [{"role": "user", "content": "Hello"}], "user_id": "x"},
        "POST /v3/memories/search": FILTERS | {"query": "Quorvane"},
        "POST /v3/memories": FILTERS,
        "PUT /v1/memories/<uuid:memory_id>": {"text": "Changed"},
        "PUT /v1/batch": {"memories": [{"memory_id": memory_id, "text": "Changed"}]},
        "DELETE /v1/batch": {"memories": [{"memory_id": memory_id}]},
    }

    def send(client, route):
        name = str(route).rstrip("/")
        path = route.path({"memory_id": memory_id, "event_id": added["event_id"], "name": "x"})
        query = {"agent_id": "x"} if name == "DELETE /v1/memories" else {}
        return client.request(route.method, path, bodies.get(name), **query)

    return send


def test_every_route_needs_a_key_with_its_scope_that_is_not_bound(api, mem0):
    send = plant(mem0)
    bound = Mem0(Api(api.tenant, api.post("/keys", name="b", scopes=["read", "write"], user_id="x")["api_key"]))
    lacking = {scope: Mem0(api.with_scopes(*set(ALL_SCOPES) - {scope})) for scope in ALL_SCOPES}
    before = snapshot(api)
    for route in mem0_routes():
        response = send(Mem0(Api(api.tenant, None)), route)
        assert (response.status_code, "API key" in response.json()["detail"]) == (401, True), route
        assert send(bound, route).status_code == 403, route
        if "ping" not in route.pattern:
            assert f"'{route.scope}' scope" in send(lacking[route.scope], route).json()["detail"], route
    assert snapshot(api) == before
    assert all((route.scope == "erase") == ("/entities/user/" in route.pattern) for route in mem0_routes())
    assert all(route.scope != "read" for route in mem0_routes() if route.method in ("PUT", "DELETE"))
    assert Mem0(api.with_scopes("write")).call("GET", "/v1/ping/")["org_id"] == str(api.tenant.id)


def test_no_route_reads_or_changes_another_tenant(api, mem0, outsider):
    send = plant(mem0)
    before = snapshot(api)
    for route in mem0_routes():
        response = send(Mem0(outsider), route)
        assert response.status_code == (404 if "uuid" in route.pattern or "batch" in route.pattern else 200), route
        assert SECRET not in response.content.decode(), route
    assert snapshot(api) == before
    reads = [route for route in mem0_routes() if route.scope == "read" and "entities" not in route.pattern]
    assert reads
    assert all(SECRET in send(mem0, route).content.decode() for route in reads)


def test_errors_are_in_the_shape_that_the_client_reads(mem0, settings):
    assert "not support" in mem0.refusal("POST", "/v1/feedback/", {}, status=404)
    assert "No such memory" in mem0.refusal("GET", "/v1/memories/7/", status=404)
    assert "not valid JSON" in mem0.refusal("POST", "/v3/memories/", b"{")
    settings.SHIRUBE_RATE_LIMIT = Rate(1, 3600)
    mem0.call("GET", "/v1/ping/")
    limited = mem0.request("GET", "/v1/ping/")
    assert (limited.status_code, int(limited["Retry-After"]) > 0, "limit" in limited.json()["detail"]) == (
        429,
        True,
        True,
    )
