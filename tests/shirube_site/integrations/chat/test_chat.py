"""The OpenAI-compatible endpoint, through the real client. Its requests are handed to Django in this process."""

import json

import httpx2
import openai
import pytest
from openai.lib.streaming.chat import ChatCompletionStreamState

from memory.models import Message, Tenant
from memory.tenancy.subjects import find_subject
from tests.shirube_site.agents.test_run_records import meanwhile
from tests.shirube_site.agents.test_runs import define, stored
from tests.support.api import work
from tests.support.database import at_once, tables_holding
from tests.support.model_server import Reply, calling, chunk, completion

WEATHER = {"type": "function", "function": {"name": "weather", "parameters": {"type": "object"}}}
IMAGE = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}


@pytest.fixture
def client(api):
    def forward(request):
        kept = {name: request.headers[name] for name in ("Idempotency-Key", "Shirube-User") if name in request.headers}
        reply = api.request(request.method, request.url.path, request.content, headers=kept)
        return httpx2.Response(reply.status_code, headers=dict(reply.headers), content=reply.content)

    transport = httpx2.Client(transport=httpx2.MockTransport(forward))
    return openai.OpenAI(base_url="http://127.0.0.1", api_key=api.key, http_client=transport, max_retries=0)


def turns(*texts):
    """A text that starts with ">" is the assistant's."""
    return [
        {"role": "assistant" if text[0] == ">" else "user", "content": text.lstrip(">")}
        if isinstance(text, str)
        else text
        for text in texts
    ]


def ask(client, *texts, stream=False, **options):
    request = {"model": "helper", "user": "ada", "messages": turns(*texts)} | options
    if not stream:
        return client.chat.completions.create(**request)
    state = ChatCompletionStreamState()
    for part in client.chat.completions.create(stream=True, stream_options={"include_usage": True}, **request):
        state.handle_chunk(part)
    return state.current_completion_snapshot


def sessions(api, user_id="ada"):
    """What was stored, as `turns` takes it, by session."""
    found = {}
    with api.scope():
        for message in Message.objects.filter(subject=find_subject(user_id)).order_by("sequence"):
            found.setdefault(message.session_id, []).append(">" * (message.role == "assistant") + message.content)
    return list(found.values())


@pytest.mark.parametrize("stream", [False, True])
def test_memory_is_added_and_the_rest_passes_through(api, client, model_server, stream):
    define(api, graph=True, model="small")
    api.say("I live in Porto.")
    parts = {"role": "user", "content": [{"type": "text", "text": "Where do I live? I use Rust."}, IMAGE]}
    options = {"temperature": 0.2, "stop": ["\n"], "seed": 1, "max_completion_tokens": 9}

    reply = ask(client, {"role": "system", "content": "Rhyme."}, parts, stream=stream, **options)

    [request] = model_server.requests
    assert request.keys() - {"stream", "stream_options"} == {"model", "messages", *options}
    assert request | options | {"model": "small"} == request
    system, sent = request["messages"]
    assert system["content"].startswith("Be brief.\n\nRhyme.\n\nThe following") and "Porto" in system["content"]
    assert sent == parts
    [choice] = reply.choices
    assert (choice.message.role, choice.message.content, choice.finish_reason) == ("assistant", "Noted.", "stop")
    assert reply.usage.total_tokens == 14
    assert stored(api)[1:] == [("user", "Where do I live? I use Rust."), ("assistant", "Noted.")]
    work()
    assert "@user USES Rust" in api.facts()


def test_usage_is_counted_but_streamed_only_on_request(api, client, model_server):
    define(api)
    parts = list(client.chat.completions.create(model="helper", user="ada", messages=turns("Hi"), stream=True))
    assert all(part.choices and "usage" not in part.to_dict() for part in parts)
    assert [part.choices[0].finish_reason for part in parts] == [None, "stop"]
    assert api.get(f"/runs/{parts[-1].shirube['run_id']}")["usage"]["total_tokens"] == 14


HISTORIES = {
    "resent": (["a", "a >1 b", "a >1 b >2 c"], ["a >1 b >2 c >3"]),
    "the same turn twice": (["a", "a >1 a", "a >1 a >2 a"], ["a >1 a >2 a >3"]),
    "trimmed": (["a", "a >1 b", "b >2 c", ">3 d"], ["a >1 b >2 c >3 d >4"]),
    "regenerated": (["a", "a", "a >2 b", "a >2 b", "a >2 b >4 c", "a >2 b"], ["a >1 >2 b >3 >4 c >5 >6"]),
    "the last turn edited": (["a", "a >1 b", "a >1 c"], ["a >1 b >2 c >3"]),
    "an earlier turn edited": (["a", "a >1 b", "x >1 b >y c"], ["a >1 b >2", "c >3"]),
    "an answer edited": (["a", "a >y b"], ["a >1 b >2"]),
    "two at once": (["a", "x", "a >1 b", "x >2 y"], ["a >1 b >3", "x >2 y >4"]),
    "lone turns": (["a", "b", "a"], ["a >1", "b >2", "a >3"]),
    "examples in the prompt": (["x >y a b"], ["a b >1"]),
    "only the person's turns": (["a", "a b", "b c"], ["a >1 b >2 c >3"]),
}


