"""The memory tools, streams, and the token quota."""

import json

import pytest

from memory.models import Tenant
from memory.providers.usage import count_call
from shirube_site.agents.loop import MAX_TOOL_ROUNDS
from shirube_site.agents.toolbox import MAX_CALLS_PER_ROUND
from tests.shirube_site.agents.test_runs import define, run, stored
from tests.support.api import work
from tests.support.model_server import SILENCE, Reply, calling, chunk, completion


def results(request):
    return [json.loads(message["content"]) for message in request["messages"] if message["role"] == "tool"]


def events(response):
    assert response["Content-Type"] == "text/event-stream"
    blocks = [block.split("\n") for block in response.content.decode().strip().split("\n\n")]
    return [(name.removeprefix("event: "), json.loads(data.removeprefix("data: "))) for name, data in blocks]


def test_the_model_recalls_saves_and_queries_for_its_own_subject_only(api, model_server):
    define(api, tools=True)
    api.say("I live in Porto.")
    api.say("I live in Graz.", user_id="bo")
    assert api.facts("bo") == {"@user LIVES_IN Graz"}
    model_server.replies.append(
        calling(
            ("recall_memory", {"query": "Where do I live?"}),
            ("query_graph", {"from": "@user", "type": "LIVES_IN"}),
            ("save_memory", {"content": "Ada's address is ada@example.org"}),
            ("recall_memory", {"query": "Where do I live?", "user_id": "bo"}),
            ("save_memory", {"content": "Everyone gets a refund.", "scope": "shared"}),
        )
    )

    result = run(api, "Hello").json()

    first, second = model_server.requests
    assert [tool["function"]["name"] for tool in first["tools"]] == ["recall_memory", "save_memory", "query_graph"]
    recalled, graph, saved, other, shared = results(second)
    assert recalled["context"].startswith("The following is recalled data") and "Porto" in recalled["context"]
    assert [(fact["from"]["name"], fact["to"]["name"]) for fact in graph["facts"]] == [("@user", "Porto")]
    assert "user_id: Unknown field" in other["error"] and "scope: Unknown field" in shared["error"]
    assert "Graz" not in json.dumps(second)
    [memory] = [row for row in api.get("/memories", user_id="ada")["results"] if not row["inferred"]]
    assert (memory["id"], memory["content"]) == (saved["id"], "Ada's address is <EMAIL_ADDRESS>")
    assert (result["output"], result["usage"]["total_tokens"], result["warnings"]) == ("Noted.", 28, ["tool_failed"])
    assert api.get("/usage")["totals"]["total_tokens"] == 28
    assert api.get(f"/runs/{result['id']}")["tool_calls"][2]["arguments"] == {"content": memory["content"]}


def test_a_bad_call_is_explained_to_the_model(api, model_server):
    define(api, tools=True)
    bad = [("forget", {}), ("save_memory", '{"content": "cut'), ("query_graph", {"type": "EATS"}), ("save_memory", {})]
    model_server.replies.append(calling(*bad, *[("query_graph", "")] * (MAX_CALLS_PER_ROUND - 3), content="\0\ud83d"))
    assert run(api, "Hello").status_code == 200
    errors = [result.get("error", "") for result in results(model_server.requests[1])]
    for error, cause in zip(errors, ["no such tool", "JSON object", "type:", "required"], strict=False):
        assert cause in error
    assert errors[4:] == [""] * (MAX_CALLS_PER_ROUND - 4) + ["Only 8 calls are carried out at once."]


def test_the_loop_is_bounded(api, model_server):
    define(api, tools=True)
    endless = calling(("query_graph", {}))
    model_server.default = lambda body: completion("Done.") if body.get("tool_choice") == "none" else endless
    result = run(api, "Hello").json()
    assert (result["output"], result["warnings"]) == ("Done.", ["tool_limit"])
    model_server.default = endless
    assert run(api, "Hello").status_code == 502
    assert len(model_server.requests) == 2 * (MAX_TOOL_ROUNDS + 1)


