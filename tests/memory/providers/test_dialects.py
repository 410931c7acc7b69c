"""Runs, chat completions and extraction against a stand-in that is as strict as each real provider."""

import json

import httpx
import pytest

from memory.models import Tenant
from memory.privacy.scrubbing import scrub_text
from memory.providers.answers import Answer
from memory.providers.checks import SCHEMA, try_provider
from memory.providers.services import find_service
from tests.graphapp.workers.llm.answers import answer, fact, job_of, memories_of, memory
from tests.shirube_site.agents.test_run_tools import events
from tests.shirube_site.agents.test_runs import define, run, stored
from tests.shirube_site.integrations.chat.test_chat import WEATHER, turns
from tests.support import dialects
from tests.support.api import work
from tests.support.database import tables_holding
from tests.support.dialects import DIALECTS, SIGNATURE, WHOLE_THOUGHT, refuse
from tests.support.model_server import ModelServer, calling, chunk, completion

LOOK_UP = calling(("recall_memory", {"query": "Where?"}), ("query_graph", {"from": "@user"}))
# Fields that are refused once, and from then on left out.
REFUSALS = {dialects.OpenAi: 1, dialects.Mistral: 1, dialects.DeepSeek: 1}


def name_of(value):
    return type(value).__name__ if isinstance(value, dialects.Dialect) else ""


def chat(api, *messages, **fields):
    return api.request(
        "POST", "/chat/completions", {"model": "helper", "user": "ada", "messages": turns(*messages)} | fields
    )


@pytest.mark.parametrize("dialect", DIALECTS, ids=name_of)
def test_tools_extraction_and_summaries_work_with(api, model_server, settings, dialect):
    model_server.dialect, settings.SHIRUBE_CHAT_OPTIONS = dialect, dialect.options
    define(api, tools=True, options={"max_completion_tokens": 900})
    model_server.replies += [LOOK_UP, completion("In Porto.")] * 2
    plain, streamed = run(api, "Where?").json(), events(run(api, "Where?", stream=True))
    assert "".join(data["text"] for name, data in streamed if name == "delta") == "In Porto."
    for result in (plain, streamed[-1][1]):
        assert (result["output"], result["usage"]["prompt_tokens"]) == ("In Porto.", 22)
        assert not {"usage_estimated", "tool_failed"} & set(result["warnings"])
    plain_turn, streamed_turn = (request["messages"][-3] for request in model_server.requests[1::2])
    assert plain_turn == streamed_turn and len(plain_turn["tool_calls"]) == 2
    assert (WHOLE_THOUGHT in str(plain_turn)) == bool(dialect.deltas)

    api.patch("/graph/settings", llm_extraction=True)
    found = fact("Works_at", "Halvern", quote="Halvern pays me.", to_type="organization")
    model_server.replies += [answer(found), answer(memory("Halvern pays the user."))]
    sent = api.say("Halvern pays me.", session_id="pay")
    api.post(f"/sessions/{sent['session_id']}/end", user_id="ada")
    work()
    assert (job_of(api, sent)["fallback"], api.facts()) == (False, {"@user WORKS_AT Halvern"})
    assert [each["metadata"] for each in memories_of(api)] == [{"summary": True}]

    assert list(map(dialect.read_limit, model_server.requests)) == [900] * 4 + [4096] * 2
    assert len(model_server.refused) == REFUSALS.get(type(dialect), 0)
    assert tables_holding("In Porto") and not tables_holding("marmot")
    model_server.default = completion('{"word": "OK"}')
    assert [outcome.works for outcome in try_provider(find_service(), embeddings=False)] == [True] * 3


def ask_for(schema):
    return {"response_format": {"type": "json_schema", "json_schema": {"schema": schema}}}


BARE_TURN = {"messages": [LOOK_UP.body["choices"][0]["message"]]}


def test_each_dialect_refuses_what_its_provider_does():
    limited = SCHEMA | {"properties": {"word": {"type": "array", "maxItems": 5, "items": {"type": "string"}}}}
    with ModelServer() as server, httpx.Client() as client:
        for server.dialect, fields, said in [
            (dialects.OpenAi(), {"tools": [WEATHER]}, "reasoning_effort"),
            (dialects.OpenAi(), {"max_tokens": 9}, "max_completion_tokens"),
            (dialects.OpenAi(), ask_for(SCHEMA | {"required": []}), "required"),
            (dialects.Anthropic(), ask_for(limited), "maxItems"),
            (dialects.Anthropic(), BARE_TURN, "signature"),
            (dialects.OpenRouter(), BARE_TURN, "signature"),
            (dialects.DeepSeek(), BARE_TURN | {"tools": [WEATHER]}, "reasoning_content"),
            (dialects.DeepSeek(), ask_for(SCHEMA), "response_format"),
            (dialects.Mistral(), {"max_completion_tokens": 9}, "extra_forbidden"),
            (dialects.Mistral(), {"stream": True, "stream_options": {"include_usage": True}}, "extra_forbidden"),
            (dialects.Gemini(), BARE_TURN, "thought_signature"),
        ]:
            url, request = f"{server.url}/chat/completions", {"model": "any", "messages": turns("Hello")}
            assert client.post(url, json=request).status_code == 200
            reply = client.post(url, json=request | fields)
            assert reply.status_code in (400, 422) and said in reply.text
    assert dialects.Ollama().read_limit({"max_completion_tokens": 9}) is None


