"""One request of the Responses protocol: what the provider is asked, and what comes back."""

import json
from functools import partial

import openai
import pytest

from memory.models import Tenant
from tests.shirube_site.agents.test_run_records import meanwhile
from tests.shirube_site.agents.test_runs import define, stored
from tests.shirube_site.integrations.chat.test_chat import sessions
from tests.shirube_site.integrations.responses.conftest import WEATHER, answer_calls, ask, read_events, read_sent
from tests.support.api import work
from tests.support.database import tables_holding
from tests.support.model_server import Reply, calling, chunk, completion

IMAGE = {"type": "input_image", "image_url": "data:image/png;base64,AAAA", "detail": "low"}
streams = pytest.mark.parametrize("stream", [False, True])


@streams
def test_memory_is_added_and_the_options_are_translated(api, client, model_server, stream):
    define(api, graph=True)
    api.say("I live in Porto.")
    model_server.default = completion("Noted.")
    file = {"filename": "a.pdf", "file_data": "data:application/pdf;base64,AAAA"}
    parts = [{"type": "input_text", "text": "Where do I live? I use Rust."}, IMAGE, {"type": "input_file", **file}]
    schema = {"name": "town", "schema": {"type": "object"}, "strict": True}

    response = ask(
        client,
        [{"role": "developer", "content": "In French."}, {"role": "user", "content": parts}],
        stream=stream,
        instructions="Rhyme.",
        text={"format": {"type": "json_schema", **schema}},
        reasoning={"effort": "low", "summary": "auto"},
        max_output_tokens=90,
        temperature=0.5,
        tools=[WEATHER],
        tool_choice={"type": "function", "name": "weather"},
        include=["reasoning.encrypted_content"],
        metadata={"ticket": "Zebedee"},
    )

    [request] = model_server.requests
    system, user = request["messages"]
    assert system["content"].startswith("Be brief.\n\nRhyme.\n\nIn French.\n\nThe following")
    assert "Porto" in system["content"]
    assert user["content"] == [
        {"type": "text", "text": "Where do I live? I use Rust."},
        {"type": "image_url", "image_url": {"url": IMAGE["image_url"], "detail": "low"}},
        {"type": "file", "file": file},
    ]
    translated = {
        "response_format": {"type": "json_schema", "json_schema": schema},
        "reasoning_effort": "low",
        "max_tokens": 90,
        "temperature": 0.5,
        "tools": [{"type": "function", "function": {name: WEATHER[name] for name in WEATHER.keys() - {"type"}}}],
        "tool_choice": {"type": "function", "function": {"name": "weather"}},
    }
    assert request | translated == request and request.keys().isdisjoint(["user", "metadata", "store", "include"])
    assert (response.output_text, response.status, response.usage.total_tokens) == ("Noted.", "completed", 14)
    assert (response.metadata, response.instructions) == ({"ticket": "Zebedee"}, "Rhyme.")
    assert api.get(f"/runs/{response.shirube['run_id']}")["via"] == "responses"
    assert stored(api)[1:] == [("user", "Where do I live? I use Rust."), ("assistant", "Noted.")]
    work()
    assert "@user USES Rust" in api.facts()
    assert tables_holding("Zebedee") == set()


@streams
def test_the_callers_tools_are_handed_back_and_ours_are_not(api, client, model_server, stream):
    define(api, tools=True)
    towns = [("weather", {"town": town}) for town in ("Porto", "Graz")]
    model_server.replies += [calling(("save_memory", {"content": "Ada sails."}), content="Saved."), calling(*towns)]
    question = {"role": "user", "content": "Is it windy?"}

    first = ask(client, [question], tools=[WEATHER], stream=stream)

    message, *calls = first.output
    assert (message.content[0].text, [json.loads(call.arguments) for call in calls]) == (
        "Saved.",
        [given for _, given in towns],
    )
    assert len(api.get("/memories", user_id="ada")["results"]) == 1
    ask(client, [question, *first.output, *answer_calls(first, "Yes")], tools=[WEATHER], stream=stream)
    assert read_sent(model_server) == ["Is it windy?", ">Saved.(weather)(weather)", "=Yes", "=Yes"]
    assert sessions(api) == [["Is it windy?", ">Saved.", ">Noted."]]


def test_forbidding_calls_takes_the_memory_tools_away_too(api, client, model_server):
    define(api, tools=True)
    for choice in ("auto", "none"):
        ask(client, "Hello", tools=[], tool_choice=choice, parallel_tool_calls=False)
    offered, forbidden = model_server.requests
    assert len(offered["tools"]) == 3 and forbidden.keys() == {"model", "messages"}


