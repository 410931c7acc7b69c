"""Plants a marker through every route that can store something about a subject."""

import uuid

from tests.support.model_server import calling, completion
from tests.support.routes import PREFIX, Route, api_routes

MEM0 = "/compat/mem0"
ROLES = ("user", "assistant")

# Routes that store no text or id of a subject's. A new route must be listed here, or used by `plant_markers`.
STORE_NOTHING_PERSONAL = {
    *("POST /search", "POST /context", "POST /pii/scrub", "POST /users/lookup", "POST /users/forget"),
    *("PATCH /settings", "POST /agents", "PATCH /agents/<str:name>", "POST /jobs/<uuid:job_id>/retry"),
    "PATCH /graph/settings",
    *(f"POST /graph/{action}" for action in ("query", "flush", "pause", "resume", "reset", "reextract")),
    "POST /privacy-requests/<uuid:request_id>/run",
    *(f"POST {MEM0}/v3/memories", f"POST {MEM0}/v3/memories/search"),
}


def routes_that_write():
    names = [f"{route.method} {MEM0}{route.pattern}" for route in api_routes(MEM0[1:])] + list(map(str, api_routes()))
    return {name.rstrip("/") for name in names if not name.startswith(("GET", "DELETE"))} - STORE_NOTHING_PERSONAL


def make_caller(send, used=None):
    """`send(method, path, body, query, headers)` makes a request, and gives the response. `used` gathers the routes."""

    def call(route, body, query=None, **parameters):
        if used is not None:
            used.add(route)
        method, pattern = route.split()
        path = ("" if pattern.startswith(MEM0) else f"/{PREFIX}") + Route(method, pattern, "").path(parameters)
        response = send(method, path, body, query, {"Idempotency-Key": uuid.uuid4().hex})
        assert response.status_code < 300, (route, response.content)
        return response.content if body.get("stream") else response.json()

    return call


def build_checkpoint(value, metadata):
    checkpoint = {"v": 4, "id": "c1", "ts": "2026-01-01T00:00:00Z", "channel_values": {"notes": value}}
    return {"checkpoint": checkpoint, "metadata": {"a": metadata}}


def build_writes(value):
    return {"checkpoint_id": "c1", "task_id": "k", "writes": [{"index": 0, "channel": "notes", "value": value}]}


def _plant_through_agents(call, stem, mark, model):
    def script(way):
        saving, recalling = {"content": f"I use {mark(way + 'saved')}."}, {"query": mark(way + "query")}
        tools = calling(("save_memory", saving), ("recall_memory", recalling))
        model.replies.extend([tools, completion(mark(way + "answer"))])

    for way, stream in (("plain", False), ("streamed", True)):
        script(f"{way}run")
        run = {"user_id": stem, "session_id": f"{stem}-run", "prompt": f"I live in {mark(way + 'city')}."}
        call("POST /agents/<str:name>/runs", run | {"stream": stream}, name="helper")
        script(f"{way}chat")
        turns = [{"role": "user", "content": f"I work on {mark(way + 'turn')}."}]
        call("POST /chat/completions", {"model": "helper", "user": stem, "messages": turns, "stream": stream})
        script(f"{way}response")
        call_id = f"{stem}-call"
        items = [
            {"role": "developer", "content": mark(way + "developer")},
            {"role": "user", "content": f"I work on {mark(way + 'input')}."},
            {"type": "function_call", "call_id": call_id, "name": "f", "arguments": mark(way + "given")},
            {"type": "function_call_output", "call_id": call_id, "output": mark(way + "returned")},
        ]
        asked = {"model": "helper", "user": stem, "stream": stream, "metadata": {"a": stem}}
        call("POST /responses", asked | {"input": items})
    assert not model.replies


def _plant_through_integrations(call, stem, mark):
    user = {"user_id": stem}
    call("POST /keys", user | {"name": mark("keyname"), "scopes": ["read"]})

    thread = user | {"thread_id": f"{stem}-thread"}
    call("POST /checkpoints", thread | build_checkpoint(mark("state"), mark("checkpointmeta")))
    call("POST /checkpoints/writes", thread | build_writes(mark("pending")))

    turns = [{"role": role, "name": mark(role), "content": f"I use {mark(role + 'tool')}."} for role in ROLES]
    ids = user | {"run_id": mark("runid"), "app_id": mark("appid"), "metadata": {"a": mark("addedmeta")}}
    first, second = call(f"POST {MEM0}/v3/memories/add", ids | {"messages": turns})["results"]
    edit = {"text": f"I use {mark('put')}.", "metadata": {"a": mark("putmeta")}}
    call(f"PUT {MEM0}/v1/memories/<uuid:memory_id>", edit, memory_id=first["id"])
    call(f"PUT {MEM0}/v1/batch", {"memories": [{"memory_id": second["id"], "text": mark("batch")}]})