def gather(response):
    """The message, as a client puts it together from a stream."""
    gathered = Answer("")
    for line in response.content.decode().splitlines():
        if line.startswith("data: {"):
            gathered.take_chunk(json.loads(line.removeprefix("data: ")))
    return gathered.as_turn(list(gathered.calls.values()))


def test_a_callers_tool_round_keeps_its_signatures_through_the_scrubber(api, model_server):
    define(api, tools=True)
    Tenant.objects.update(scrub_model_input=True)
    assert scrub_text(SIGNATURE).findings
    for model_server.dialect in (dialects.Anthropic(), dialects.OpenRouter(), dialects.Gemini()):
        for stream in (False, True):
            model_server.replies += [LOOK_UP, calling(("query_graph", {}), ("weather", {}))]
            first = chat(api, "Rain?", tools=[WEATHER], stream=stream)
            turn = gather(first) if stream else first.json()["choices"][0]["message"]
            [call] = turn["tool_calls"]
            result = {"role": "tool", "tool_call_id": call["id"], "content": "Dry."}
            assert chat(api, "Rain?", turn, result, tools=[WEATHER]).status_code == 200
            assert SIGNATURE in json.dumps(model_server.requests[-1])
    assert model_server.refused == []


def test_earlier_turns_that_have_lost_their_reasoning_are_still_taken(api, model_server):
    define(api, tools=True, sessions=True)
    model_server.dialect = dialects.DeepSeek()
    assert [run(api, "Hello", session_id="one").status_code for _ in range(3)] == [200] * 3
    model_server.dialect = dialects.Gemini()
    result = {"role": "tool", "tool_call_id": "call_0", "content": "Dry."}
    assert chat(api, "Rain?", *BARE_TURN["messages"], result).status_code == 200
    assert len(model_server.refused) == 2


def test_reasoning_is_no_way_round_the_scrubber(api, model_server):
    define(api)
    Tenant.objects.update(scrub_model_input=True)
    mail, block = "ines@example.org", dialects.Anthropic.BLOCK
    turn = {
        "role": "assistant",
        "content": [{"type": "thinking", "thinking": [{"type": "text", "text": mail}]}],
        "reasoning_content": mail,
        "thinking_blocks": [block | {"thinking": mail}, block],
        "extra_content": {"signature": mail},
    }
    chat(api, "Hello", turn, "Well?", chat_template_kwargs={"note": mail})
    [sent] = model_server.requests
    assert (mail in str(sent), str(sent).count("<EMAIL_"), sent["messages"][-2]["thinking_blocks"]) == (
        False,
        4,
        [block],
    )


def test_a_client_gets_content_as_text_and_its_token_limit_under_the_name_that_is_taken(api, model_server):
    define(api)
    model_server.dialect = dialects.Mistral()
    assert chat(api, "Hello", max_completion_tokens=9).json()["choices"][0]["message"]["content"] == "Noted."
    assert gather(chat(api, "Again", max_completion_tokens=9, stream=True))["content"] == "Noted."
    # The server behind the address has changed.
    model_server.dialect = dialects.OpenAi()
    for _ in range(2):
        chat(api, "More", max_tokens=9)
    assert (list(map(model_server.dialect.read_limit, model_server.requests)), len(model_server.refused)) == (
        [9] * 4,
        3,
    )
    assert {text for role, text in stored(api) if role == "assistant"} == {"Noted."}


def test_a_token_limit_that_was_ignored_is_renamed_from_then_on(api, model_server):
    define(api)
    model_server.dialect = dialects.Ollama()
    # Each answer has three tokens.
    for limit in (3, 2, 2):
        chat(api, "Hello", max_completion_tokens=limit)
    assert list(map(model_server.dialect.read_limit, model_server.requests)) == [None, None, 2]


def test_only_a_field_that_is_not_taken_is_reworded_and_only_once(api, model_server):
    define(api)
    for said, fields, attempts in [
        ("max_tokens is too large: 9.", {"max_tokens": 9}, 1),
        ("Unsupported: max_tokens, max_completion_tokens.", {"max_tokens": 9}, 3),
        ("This response_format type is unavailable now", ask_for(SCHEMA), 1),
    ]:
        model_server.requests.clear()
        model_server.default = refuse(said)
        assert (chat(api, "Hello", **fields).status_code, len(model_server.requests)) == (400, attempts)


def test_streamed_calls_that_share_an_index_stay_apart():
    gathered = Answer("")
    for call in LOOK_UP.body["choices"][0]["message"]["tool_calls"]:
        gathered.take_chunk(chunk({"tool_calls": [call | {"index": 0}]}))
    assert list(gathered.calls.values()) == LOOK_UP.body["choices"][0]["message"]["tool_calls"]
