"""Runs and chat completions through the real web server, which finishes them on its event loop."""

import asyncio
import json
import socket
import uuid
from contextlib import aclosing, closing

import openai
import pytest
from shirube_client import AsyncShirube, Shirube

from shirube_site.web.thread_pool import POOL
from tests.live.conftest import connect
from tests.support.model_server import SILENCE, ModelServer, Reply, chunk, completion
from tests.support.server import wait_until

BEGUN = Reply(chunks=[chunk({"content": "Well"}), SILENCE])


@pytest.fixture(scope="module")
def key(server):
    return server.create_tenant(f"runs-{uuid.uuid4().hex[:6]}")


@pytest.fixture(scope="module")
def model(server, key):
    """It is not the default provider, so the server's other tenants go on having none."""
    with ModelServer() as model, connect(server, key) as api:
        server.arrange("provider", "add", "stand-in", "--url", model.url)
        agent = {"name": "helper", "instructions": "", "provider": "stand-in", "graph": True}
        api.post("/agents", json=agent).raise_for_status()
        yield model


@pytest.fixture
def api(server, key, model):
    model.requests.clear()
    model.abandoned.clear()
    with connect(server, key) as client:
        yield client


@pytest.fixture
def client(server, key):
    with openai.OpenAI(base_url=f"{server.url}/api/v1", api_key=key, max_retries=0) as opened:
        yield opened


def post_raw(server, key, path, body):
    """A connection that has sent its request, and reads nothing."""
    payload = json.dumps(body)
    head = f"POST /api/v1{path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {key}\r\n"
    connection = socket.create_connection(("127.0.0.1", server.port))
    connection.sendall(f"{head}Content-Length: {len(payload)}\r\n\r\n{payload}".encode())
    return connection


def wait_for_runs(api, count, **query):
    def read():
        runs = api.get("/runs", params=query).json()["results"]
        return len(runs) == count and runs

    return wait_until(read, f"{count} runs with {query}")


def test_an_app_gains_memory_by_its_base_url(server, api, client, model):
    model.default = completion("Good to know.")
    ask = {"model": "helper", "user": "ada"}
    reply = client.chat.completions.create(messages=[{"role": "user", "content": "I live in Porto."}], **ask)
    assert (reply.choices[0].message.content, len(reply._request_id)) == ("Good to know.", 32)
    api.post("/graph/flush").raise_for_status()

    with client.chat.completions.stream(messages=[{"role": "user", "content": "Where do I live?"}], **ask) as stream:
        assert stream.get_final_completion().choices[0].message.content == "Good to know."

    assert "LIVES_IN → (Place) Porto" in model.requests[-1]["messages"][0]["content"]
    assert [agent.id for agent in client.models.list()] == ["helper"]
    with pytest.raises(openai.AuthenticationError):
        client.with_options(api_key="wrong").models.list()
    model.default = Reply({}, status=429)
    with pytest.raises(openai.RateLimitError):
        client.chat.completions.create(messages=[{"role": "user", "content": "Hello"}], stream=True, **ask)
    assert "POST /api/v1/chat/completions 429" in server.output


def test_text_arrives_as_it_is_written_and_leaving_cancels_the_call(api, client, model):
    model.default = BEGUN
    messages = [{"role": "user", "content": "Tell me a story."}]
    with client.chat.completions.create(model="helper", user="bo", messages=messages, stream=True) as stream:
        assert next(stream).choices[0].delta.content == "Well"
        assert model.abandoned == []
    wait_until(lambda: model.abandoned, "the provider's connection to close", 30)
    wait_for_runs(api, 1, user_id="bo", status="cancelled")

    with api.stream("POST", "/agents/helper/runs", json={"user_id": "bo", "prompt": "Go on.", "stream": True}) as run:
        assert next(run.iter_lines()) == "event: delta"
    wait_until(lambda: len(model.abandoned) == 2, "the provider's connection to close", 30)
    runs = wait_for_runs(api, 2, user_id="bo", status="cancelled")
    assert [api.get(f"/runs/{run['id']}").json()["output"] for run in runs] == ["Well", "Well"]
    assert all(run["usage"]["total_tokens"] for run in runs)
    found = api.post("/search", json={"user_id": "bo", "query": "story"}).json()["results"]
    assert [hit["content"] for hit in found] == ["Tell me a story."]


def test_closing_the_python_clients_stream_cancels_the_call(server, key, api, model):
    def see_it_cancelled(count):
        wait_until(lambda: len(model.abandoned) == count, "the provider's connection to close", 30)
        wait_for_runs(api, count, user_id="di", status="cancelled")

    async def leave():
        async with AsyncShirube(server.url, key, timeout=120) as shirube:
            async with aclosing(shirube.agents.stream("helper", "Go on.", user_id="di")) as events:
                assert ((await anext(events))["text"], len(model.abandoned)) == ("Well", 1)
            await asyncio.to_thread(see_it_cancelled, 2)

    api.post("/memories", json={"user_id": "di", "content": "Di rows."}).raise_for_status()
    # The clients stay open meanwhile: closing one would drop its connections anyway.
    model.default = BEGUN
    with Shirube(server.url, key, timeout=120) as shirube:
        with closing(shirube.agents.stream("helper", "Go on.", user_id="di")) as events:
            assert (next(events)["text"], len(model.abandoned)) == ("Well", 0)
        see_it_cancelled(1)
    asyncio.run(leave())


def test_more_silent_calls_than_threads_hold_up_nothing_and_end_with_their_clients(server, key, api, model):
    model.default, count = Reply(hang=True), POOL.size + 4
    api.post("/memories", json={"user_id": "cy", "content": "Cy sails."}).raise_for_status()
    bodies = [{"user_id": "cy", "prompt": "Hello", "stream": at % 2 == 0} for at in range(count)]
    waiting = []
    try:
        # One by one: threads are started on demand, and each keeps a database connection for the later tests.
        for body in bodies:
            waiting.append(post_raw(server, key, "/agents/helper/runs", body))
            wait_until(lambda: len(model.requests) == len(waiting), "the call to reach the provider", 30)
        wait_for_runs(api, count, user_id="cy", status="running")
        assert model.abandoned == []
    finally:
        for connection in waiting:
            connection.close()
    wait_until(lambda: len(model.abandoned) == count, "the provider's connections to close", 30)
    wait_for_runs(api, count, user_id="cy", status="cancelled")