def test_the_events_of_a_stream_come_in_order(api, model_server):
    define(api)
    call = {"index": 0, "id": "c", "type": "function", "function": {"name": "weather", "arguments": "{}"}}
    deltas = [{"reasoning_content": "Hm"}, {"reasoning_content": "m."}, {"content": "One "}, {"content": "moment."}]
    model_server.default = Reply(chunks=[*map(chunk, deltas), chunk({"tool_calls": [call]}, "tool_calls")])

    request = {"model": "helper", "user": "ada", "input": "Hi", "tools": [WEATHER], "stream": True}
    events = read_events(api.request("POST", "/responses", request))

    assert " ".join(event["type"].removeprefix("response.") for event in events) == (
        "created in_progress output_item.added reasoning_summary_part.added reasoning_summary_text.delta "
        "reasoning_summary_text.delta reasoning_summary_text.done reasoning_summary_part.done "
        "output_item.added content_part.added output_text.delta output_text.delta output_text.done content_part.done "
        "output_item.done output_item.done output_item.added function_call_arguments.delta "
        "function_call_arguments.done output_item.done completed"
    )
    reasoning, message, _ = output = events[-1]["response"]["output"]
    assert output == [event["item"] for event in events if event["type"] == "response.output_item.done"]
    assert (reasoning["summary"][0]["text"], message["content"][0]["text"]) == ("Hmm.", "One moment.")


@streams
def test_a_refusal_and_an_answer_that_was_cut(api, client, model_server, stream):
    define(api)
    model_server.replies += [completion(None, refusal="I cannot."), completion("", finish_reason="length")]
    assert ask(client, "a", stream=stream).output[0].content[0].refusal == "I cannot."
    cut = ask(client, "b", stream=stream)
    assert (cut.status, cut.incomplete_details.reason, cut.output_text) == ("incomplete", "max_output_tokens", "")


def test_an_error_has_its_status_before_the_first_event_and_is_an_event_after(api, client, model_server):
    define(api)
    model_server.default = Reply({}, 429)
    with pytest.raises(openai.RateLimitError):
        ask(client, "Hello", stream=True)
    model_server.default = Reply(chunks=[chunk({"content": "Well"})])
    with pytest.raises(openai.APIError, match="ended before"):
        ask(client, "Hello", stream=True)
    request = {"model": "helper", "user": "ada", "input": "Hello", "stream": True}
    *_, error, failed = read_events(api.request("POST", "/responses", request))
    assert (error["code"], failed["response"]["status"]) == ("provider_error", "failed")
    assert stored(api) == []

    model_server.default = completion("Hi")
    broken_off = {"type": "item_reference", "id": failed["response"]["output"][0]["id"]}
    ask(client, [{"role": "user", "content": "Hello"}, broken_off, {"role": "user", "content": "Again"}])
    assert sessions(api) == [["Hello", "Again", ">Hi"]]


def test_what_cannot_be_served_is_named_and_reaches_no_provider(api, client, model_server):
    define(api)

    def saying(*parts):
        return {"input": [{"role": "user", "content": list(parts)}]}

    for options, param, named in [
        ({"tools": [WEATHER, {"type": "web_search"}]}, "tools.1", "web_search"),
        ({"tools": [{"type": "custom", "name": "a"}]}, "tools.0", "custom"),
        ({"tool_choice": {"type": "file_search"}}, "tool_choice", "file_search"),
        ({"tool_choice": "required"}, "tool_choice", "no tools"),
        ({"background": True}, "background", "cannot serve"),
        ({"conversation": "conv_1"}, "conversation", "previous_response_id"),
        ({"prompt": {"id": "p"}}, "prompt", "instructions"),
        ({"truncation": "auto"}, "truncation", "cannot serve"),
        ({"include": ["file_search_call.results"]}, "include.0", "file_search_call"),
        ({"extra_body": {"api_base": model_server.url}}, "api_base", "Unknown"),
        ({"input": []}, "input", "at least one"),
        ({"input": "a" * 64_001}, "input.0", "64000"),
        ({"input": [{"type": "computer_call"}]}, "input.0", "computer_call"),
        ({"input": [{"role": "tool", "content": "a"}]}, "input.0", "role"),
        ({"input": [{"type": "reasoning"}]}, "input", "nothing to answer"),
        ({"input": [{"type": "function_call_output", "call_id": "c", "output": ""}]}, "input", "its function_call"),
        (saying({"type": "input_audio"}), "input.0", "input_audio"),
        (saying({"type": "input_file", "file_url": model_server.url}), "input.0", "file_url"),
        ({"user": None}, "user", "whose memory"),
        ({"extra_headers": {"Shirube-User": "bo"}}, "user", "differs"),
    ]:
        with pytest.raises(openai.BadRequestError, match=named) as raised:
            ask(client, "Hello", **options)
        assert raised.value.param == param
    with pytest.raises(openai.NotFoundError, match="No agent has this name"):
        ask(client, "Hello", model="nobody")
    assert model_server.requests == []
    assert ask(client, "Hello", background=False, truncation="disabled", conversation=None).output_text == "Noted."


