"""The MCP endpoint as raw JSON-RPC, within the test's own process."""

import asyncio
import base64
import json
import logging
import uuid
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from django.db import connections

from memory.lib.limits import Rate
from shirube_site.agents import tools
from shirube_site.integrations.mcp import app
from shirube_site.integrations.mcp.tools import TOOLS
from shirube_site.web import thread_pool
from shirube_site.web.log_config import JsonFormatter
from tests.support.api import Api, work
from tests.support.database import tables_holding

LIST = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}


@pytest.fixture(autouse=True)
def pool(monkeypatch):
    """One thread, so that its database connection can be closed afterwards."""
    with ThreadPoolExecutor(1) as executor:
        monkeypatch.setattr(thread_pool, "POOL", executor)
        yield
        executor.submit(connections.close_all).result()


def send(api, body, headers=(), method="POST"):
    async def active():
        transport = httpx.ASGITransport(app.serve)
        async with app.lifespan(), httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
            content = body if isinstance(body, bytes) else json.dumps(body)
            usual = [("Authorization", f"Bearer {api.key}"), ("Content-Type", "application/json")]
            return await client.request(method, "/mcp", content=content, headers=[*usual, *headers])

    return asyncio.run(active())


def attempt(api, name, arguments, user="ada"):
    body = LIST | {"method": "tools/call", "params": {"name": name, "arguments": arguments}}
    return send(api, body, [] if user is None else [("Shirube-User", user)])


def call(api, name, user="ada", **arguments):
    result = attempt(api, name, arguments, user).json()["result"]
    assert not result["isError"], result
    assert json.loads(result["content"][0]["text"]) == result["structuredContent"]
    return result["structuredContent"]


def failure(api, name, user="ada", **arguments):
    result = attempt(api, name, arguments, user).json()["result"]
    assert result["isError"], result
    return result["content"][0]["text"]


def bind(api, user_id):
    return Api(api.tenant, api.post("/keys", name="bound", scopes=["read", "write"], user_id=user_id)["api_key"])


def test_listing_needs_no_subject_and_no_tool_takes_one(api):
    listed = {
        tool["name"]: set(tool["inputSchema"]["properties"]) for tool in send(api, LIST).json()["result"]["tools"]
    }
    filters = ("agent_id", "metadata", "types", "since", "until")
    assert listed == {
        "save_memory": {"content", "type", "category", "pinned", "event_date", "replaces"},
        "recall_memory": {"query", "max_tokens", "profile", "now", "timezone", *filters},
        "query_graph": {"from", "type", "to", "depth"},
        "delete_memory": {"id"},
    }
    assert "Shirube-User" in failure(api, "recall_memory", None, query="tea")
    assert "user_id: Unknown field" in failure(api, "save_memory", content="I like tea", user_id="bo")


def test_a_memory_is_saved_recalled_queried_and_deleted(api):
    assert call(api, "recall_memory", query="work")["memories"] == call(api, "query_graph")["facts"] == []
    saved = call(api, "save_memory", content="I work at Halvern. Write to ada@example.org")
    assert saved["content"] == "I work at Halvern. Write to <EMAIL_ADDRESS>"
    work()
    recalled = call(api, "recall_memory", query="Where do I work?")
    assert "Halvern" in recalled["context"]
    assert recalled["memories"] == [{name: value for name, value in saved.items() if name != "created"}]
    (fact,) = call(api, "query_graph", **{"from": "@user", "type": "WORKS_AT", "to": ""})["facts"]
    assert fact["to"]["name"] == "Halvern"
    assert call(api, "delete_memory", id=saved["id"])["deleted"]
    assert tables_holding("Halvern") == set()


def test_recall_filters_and_dates_as_a_context_does(api):
    api.remember("Allergic to wasps", agent_id="coach", created_at="2025-03-01T22:30:00-03:00")
    api.remember("Drinks green tea", agent_id="tutor")
    asked = {"query": "green tea", "agent_id": "coach", "types": ["long_term"], "timezone": "America/Sao_Paulo"}
    assert "green tea" in call(api, "recall_memory", query="green tea")["context"]
    context = call(api, "recall_memory", **asked)["context"]
    assert context == api.context(**asked)
    assert context.endswith("Standing profile:\n- [2025-03-01] Allergic to wasps")
    assert "timezone" in failure(api, "recall_memory", query="tea", timezone="Nowhere")


def test_a_memory_is_labelled_and_replaces_only_its_own_subjects(api):
    older, labels = call(api, "save_memory", content="I like tea"), {"category": "plan", "event_date": "2024-05-01"}
    newer = call(api, "save_memory", content="I am giving up tea", replaces=older["id"], pinned=True, **labels)
    assert newer == newer | labels | {"pinned": True, "replaces": older["id"], "sources": []}
    assert [memory["id"] for memory in call(api, "recall_memory", query="tea")["memories"]] == [newer["id"]]
    assert "memory" in failure(api, "save_memory", "bo", content="I like coffee", replaces=newer["id"])


def test_a_connection_reaches_only_its_own_subject(api, outsider):
    own = api.remember("I work at Halvern")
    shared = api.remember("Deploys are on Tuesdays", scope="shared")
    api.remember("I like tea", user_id="bo")
    assert "Halvern" in call(api, "recall_memory", query="")["context"]
    assert [fact["to"]["name"] for fact in call(api, "query_graph")["facts"]] == ["Halvern"]
    for client, user in ((api, "bo"), (api, "Ada"), (outsider, "ada"), (bind(api, "bo"), None)):
        assert "Halvern" not in str([call(client, "recall_memory", user, query=""), call(client, "query_graph", user)])
        assert failure(client, "delete_memory", user, id=own["id"]) == "No such memory."
    assert failure(api, "delete_memory", id=shared["id"]) == "No such memory."
    assert len(api.search("Halvern")) == 2