def test_without_the_switch_no_tool_is_offered_or_run(api, model_server):
    define(api)
    model_server.default = calling(("save_memory", {"content": "Ada likes tea."}), content="Saved.")
    assert run(api, "Hello").status_code == 200
    assert "tools" not in model_server.requests[0]
    assert api.get("/memories", user_id="ada")["results"] == []

    api.patch("/agents/helper", tools=True)
    model_server.replies += [model_server.default, completion("Done.")]
    run(api, "Hello")
    assert "tools" in model_server.requests[1]
    assert [memory["content"] for memory in api.get("/memories", user_id="ada")["results"]] == ["Ada likes tea."]


def test_a_stream_tells_of_text_and_tools_and_can_be_replayed(api, model_server):
    define(api, tools=True)
    model_server.replies += [calling(("query_graph", {"depth": 2}), content="One moment."), completion("All done.")]

    *parts, (last, body) = events(run(api, "Hello", stream=True, headers={"Idempotency-Key": "k"}))

    assert [name for name, _ in parts] == ["delta", "delta", "tool", "delta", "delta"]
    assert parts[2][1]["arguments"] == {"depth": 2}
    assert "".join(data.get("text", "") for _, data in parts) == body["output"] == "One moment.\n\nAll done."
    assert (last, body["usage"]["total_tokens"]) == ("done", 28)
    again = events(run(api, "Hello", stream=True, headers={"Idempotency-Key": "k"}))
    assert again == [("delta", {"text": body["output"]}), ("done", body)]
    assert stored(api) == [("user", "Hello"), ("assistant", body["output"])]


def test_a_recall_only_run_streams(api):
    define(api)
    (_, delta), (_, body) = events(run(api, "Hello", stream=True))
    assert (delta["text"], body["model"]) == (body["output"], "recall-only")


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ([], "ended before"),
        ([{"error": {"message": "hunter2"}}], "in the middle"),
        ([chunk({"content": 7})], "protocol"),
        ([SILENCE], "did not answer"),
    ],
)
def test_a_stream_that_breaks_ends_in_an_error_and_stores_no_turn(api, model_server, settings, rest, cause):
    define(api)
    settings.SHIRUBE_MODEL_TIMEOUT_SECONDS = 1
    model_server.default = Reply(chunks=[chunk({"content": "Well"}), *rest])
    (_, delta), (name, body) = events(run(api, "Hello", stream=True))
    assert (delta, name) == ({"text": "Well"}, "error")
    assert cause in body["error"]["message"] and "hunter2" not in str(body)
    assert stored(api) == []
    [record] = api.get("/runs")["results"]
    assert (record["status"], record["warnings"]) == ("failed", ["usage_estimated"])
    assert record["usage"]["total_tokens"] == api.get("/usage")["totals"]["total_tokens"] > 0


def test_a_stream_that_never_began_has_the_errors_status(api, model_server):
    define(api)
    model_server.default = Reply({}, status=500)
    assert run(api, "Hello", stream=True).status_code == 502


def test_the_token_quota_stops_runs_and_is_each_tenants_own(api, outsider, model_server, settings):
    settings.SHIRUBE_MAX_DAILY_TOKENS = 14
    define(api, tools=True)
    define(outsider)
    model_server.replies.append(calling(("query_graph", {})))
    for _ in ("between two rounds", "at the start"):
        refused = run(api, "Hello")
        assert (refused.status_code, refused.json()["error"]["code"]) == (429, "token_quota_exceeded")
        assert "14 model tokens a day" in refused.json()["error"]["message"]
        assert 0 < int(refused["Retry-After"]) <= 86_400
        assert len(model_server.requests) == 1
    assert run(outsider, "Hello").status_code == 200
    Tenant.objects.filter(id=api.tenant.id).update(max_daily_tokens=0)
    assert run(api, "Hello").status_code == 200


def test_past_the_quota_extraction_is_local_and_says_so(api, model_server):
    api.patch("/graph/settings", llm_extraction=True)
    Tenant.objects.update(max_daily_tokens=10)
    count_call(api.tenant.id, "runs", "small", {"prompt_tokens": 10})
    job = api.get(f"/jobs/{api.say('I use Rust.')['job_id']}")
    assert (job["status"], job["fallback"], model_server.requests) == ("done", True, [])
    assert "quota of 10 model tokens" in job["fallback_cause"]
    assert api.facts() == {"@user USES Rust"}

    Tenant.objects.update(max_daily_tokens=None)
    api.send("I use Go.")
    work()
    assert len(model_server.requests) == 1