def test_a_bound_key_is_refused_as_on_chat(api):
    api.send("Hello")
    key = api.post("/keys", name="own", user_id="ada", scopes=["read", "write"])["api_key"]
    for path in ("/chat/completions", "/responses"):
        reply = api.request("POST", path, {}, headers={"Authorization": f"Bearer {key}"})
        assert (reply.status_code, reply.json()["error"]["code"]) == (403, "bound_key")


def test_scrub_model_input_covers_every_item(api, client, model_server):
    define(api)
    Tenant.objects.update(scrub_model_input=True)
    mail = "ines@example.org"
    items = [
        {"role": "user", "content": f"Write to {mail}"},
        {"type": "function_call", "call_id": "c", "name": "send", "arguments": json.dumps({"to": mail})},
        {"type": "function_call_output", "call_id": "c", "output": [{"type": "input_text", "text": mail}]},
    ]
    ask(client, items, instructions=mail)
    sent = json.dumps(model_server.requests)
    assert (sent.count("example.org"), sent.count("<EMAIL_")) == (0, 4)
    with pytest.raises(openai.BadRequestError, match=r"input: .* cannot be scrubbed"):
        ask(client, [{"role": "user", "content": [IMAGE]}])


@streams
def test_a_retry_with_an_idempotency_key_is_replayed_scrubbed(api, client, model_server, stream):
    define(api)
    model_server.default = calling(("weather", {"to": "ines@example.org"}), content="For ines@example.org")
    options = {"tools": [WEATHER], "stream": stream, "instructions": "Hi", "extra_headers": {"Idempotency-Key": "k"}}
    first, again = (ask(client, "Hello", **options) for _ in range(2))
    assert (again.id, again.instructions, len(model_server.requests)) == (first.id, "Hi", 1)
    assert (first.output_text, again.output_text) == ("For ines@example.org", "For <EMAIL_ADDRESS>")
    assert json.loads(again.output[1].arguments) == {"to": "<EMAIL_ADDRESS>"}


def test_a_stream_whose_twin_finished_first_says_so(api, client, model_server):
    define(api)
    twin = partial(ask, client, "Hello", stream=True, extra_headers={"Idempotency-Key": "k"})
    model_server.replies.append(meanwhile(twin))
    with pytest.raises(openai.APIError, match="finished first"):
        twin()
    assert (twin().output_text, len(model_server.requests)) == ("Noted.", 2)
    assert sessions(api) == [["Hello", ">Noted."]]


def test_nul_bytes_and_half_characters(api, model_server):
    define(api, memory=True)
    odd, previous = "a\0 \ud83d", None
    call = {"type": "function_call", "call_id": odd, "name": odd, "arguments": odd}
    items = [{"role": role, "content": odd} for role in ("system", "user")]
    model_server.replies += [calling(("weather", odd), content=odd)]
    for given in (items, odd, [call, {"type": "function_call_output", "call_id": odd, "output": odd}], "b"):
        request = {"model": "helper", "user": "ada", "instructions": odd, "tools": [WEATHER]}
        previous = api.post("/responses", **request, input=given, previous_response_id=previous)["id"]
    assert sessions(api)[0][:3] == ["a \ufffd", ">a \ufffd", "a \ufffd"]


@streams
def test_with_no_provider_it_is_recall_only(api, client, stream):
    define(api, graph=True)
    api.say("I live in Porto.")
    response = ask(client, "Where do I live?", stream=stream)
    assert (response.model, "Porto" in response.output_text) == ("recall-only", True)
    ask(client, "And now?", after=response, stream=stream)
    assert sessions(api)[1:] == [["Where do I live?", "And now?"]]


def test_an_error_names_a_key_without_its_half_character(api):
    reply = api.request("POST", "/responses", {"model": "helper", "input": "a", "metadata": {"\ud800": []}})
    assert reply.json()["error"]["param"] == "metadata.\ufffd"
