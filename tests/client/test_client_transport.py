"""The faults of a network, which a real server does not produce on demand. Each test runs with both clients."""

import asyncio
import inspect
import json
import pickle
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from types import SimpleNamespace

import httpx
import pytest
import shirube_client as sc
from shirube_client import transport

URL = "http://127.0.0.1:1/memory"


def refuse(status, code, **headers):
    body = {"error": {"code": code, "message": "No.", "fields": {"a": ["Bad."]}}, "request_id": "r1"}
    return httpx.Response(status, json=body, headers={name.replace("_", "-"): value for name, value in headers.items()})


class Chunks(httpx.SyncByteStream, httpx.AsyncByteStream):
    def __init__(self, text):
        self.data, self.closed = text.encode(), False

    def __iter__(self):
        return (bytes([byte]) for byte in self.data)

    async def __aiter__(self):
        for chunk in self:
            yield chunk

    def close(self):
        self.closed = True

    async def aclose(self):
        self.close()


def stream_of(chunks):
    return httpx.Response(200, stream=chunks, headers={"Content-Type": "text/event-stream"})


class Wire:
    def __init__(self, asynchronous):
        self.replies, self.requests, self.pauses = [], [], []
        kind, http = (sc.AsyncShirube, httpx.AsyncClient) if asynchronous else (sc.Shirube, httpx.Client)
        self.client = kind(
            URL, "key", http_client=http(transport=httpx.MockTransport(self.answer), follow_redirects=True)
        )

    def answer(self, request):
        self.requests.append(request)
        reply = self.replies.pop(0)
        if isinstance(reply, Exception):
            raise reply
        return httpx.Response(200, json=reply) if isinstance(reply, dict) else reply

    def __call__(self, use, *replies):
        self.replies[:], self.requests[:], self.pauses[:] = replies, [], []
        result = use(self.client)

        async def collect():
            return [item async for item in result] if inspect.isasyncgen(result) else await result

        if isinstance(self.client, sc.AsyncShirube):
            return asyncio.run(collect())
        return list(result) if inspect.isgenerator(result) else result


@pytest.fixture(params=[False, True], ids=["sync", "async"])
def wire(request, monkeypatch):
    wire = Wire(request.param)

    async def sleep(seconds):
        wire.pauses.append(seconds)

    monkeypatch.setattr(transport, "time", SimpleNamespace(sleep=wire.pauses.append))
    monkeypatch.setattr(transport, "asyncio", SimpleNamespace(sleep=sleep))
    return wire


def add(client):
    return client.memories.add("Tea", user_id="ada")


def stream(client):
    return client.agents.stream("guide", "Hello", user_id="ada")


def test_all_tries_of_a_creating_post_carry_one_key_and_back_off(wire):
    faults = httpx.ReadTimeout(""), httpx.Response(502, text="<html>"), refuse(503, "unavailable")
    assert wire(add, *faults, {"id": "m"}) == {"id": "m"}
    (key,) = {request.headers["Idempotency-Key"] for request in wire.requests}
    assert all(0.25 * 2**at <= pause <= 0.5 * 2**at for at, pause in enumerate(wire.pauses))
    assert len(wire.pauses) == 3

    wire(add, {"id": "n"})
    assert wire.requests[0].headers["Idempotency-Key"] != key


def test_retries_end(wire):
    with pytest.raises(sc.TimedOut, match=r"127\.0\.0\.1:1: ReadTimeout"):
        wire(add, *[httpx.ReadTimeout("")] * 5)
    assert len(wire.requests) == 4


def test_retry_after_is_kept_to_unless_it_is_long(wire):
    wire(add, refuse(429, "rate_limited", Retry_After="7"), refuse(503, "unavailable", Retry_After="soon"), {"id": "m"})
    assert wire.pauses[0] == 7

    tomorrow = format_datetime(datetime.now(UTC) + timedelta(days=1), usegmt=True)
    with pytest.raises(sc.RateLimited) as raised:
        wire(add, refuse(429, "quota", Retry_After=tomorrow))
    assert raised.value.retry_after > 80_000