def plant_markers(call, stem, model):
    """`call` is from `make_caller`. The tenant has an agent called helper, with tools. `model` is the default provider.

    Every marker starts with `stem`, which is also the subject's user_id. Returns those that are stored as plain text.
    """
    visible = []

    def mark(place):
        visible.append(f"{stem.title()}{place}")
        return visible[-1]

    def flush():
        call("POST /graph/flush", {})

    user = {"user_id": stem}
    for scope in ("user", "shared"):
        turns = [
            {"role": "user", "content": f"My name is {mark(scope + 'name')}. I work at {mark(scope + 'employer')}."},
            {"role": "assistant", "content": mark(scope + "reply"), "metadata": {mark("key"): [{"a": mark("value")}]}},
            {"role": "user", "name": mark(scope + "speaker"), "content": f"I use Rust. Mail {stem}@example.org"},
        ]
        call("POST /messages", user | {"scope": scope, "session_id": f"{stem}-session", "messages": turns})
        content = f"I work on {mark(scope + 'project')}."
        saved = call(
            "POST /memories", user | {"scope": scope, "content": content, "metadata": {"a": mark("memorymeta")}}
        )
        newer = {"content": mark(scope + "successor"), "replaces": saved["id"], "category": "work", "pinned": True}
        call("POST /memories", user | newer | {"scope": scope, "event_date": "1987-06-05"})
        edit = {"content": f"I work on {mark(scope + 'edit')}.", "metadata": {mark("editedmeta"): 1}}
        call("PATCH /memories/<uuid:memory_id>", edit, memory_id=saved["id"])
        page = f"# {mark(scope + 'heading')}\n\nOwner: {mark(scope + 'owner')}"
        document = {"name": mark(scope + "document"), "content": page, "metadata": {"a": mark(scope + "filed")}}
        call("POST /documents", user | document | {"scope": scope})
        call("POST /sessions/<path:session_id>/end", user | {"scope": scope}, session_id=f"{stem}-session")

        def state(name, scope=scope):
            ends = {"from": {"type": "Person", "name": "@user"}, "to": {"type": "Project", "name": name}}
            return call("POST /graph/facts", user | ends | {"scope": scope, "type": "OWNS"})

        ends = {"from": {"type": "Person", "name": "@user"}, "to": {"type": "Animal", "name": mark(scope + "pet")}}
        call("POST /graph/facts", user | ends | {"scope": scope, "type": "HAS_PET", "detail": mark(scope + "species")})
        fact, twin = state(mark(scope + "fact")), state(mark(scope + "twin"))
        call(
            "PATCH /graph/edges/<uuid:edge_id>",
            user | {"pinned": True, "properties": {"a": mark("edge")}},
            edge_id=fact["id"],
        )
        call(
            "PATCH /graph/nodes/<uuid:node_id>",
            user | {"name": mark("renamed"), "properties": {"a": mark("node")}},
            node_id=fact["to"],
        )
        call("POST /graph/nodes/<uuid:node_id>/merge", {"into": fact["to"]}, node_id=twin["to"])
        nodes = [{"id": name, "type": "Project", "name": mark(scope + name)} for name in ("imported", "needed")]
        file = {"nodes": nodes, "edges": [{"from": "imported", "type": "DEPENDS_ON", "to": "needed"}]}
        call("POST /graph/import", file, query=user | {"scope": scope})

    apps_own = call("POST /memories", {"scope": "shared", "content": "The lift is out of order."})
    call("PATCH /memories/<uuid:memory_id>", user | {"content": mark("takeover")}, memory_id=apps_own["id"])

    common = {"scope": "shared", "content": "The canteen closes at three."}
    call("POST /memories", common)
    call("POST /memories", common | user | {"metadata": {"a": mark("endorsement")}})

    visitor = {"user_id": f"{stem}-visitor"}
    call("POST /messages", visitor | {"messages": [{"role": "user", "content": f"I use {mark('visitor')}."}]})
    flush()
    call("POST /users/merge", visitor | {"into": stem})
    call("POST /users/identifiers", user | {"identifiers": [f"{stem}@example.com"]})
    for held in (True, False):
        call("POST /users/hold", user | {"held": held, "reason": f"{stem}reason"})
    call("POST /users/preview", user | {"names": [f"{stem}search"]})
    call("POST /users/export", user)

    for last_step, field in (("deny", "reason"), ("cancel", "note")):
        opened = call(
            "POST /privacy-requests", {"kind": "access", "identifier": f"{stem}@example.com", "note": mark("opened")}
        )
        route, request = "/privacy-requests/<uuid:request_id>", {"request_id": opened["id"]}
        call(f"PATCH {route}", {"law": "gdpr"}, **request)
        call(f"POST {route}/extend", {"reason": mark("extend")}, **request)
        call(f"POST {route}/verify", {"note": mark("verify")}, **request)
        call(f"POST {route}/preview", {}, **request)
        call(f"POST {route}/export", {}, **request)
        call(f"POST {route}/approve", {"note": mark("approve")}, **request)
        call(f"POST {route}/{last_step}", {field: mark(last_step)}, **request)
    flush()
    call("PATCH /graph/settings", {"llm_extraction": True})
    for scope in ("user", "shared"):
        turn = {"role": "user", "content": f"More {mark(scope + 'drink')}!"}
        session = {"session_id": f"{stem}-inferred"}
        turns = [turn, {"role": "assistant", "content": f"Pouring {mark(scope + 'summary')}."}]
        call("POST /messages", user | session | {"scope": scope, "messages": turns})
        call("POST /sessions/<path:session_id>/end", user | {"scope": scope}, **session)
        flush()
    call("PATCH /graph/settings", {"llm_extraction": False})
    _plant_through_integrations(call, stem, mark)
    _plant_through_agents(call, stem, mark, model)
    flush()
    return visible


def plant_two_subjects(call, model):
    """The markers of quokka, who is to be forgotten, and those of wombat, which must stay."""
    others = plant_markers(call, "wombat", model)
    return plant_markers(call, "quokka", model), others
