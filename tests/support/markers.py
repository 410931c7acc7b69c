"""Plants a marker through every route that can store something about a subject."""

from memory.providers.chat import has_provider
from tests.support.routes import api_routes

# Routes that store no text or id of a subject's. A new route must be listed here, or used by `plant_markers`.
STORE_NOTHING_PERSONAL = {
    *("POST /search", "POST /context", "POST /pii/scrub", "POST /users/lookup", "POST /users/forget"),
    *("POST /keys", "PATCH /settings", "POST /agents", "PATCH /agents/<str:name>", "POST /jobs/<uuid:job_id>/retry"),
    "PATCH /graph/settings",
    *(f"POST /graph/{action}" for action in ("query", "flush", "pause", "resume", "reset", "reextract")),
    "POST /privacy-requests/<uuid:request_id>/run",
}


def routes_that_write():
    return {
        str(route).rstrip("/") for route in api_routes() if route.method in ("POST", "PATCH")
    } - STORE_NOTHING_PERSONAL


def plant_markers(call, stem):
    """`call(route, body, query=None, **parameters)` makes a request and gives its JSON.

    The tenant has an agent called helper.
    Every marker starts with `stem`, which is also the subject's user_id. Returns those that are stored as plain text.
    With the stand-in model server, it also has memories inferred.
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
        edit = {"content": f"I work on {mark(scope + 'edit')}.", "metadata": {mark("editedmeta"): 1}}
        call("PATCH /memories/<uuid:memory_id>", edit, memory_id=saved["id"])
        call("POST /sessions/<path:session_id>/end", user | {"scope": scope}, session_id=f"{stem}-session")

        def state(name, scope=scope):
            ends = {"from": {"type": "Person", "name": "@user"}, "to": {"type": "Project", "name": name}}
            return call("POST /graph/facts", user | ends | {"scope": scope, "type": "OWNS"})

        fact, twin = state(mark(scope + "fact")), state(mark(scope + "twin"))
        call(
            "PATCH /graph/edges/<uuid:edge_id>", {"pinned": True, "properties": {"a": mark("edge")}}, edge_id=fact["id"]
        )
        call(
            "PATCH /graph/nodes/<uuid:node_id>",
            {"name": mark("renamed"), "properties": {"a": mark("node")}},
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
    call("POST /agents/<str:name>/runs", user | {"prompt": f"I live in {mark('city')}."}, name="helper")

    visitor = {"user_id": f"{stem}-visitor"}
    call("POST /messages", visitor | {"messages": [{"role": "user", "content": f"I use {mark('visitor')}."}]})
    flush()
    call("POST /users/merge", visitor | {"into": stem})
    call("POST /users/identifiers", user | {"identifiers": [f"{stem}@example.com"]})
    for held in (True, False):
        call("POST /users/hold", user | {"held": held})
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
    if has_provider():
        call("PATCH /graph/settings", {"llm_extraction": True})
        for scope in ("user", "shared"):
            turn = {"role": "user", "content": f"More {mark(scope + 'drink')}!"}
            call("POST /messages", user | {"scope": scope, "session_id": f"{stem}-inferred", "messages": [turn]})
            flush()
        call("PATCH /graph/settings", {"llm_extraction": False})
    return visible