def test_history_is_stored_once(api, model_server):
    define(api)
    for name, (requests, expected) in HISTORIES.items():
        for at, request in enumerate(requests, 1):
            model_server.default = completion(str(at))
            clock = {"role": "system", "content": f"It is {at} o'clock."}
            api.post("/chat/completions", model="helper", user=name, messages=turns(clock, *request.split()))
        assert [" ".join(session) for session in sessions(api, name)] == expected, name


def test_twins_store_once_and_history_brings_nothing_back(api, client, model_server):
    define(api, memory=True)
    at_once(*[lambda: ask(client, "I grow quillworts.")] * 2)
    assert sessions(api) == [["I grow quillworts.", ">Noted."]]
    work()
    ask(client, "I grow quillworts.", ">Noted.", "Do I grow quillworts?")
    assert model_server.requests[-1]["messages"][0]["content"] == "Be brief."
    ask(client, "Which plants do I grow?")
    assert "I grow quillworts." in model_server.requests[-1]["messages"][0]["content"]
    api.post("/users/forget", user_id="ada")
    ask(client, "I grow quillworts.", ">Noted.", "Hello")
    assert tables_holding("quillwort") == set()


def test_a_named_session_supplies_the_history(api, client, model_server):
    define(api, sessions=True)
    for _ in range(2):
        reply = ask(
            client, "Yes", user=openai.omit, extra_body={"session_id": "s"}, extra_headers={"Shirube-User": "bo"}
        )
    assert [message["content"] for message in model_server.requests[1]["messages"][1:]] == ["Yes", "Noted.", "Yes"]
    assert (reply.shirube["session_id"], len(api.get("/sessions/s/messages", user_id="bo")["results"])) == ("s", 4)


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("memory_tools", [False, True])
def test_the_callers_tools_are_handed_back_and_ours_are_not(api, client, model_server, stream, memory_tools):
    define(api, tools=memory_tools)
    ours = [("save_memory", {"content": "Ada sails."})] * memory_tools
    model_server.replies += [calling(("query_graph", {}))] * memory_tools
    model_server.replies += [calling(*ours, ("weather", {"town": "Porto"}), ("weather", {"town": "Graz"}))]

    [choice] = ask(client, "Is it windy?", tools=[WEATHER], stream=stream).choices

    calls = choice.message.tool_calls
    assert (choice.finish_reason, choice.message.role) == ("tool_calls", "assistant")
    assert [json.loads(call.function.arguments)["town"] for call in calls] == ["Porto", "Graz"]
    assert model_server.requests[0]["tools"][0] == WEATHER
    assert len(model_server.requests[0]["tools"]) == 1 + 3 * memory_tools
    assert len(api.get("/memories", user_id="ada")["results"]) == memory_tools
    back = [choice.message.to_dict(), *({"role": "tool", "tool_call_id": call.id, "content": "Yes"} for call in calls)]
    ask(client, "Is it windy?", *back, tools=[WEATHER], stream=stream)
    assert model_server.requests[-1]["messages"][2:] == back
    assert sessions(api) == [["Is it windy?", ">Noted."]]


def test_tool_call_deltas_without_an_index(api, client, model_server):
    define(api)
    calls = [{"id": name, "type": "function", "function": {"name": "weather", "arguments": "{}"}} for name in "ab"]
    model_server.default = Reply(chunks=[*(chunk({"tool_calls": [call]}) for call in calls), chunk({}, "tool_calls")])
    reply = ask(client, "Is it windy?", tools=[WEATHER], stream=True)
    assert [call.id for call in reply.choices[0].message.tool_calls] == ["a", "b"]


@pytest.mark.parametrize("stream", [False, True])
def test_refusals_and_empty_answers_come_as_they_are(api, client, model_server, stream):
    define(api)
    model_server.replies += [completion(None, refusal="I cannot."), completion("", finish_reason="length")]
    assert ask(client, "a", stream=stream).choices[0].message.refusal == "I cannot."
    [choice] = ask(client, "b", stream=stream).choices
    assert (choice.message.content, choice.finish_reason) == ("", "length")
    assert sessions(api) == [["a", ">I cannot."], ["b"]]


