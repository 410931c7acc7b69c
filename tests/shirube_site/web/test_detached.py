"""A request that is finished on the event loop is logged once, as its client saw it."""

import asyncio
import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from django.core.handlers.wsgi import WSGIHandler
from django.db import connections
from django.http import JsonResponse
from django.urls import path

from memory.lib.log_fields import logging_with
from shirube_site.web import detached, request_log, thread_pool
from shirube_site.web.thread_pool import run_in_thread
from shirube_site.web.wsgi_bridge import call_wsgi

logger = logging.getLogger("shirube.test")
WAITING = threading.Event()


class Clock:
    now = 0

    @classmethod
    def perf_counter(cls):
        return cls.now


def view(request, how):
    async def answer(events):
        Clock.now += 7
        await run_in_thread(lambda: logger.warning("in a thread"))
        if how == "stream":
            await events.send("first")
            Clock.now += 100
        if how == "hang":
            WAITING.set()
            await asyncio.Future()
        if how != "plain":
            raise OSError
        return JsonResponse({})

    return detached.detach(request, answer, lambda error: JsonResponse({}, status=502))


urlpatterns = [path("<how>", view)]


@pytest.fixture(autouse=True)
def pool(database, monkeypatch):
    with ThreadPoolExecutor(1) as executor:
        monkeypatch.setattr(thread_pool, "POOL", executor)
        yield executor
        executor.submit(connections.close_all).result()


@pytest.mark.urls(__name__)
@pytest.mark.parametrize(("how", "status"), [("plain", 200), ("fail", 502), ("stream", 200), ("hang", 499)])
def test_its_line_has_its_own_status_and_time_and_every_line_its_id(read_lines, monkeypatch, how, status):
    monkeypatch.setattr(request_log, "time", Clock)
    WAITING.clear()
    scope = {"type": "http", "method": "GET", "path": f"/{how}", "query_string": b"", "http_version": "1.1"}

    unread = [{"type": "http.request", "body": b""}]

    async def receive():
        if unread:
            return unread.pop()
        while not WAITING.is_set():
            await asyncio.sleep(0.01)
        return {"type": "http.disconnect"}

    async def send(message):
        pass

    django = partial(call_wsgi, WSGIHandler())
    asyncio.run(detached.serve(django, scope | {"headers": [(b"host", b"localhost")]}, receive, send))

    in_thread, request, *later = read_lines()
    assert (request["route"], request["status"], request["ms"]) == ("/<how>", status, 7000)
    assert {line["request_id"] for line in (in_thread, *later)} == {request["request_id"]}
    assert [line["message"][-10:] for line in later] == ["status 502"] * (how == "stream")


def test_a_thread_keeps_its_own_connection_whoever_calls(pool):
    async def ask(request_id):
        with logging_with(request_id=request_id):
            assert connections["default"] is not own
            return await run_in_thread(lambda: connections["default"])

    own = pool.submit(lambda: connections["default"]).result()
    assert asyncio.run(ask("a")) is asyncio.run(ask("b")) is own
