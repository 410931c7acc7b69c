import pytest

from memory.lib.siblings import Slots
from memory.models import Message, Tenant
from memory.privacy import intake
from shirube_site.agents import loop
from tests.support.api import work
from tests.support.database import tables_holding
from tests.support.model_server import Reply, completion


def define(api, **switches):
    return api.post("/agents", name="helper", instructions="Be brief.", **switches)


def run(api, prompt, headers=None, **fields):
    return api.request("POST", "/agents/helper/runs", {"user_id": "ada", "prompt": prompt, **fields}, headers=headers)


def stored(api):
    with api.scope():
        return [(message.role, message.content) for message in Message.objects.order_by("sequence")]


def test_agents_are_created_edited_and_deleted(api):
    agent = define(api)
    assert [agent[switch] for switch in ("graph", "memory", "sessions", "tools")] == [False] * 4
    assert api.request("POST", "/agents", {"name": "helper", "instructions": ""}).status_code == 409
    assert api.patch("/agents/helper", graph=True, model="small") == agent | {"graph": True, "model": "small"}
    assert api.get("/agents")["results"] == [api.get("/agents/helper")]
    api.delete("/agents/helper")
    assert run(api, "Hello").status_code == 404


def test_a_run_is_refused_while_the_tenant_is_at_its_limit(api, model_server, monkeypatch):
    define(api)
    monkeypatch.setattr(loop, "_under_way", slots := Slots("one run"))
    with slots.try_to_hold(api.tenant.id):
        assert run(api, "Hello").json()["error"]["code"] == "too_many_runs"
    assert [run(api, "Hello").status_code for _ in range(2)] == [200, 200]


def test_a_run_has_the_context_that_the_api_gives(api, model_server):
    define(api, graph=True, memory=True)
    api.patch("/settings", timezone="America/Sao_Paulo")
    api.remember("Allergic to wasps", created_at="2025-03-01T22:30:00-03:00")
    expected = api.context("plan my Saturday")
    assert "Standing profile:\n- [2025-03-01] Allergic to wasps" in expected
    assert run(api, "plan my Saturday").json()["context"] == expected


@pytest.mark.parametrize("headers", [None, {"Idempotency-Key": "once"}])
def test_an_answer_is_scrubbed_once_for_all_its_copies(api, model_server, monkeypatch, headers):
    define(api)
    answer, scrubbed, scrub = "Write to help@example.org.", [], intake.scrub_text
    model_server.default = completion(answer)
    monkeypatch.setattr(intake, "scrub_text", lambda text, *rest: scrubbed.append(text) or scrub(text, *rest))

    assert run(api, "Who can help?", headers).json()["output"] == answer

    assert scrubbed.count(answer) == 1
    assert stored(api)[1] == ("assistant", "Write to <EMAIL_ADDRESS>.")
    assert not tables_holding("help@example.org")


def test_a_run_gives_the_model_the_context_and_queues_both_turns(api, model_server):
    define(api, graph=True, model="small")
    api.say("I work on Shirube.")
    model_server.default = completion("It is going well.")

    result = run(api, "How is Shirube going? I use Rust.").json()

    [request] = model_server.requests
    assert request["model"] == "small"
    assert request["messages"] == [
        {"role": "system", "content": f"Be brief.\n\n{result['context']}"},
        {"role": "user", "content": "How is Shirube going? I use Rust."},
    ]
    assert "WORKS_ON → (Project) Shirube" in result["context"]
    assert (result["output"], result["model"], result["usage"]["total_tokens"]) == ("It is going well.", "stand-in", 14)
    assert stored(api)[1:] == [("user", "How is Shirube going? I use Rust."), ("assistant", "It is going well.")]
    assert api.get(f"/jobs/{result['job_id']}")["status"] == "queued"
    work()
    assert "@user USES Rust" in api.facts()


def test_an_agent_whose_graph_is_off_neither_reads_nor_feeds_it(api, model_server):
    define(api, memory=True)
    api.say("I work on Shirube.", session_id="s")
    context = run(api, "I use Rust for Shirube.", session_id="s").json()["context"]
    api.say("Thanks.", session_id="s", created_at="2020-01-01")
    assert "I work on Shirube." in context
    assert "Knowledge graph" not in context
    assert api.facts() == {"@user WORKS_ON Shirube"}

    api.patch("/agents/helper", graph=True)
    assert "Knowledge graph" in run(api, "I use Rust for Shirube.", session_id="s").json()["context"]
    work()
    assert "@user USES Rust" in api.facts()


@pytest.mark.parametrize(("sessions", "expected"), [(True, ["First", "Noted.", "Second"]), (False, ["Second"])])
def test_the_sessions_switch_gives_the_model_the_thread(api, model_server, sessions, expected):
    define(api, sessions=sessions)
    run(api, "Elsewhere", session_id="other")
    for prompt in ("First", "Second"):
        run(api, prompt, session_id="s")
    assert [message["content"] for message in model_server.requests[-1]["messages"][1:]] == expected


@pytest.mark.parametrize(("scrub", "sent"), [(False, "I am ines@example.org"), (True, "I am <EMAIL_ADDRESS>")])
def test_the_live_turn_goes_as_typed_unless_the_tenant_says_otherwise(api, model_server, scrub, sent):
    define(api)
    Tenant.objects.update(scrub_model_input=scrub)
    model_server.default = completion("Hello ines@example.org")
    run(api, "I am ines@example.org")
    assert model_server.requests[0]["messages"][-1]["content"] == sent
    assert stored(api) == [("user", "I am <EMAIL_ADDRESS>"), ("assistant", "Hello <EMAIL_ADDRESS>")]
    assert tables_holding("ines@") == set()


def test_with_no_provider_a_run_lists_what_it_recalls(api):
    define(api, graph=True)
    assert "recall nothing" in run(api, "I work on Shirube.").json()["output"]
    work()
    result = run(api, "What about Shirube?").json()
    assert result["model"] == "recall-only"
    assert "WORKS_ON → (Project) Shirube" in result["output"]


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        (Reply({"error": {"message": "bad key hunter2"}}, status=401), 502),
        (Reply({}, status=429), 502),
        (Reply({}, status=500), 502),
        (Reply(b"<html>"), 502),
        (Reply({"choices": []}), 502),
        (completion(None), 502),
        (Reply(hang=True), 504),
    ],
)
def test_a_providers_failure_is_a_clear_error_and_stores_nothing(api, model_server, settings, reply, status):
    define(api)
    settings.SHIRUBE_MODEL_TIMEOUT_SECONDS = 1
    model_server.default = reply
    response = run(api, "Hello")
    assert response.status_code == status
    assert "provider" in response.json()["error"]["message"]
    assert "hunter2" not in response.content.decode()
    assert stored(api) == []


def test_nul_bytes_and_half_characters_in_the_prompt_and_the_answer(api, model_server):
    define(api)
    model_server.default = completion("Hi\0 there \ud83d")
    response = run(api, "Hello\0 \ud83d", headers={"Idempotency-Key": "k"})
    assert (response.status_code, response.json()["output"]) == (200, "Hi there \ufffd")
    assert stored(api) == [("user", "Hello \ufffd"), ("assistant", "Hi there \ufffd")]


def test_a_retried_run_does_not_call_the_model_again(api, model_server):
    define(api)
    first, second = (run(api, "Hello", headers={"Idempotency-Key": "k"}).json() for _ in range(2))
    assert first == second
    assert (len(model_server.requests), len(stored(api))) == (1, 2)


def test_a_run_needs_the_read_scope_too(api):
    define(api, graph=True)
    assert run(api.with_scopes("write"), "Hello").status_code == 403