def test_the_providers_errors_become_the_right_exceptions(api, client, model_server):
    define(api)
    too_long = {"message": "hunter2", "code": "context_length_exceeded", "param": "messages"}
    for reply, kind, code, retry in [
        (Reply({"error": too_long}, 400), openai.BadRequestError, "context_length_exceeded", "false"),
        (Reply({}, 429, {"Retry-After": "7"}), openai.RateLimitError, "provider_rate_limited", None),
        (Reply({"error": {"message": "hunter2"}}, 401), openai.InternalServerError, "provider_error", "false"),
        (Reply({}, 503), openai.InternalServerError, "provider_error", None),
        (meanwhile(lambda: api.post("/users/forget", user_id="ada")), openai.ConflictError, "subject_erased", "false"),
    ]:
        model_server.default = reply
        with pytest.raises(kind) as raised:
            ask(client, "Hello")
        headers = raised.value.response.headers
        assert (raised.value.code, headers.get("X-Should-Retry")) == (code, retry)
        assert headers.get("Retry-After") == ("7" if kind is openai.RateLimitError else None)
        assert "hunter2" not in raised.value.message
    model_server.default = Reply(chunks=[chunk({"content": "Well"})])
    with pytest.raises(openai.APIError, match="ended before"):
        ask(client, "Hello", stream=True)
    assert stored(api) == []


def test_a_bad_request_is_named_and_reaches_no_provider(api, client, model_server):
    define(api)
    deep = json.loads("[" * 100 + "]" * 100)
    for options, param in [
        ({"user": openai.omit}, "user"),
        ({"extra_headers": {"Shirube-User": "bo"}}, "user"),
        ({"extra_body": {"api_base": model_server.url}}, "api_base"),
        ({"messages": []}, "messages"),
        ({"messages": [{"role": "user"}]}, "messages.0"),
        ({"messages": [{"role": [], "content": "a"}]}, "messages.0"),
        ({"messages": [{"role": "user", "content": [{"type": "text"}]}]}, "messages.0"),
        ({"messages": turns("a" * 64_001)}, "messages.0"),
        ({"tools": [1]}, "tools.0"),
        ({"extra_body": {"stop": deep}}, None),
    ]:
        with pytest.raises(openai.BadRequestError) as raised:
            ask(client, "Hello", **options)
        assert (raised.value.param, raised.value.type) == (param, "invalid_request_error")
    with pytest.raises(openai.NotFoundError, match="No agent has this name"):
        ask(client, "Hello", model="nobody")
    assert model_server.requests == []


def test_nul_bytes_and_half_characters(api, model_server):
    define(api, memory=True)
    model_server.default = completion("Hi\0 \ud83d")
    for history in (["a\0 \ud83d"], ["a\0 \ud83d", ">Hi\0 \ud83d", "\0b"]):
        api.post("/chat/completions", model="helper", user="ada", messages=turns(*history))
    assert sessions(api) == [["a \ufffd", ">Hi \ufffd", "b", ">Hi \ufffd"]]


def test_scrub_model_input_covers_every_message(api, client, model_server):
    define(api)
    mail = "ines@example.org"
    call = {
        "id": "c",
        "type": "function",
        "function": {"name": "send", "arguments": '{"to": "ines\\u0040example.org"}'},
    }
    messages = [
        {"role": "system", "content": f"The user is {mail}"},
        {"role": "user", "content": [{"type": "text", "text": f"Write to {mail}"}]},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c", "content": f"Sent to {mail}"},
    ]
    for scrub in (False, True):
        Tenant.objects.update(scrub_model_input=scrub)
        ask(client, *messages, user=mail, prediction={"type": "content", "content": mail})
    as_typed, scrubbed = map(json.dumps, model_server.requests)
    assert (as_typed.count("example.org"), scrubbed.count("example.org"), scrubbed.count("<EMAIL_")) == (5, 0, 5)
    with pytest.raises(openai.BadRequestError, match="cannot be scrubbed"):
        ask(client, {"role": "user", "content": [IMAGE]})
    assert tables_holding("ines@") == set()


@pytest.mark.parametrize("stream", [False, True])
def test_a_retry_with_an_idempotency_key_is_replayed_scrubbed(api, client, model_server, stream):
    define(api)
    model_server.default = calling(("weather", {"to": "ines@example.org"}), content="For ines@example.org")
    first, again = (
        ask(client, "Hello", tools=[WEATHER], stream=stream, extra_headers={"Idempotency-Key": "k"}) for _ in range(2)
    )
    message = again.choices[0].message
    assert (again.id, len(model_server.requests), message.content) == (first.id, 1, "For <EMAIL_ADDRESS>")
    assert json.loads(message.tool_calls[0].function.arguments) == {"to": "<EMAIL_ADDRESS>"}


@pytest.mark.parametrize("stream", [False, True])
def test_with_no_provider_it_is_recall_only(api, client, stream):
    define(api, graph=True)
    api.say("I live in Porto.")
    reply = ask(client, "Where do I live?", stream=stream)
    assert (reply.model, "Porto" in reply.choices[0].message.content) == ("recall-only", True)
    assert stored(api)[1:] == [("user", "Where do I live?")]
    assert [model.id for model in client.models.list()] == [client.models.retrieve("helper").id] == ["helper"]