def test_a_bound_key_names_its_subject_and_is_erased_with_what_it_saved(api):
    writers = {name for name, tool in TOOLS.items() if not tool.read_only}
    assert writers == {"save_memory", "delete_memory"}, "A new tool that stores anything must plant a marker here."
    bound = bind(api, "ada")
    call(bound, "save_memory", None, content="I work at Quorvane")
    work()
    assert api.search("work") == ["I work at Quorvane"]
    assert "Quorvane" in call(bound, "recall_memory", "ada", query="work")["context"]
    refused = attempt(bound, "recall_memory", {"query": "work"}, "bo")
    assert (refused.status_code, "another subject" in refused.json()["error"]["message"]) == (403, True)
    assert tables_holding("Quorvane")
    api.post("/users/forget", user_id="ada")
    assert tables_holding("Quorvane") == set()
    assert send(bound, LIST).status_code == 401


def test_a_subjects_id_need_not_be_ascii(api):
    wrapped = b"=?base64?" + base64.b64encode(" 北京".encode()) + b"?="
    for header in ("José".encode(), "José".encode("latin-1"), "北京".encode(), wrapped, b"jo%41"):
        call(api, "save_memory", header, content="I like tea")
    assert {user["user_id"] for user in api.get("/users")["results"]} == {"José", "北京", " 北京", "jo%41"}
    for headers in (["x" * 256], ["=?base64?!?="], ["=?base64?AA==?="], ["ada", "bo"]):
        assert send(api, LIST, [("Shirube-User", each) for each in headers]).status_code == 400


def test_keys_scopes_and_the_rate_hold_as_in_the_rest_api(api, settings):
    unknown = send(Api(api.tenant, "wrong"), LIST)
    assert (unknown.status_code, unknown.headers["WWW-Authenticate"]) == (401, "Bearer")
    reader, writer = api.with_scopes("read"), api.with_scopes("write")
    assert "'write' scope" in failure(reader, "save_memory", content="I like tea")
    assert "'write' scope" in failure(reader, "delete_memory", id=api.remember("I like tea")["id"])
    assert "'read' scope" in failure(writer, "recall_memory", query="tea")
    assert "'read' scope" in failure(writer, "query_graph")
    settings.SHIRUBE_RATE_LIMIT = Rate(1, 3600)
    reader.get("/users")
    limited = send(reader, LIST)
    assert (limited.status_code, int(limited.headers["Retry-After"]) > 0) == (429, True)


def test_host_and_origin_follow_allowed_hosts(api, settings):
    settings.ALLOWED_HOSTS = ["localhost", ".shirube.test"]
    for header, status in [
        (("Host", "memory.shirube.test:8443"), 200),
        (("Host", "other.test"), 400),
        (("Origin", "https://app.shirube.test"), 200),
        (("Origin", "https://other.test"), 403),
        (("Origin", "null"), 403),
        (("Origin", "http://["), 403),
    ]:
        assert send(api, LIST, [header]).status_code == status, header


def test_bad_input_is_answered_as_the_protocol_asks(api):
    notified = send(api, {"jsonrpc": "2.0", "method": "notifications/initialized"})
    assert (notified.status_code, notified.content) == (202, b"")
    assert send(api, b"", method="GET").status_code == send(api, b"", method="DELETE").status_code == 405
    assert send(api, b"{").json()["error"]["code"] == -32700
    assert attempt(api, "forget_everything", {}).json()["error"]["code"] == -32602
    assert send(api, LIST | {"params": {"cursor": "x"}}).json()["error"]["code"] == -32602
    assert "64000" in failure(api, "save_memory", content="a" * 64_001)
    assert "content" in failure(api, "save_memory")
    assert "type" in failure(api, "query_graph", type="ADORES")
    assert "id" in failure(api, "delete_memory", id="7")
    assert call(api, "save_memory", content="a\0b")["content"] == "ab"
    assert attempt(api, "save_memory", {"content": "half \ud83d"}).status_code in (200, 400)


def test_neither_arguments_nor_a_failures_message_reach_a_log_or_the_client(api, caplog, monkeypatch):
    marker = uuid.uuid4().hex

    def fail(**arguments):
        raise ValueError(arguments["content"])

    caplog.set_level(logging.DEBUG)
    call(api, "recall_memory", marker, query=marker)
    send(api, {"jsonrpc": "2.0", "method": marker, "params": {"text": marker}})
    monkeypatch.setattr(tools, "save_memory", fail)
    assert marker not in failure(api, "save_memory", content=marker)
    assert any(record.exc_info for record in caplog.records)
    assert not any(marker in record.getMessage() for record in caplog.records)


@pytest.mark.parametrize("step", ["identify_caller", "run_tool"])
def test_every_line_has_the_requests_id(api, caplog, monkeypatch, step):
    def crash(*arguments):
        logging.getLogger("shirube.test").warning("about to crash")
        raise KeyError

    monkeypatch.setattr(app, step, crash)
    caplog.set_level(logging.INFO, "shirube")
    caplog.handler.setFormatter(JsonFormatter())
    response = attempt(api, "recall_memory", {"query": "tea"})
    ids = [json.loads(line).get("request_id") for line in caplog.text.splitlines()]
    assert ids == [response.headers["X-Request-Id"]] * 3