def test_what_is_not_safe_to_repeat_is_sent_again_only_if_it_did_not_arrive(wire):
    with pytest.raises(sc.ConnectionFailed):
        faults = httpx.ConnectError(""), refuse(429, "rate_limited"), httpx.ReadError("")
        wire(lambda client: client.privacy_requests.extend("p", reason="Busy"), *faults, {"id": "p"})
    assert len(wire.requests) == 3


def test_a_delete_whose_answer_was_lost_has_succeeded(wire):
    def delete(client):
        return client.memories.delete("m")

    assert wire(delete, httpx.ReadError(""), refuse(404, "not_found")) is None
    with pytest.raises(sc.NotFound):
        wire(delete, httpx.ConnectError(""), refuse(404, "not_found"))


@pytest.mark.parametrize(
    ("status", "kind"), [(413, sc.InvalidRequest), (403, sc.Forbidden), (409, sc.Conflict), (502, sc.ServerError)]
)
def test_a_refusal_is_raised_at_once_with_its_details(wire, status, kind):
    with pytest.raises(kind) as raised:
        wire(add, refuse(status, "why"))
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.code, error.fields, str(error)) == ("why", {"a": ["Bad."]}, f"No. ({status} why, request r1)")


def test_the_key_goes_to_no_other_host(wire):
    first = {"results": [1], "next": "http://127.0.0.2:1/elsewhere?user_id=bruno&cursor=abc%3D"}
    assert wire(lambda client: client.memories.list(user_id="ada"), first, {"results": [2], "next": None}) == [1, 2]
    assert wire.requests[1].url == f"{URL}/api/v1/memories?user_id=ada&cursor=abc%3D"

    for reply in (httpx.Response(307, headers={"Location": "http://127.0.0.2:1/"}), httpx.Response(200, text="<html>")):
        with pytest.raises(sc.ApiError, match="Check base_url"):
            wire(add, reply)


def test_waiting_adds_to_the_timeout(wire):
    wire(lambda client: client.messages.add("Hello", user_id="ada", wait=True), {"id": "m"})
    assert wire.requests[0].extensions["timeout"] == {"connect": 5, "read": 60, "write": 30, "pool": 30}


def test_events_are_read_however_they_are_cut(wire):
    text = json.dumps({"text": "é\u2028北"}, ensure_ascii=False)
    chunks = Chunks(
        f": ping\n\nevent: delta\r\ndata: {text}\r\n\r\n"
        'event: new\ndata: {}\n\nevent: done\ndata: {"id":\ndata: 1}\n\n'
    )
    events = wire(stream, refuse(429, "rate_limited"), stream_of(chunks))
    assert events == [{"type": "delta", "text": "é\u2028北"}, {"type": "done", "run": {"id": 1}}]


def test_a_stream_that_fails_or_is_cut_short_raises(wire):
    begun = 'event: delta\ndata: {"text": "a"}\n\n'
    with pytest.raises(sc.ConnectionFailed, match="ended before"):
        wire(stream, stream_of(Chunks(begun)))
    with pytest.raises(sc.ServerError, match="provider_error, request r1"):
        wire(stream, stream_of(Chunks(f"{begun}event: error\ndata: {refuse(502, 'provider_error').text}\n\n")))


def test_closing_a_stream_closes_its_connection(wire):
    chunks = Chunks('event: delta\ndata: {"text": "a"}\n\n' * 2)

    async def leave_async(events):
        await anext(events)
        await events.aclose()
        return chunks.closed

    def leave(client):
        if inspect.isasyncgen(events := stream(client)):
            return leave_async(events)
        next(events)
        events.close()
        return chunks.closed

    assert wire(leave, stream_of(chunks))


def test_a_bad_address_or_key_is_named_but_not_quoted():
    with pytest.raises(ValueError, match="base_url"):
        sc.Shirube("localhost:8000", "key")
    with pytest.raises(ValueError, match="api_key") as raised:
        sc.Shirube(URL, "two\nlines")
    assert "lines" not in str(raised.value)
