"""Requests that wait for jobs on the event loop. The server here has one thread, so none of them can be holding it."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import httpx
import pytest
from django.core.handlers.wsgi import WSGIHandler
from django.db import connections

from memory.api.waiting import TAKE_OVER
from memory.jobs import status
from memory.jobs.waits import find_unfinished
from shirube_site.web import detached, job_watcher, thread_pool
from shirube_site.web.wsgi_bridge import call_wsgi
from tests.support.api import work
from tests.support.server import wait_until

MESSAGE = {"user_id": "ada", "messages": [{"role": "user", "content": "I use Rust."}], "wait": True}
MEMORY = {"user_id": "ada", "content": "I pick quinces.", "wait": True}
DOCUMENT = MEMORY | {"name": "notes.md"}
SEARCH = {"query": "fruit", "filters": {"user_id": "ada"}}
MEM0_SEARCH = "http://testserver/compat/mem0/v3/memories/search/"


class Web:
    def __init__(self, key, loop, pool):
        self.loop, self.pool, self.watcher = loop, pool, job_watcher.JobWatcher()
        # The waits that each query asked about.
        self.looks = []
        django = partial(call_wsgi, WSGIHandler())

        async def application(scope, receive, send):
            await detached.serve(django, scope | {TAKE_OVER: self.watcher.take_over}, receive, send)

        self.client = httpx.AsyncClient(
            transport=httpx.ASGITransport(application),
            base_url="http://testserver/api/v1",
            headers={"Authorization": f"Bearer {key}"},
        )

    def begin(self, path, body, method="POST", **options):
        return asyncio.run_coroutine_threadsafe(self.client.request(method, path, json=body, **options), self.loop)

    def hold(self, *request, **options):
        """Returns once the request has been looked at, and is still waiting."""
        known = set().union(*self.looks)
        answer = self.begin(*request, **options)
        wait_until(lambda: answer.done() or set().union(*self.looks) - known, "the request to wait")
        assert not answer.done(), answer.result().text
        return answer

    def look_again(self):
        count = len(self.looks)
        wait_until(lambda: len(self.looks) > count + 1, "two more looks")

    def stop(self):
        self.loop.call_soon_threadsafe(self.watcher.stop)


@pytest.fixture
def web(api, monkeypatch):
    def look(waits):
        unfinished = find_unfinished(waits)
        web.looks.append(waits)
        return unfinished

    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever)
    with ThreadPoolExecutor(1) as pool:
        monkeypatch.setattr(thread_pool, "POOL", pool)
        monkeypatch.setattr(job_watcher, "find_unfinished", look)
        monkeypatch.setattr(status, "WAIT_SECONDS", 120)
        monkeypatch.setattr("shirube_site.integrations.mem0.searching.EMBEDDING_WAIT_SECONDS", 120)
        web = Web(api.key, loop, pool)
        thread.start()
        try:
            yield web
            web.stop()
            wait_until(lambda: not asyncio.all_tasks(loop), "the watcher to rest")
        finally:
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            pool.submit(connections.close_all).result()
    loop.close()


@pytest.fixture
def waiting(api, web):
    """One of each request that can wait."""
    edited = api.remember("I use Go.")["id"]
    return [
        web.hold("/messages", MESSAGE),
        web.hold("/memories", MEMORY),
        web.hold(f"/memories/{edited}", {"content": "I use Java.", "wait": True}, "PATCH"),
        web.hold("/documents", DOCUMENT),
        web.hold("/graph/flush", {"timeout": 120}),
        web.hold(MEM0_SEARCH, SEARCH),
    ]


def read(answers):
    responses = [answer.result(60) for answer in answers]
    return [(each.status_code, each.json().get("status", each.json().get("warnings"))) for each in responses]


def test_all_share_one_query_and_are_answered_when_their_jobs_are_done(web, waiting):
    wait_until(lambda: [len(look) for look in web.looks[-3:]] == [len(waiting)] * 3, "the waits to fall into step")
    work()
    assert read(waiting) == [(200, "done"), (201, "done"), (200, "done"), (201, "done"), (200, "done"), (200, [])]


def test_a_server_that_stops_answers_each_with_what_is_known(web, waiting):
    web.stop()
    writes = [(202, "queued"), (201, "queued"), (200, "queued"), (201, "queued")]
    assert read(waiting) == [*writes, (202, "pending"), (200, ["embedding_pending"])]
    assert read([web.begin("/messages", MESSAGE | {"user_id": "late"})]) == [(202, "queued")]


def test_a_wait_ends_when_its_time_has_run_out(web, monkeypatch):
    monkeypatch.setattr(status, "WAIT_SECONDS", 0.2)
    answers = [web.begin("/messages", MESSAGE), web.begin("/graph/flush", {"timeout": 0.2})]
    assert read(answers) == [(202, "queued"), (202, "pending")]


def test_a_replay_waits_too_and_is_answered_as_it_would_be_from_its_own_thread(api, web):
    headers = {"Idempotency-Key": "once"}
    first, again = (web.hold("/memories", MEMORY, headers=headers) for _ in range(2))
    work()
    first, again, plain = first.result(60), again.result(60), api.request("POST", "/memories", MEMORY, headers=headers)
    assert first.content == again.content == plain.content
    assert "Idempotent-Replayed" not in first.headers
    expected = {name.lower(): value for name, value in plain.items()} | {"x-request-id": again.headers["X-Request-Id"]}
    assert sorted(again.headers.multi_items()) == sorted(expected.items())


def test_a_request_that_is_given_up_is_looked_for_no_more_and_its_write_stays(api, web):
    web.hold("/messages", MESSAGE).cancel()
    wait_until(lambda: not asyncio.all_tasks(web.loop), "the watcher to rest")
    assert api.search("Rust") == ["I use Rust."]


def test_a_wait_outlasts_the_databases_absence(web, lose_database):
    answer = web.hold("/messages", MESSAGE)
    settings = web.pool.submit(lambda: connections["default"].settings_dict).result()
    port = settings["PORT"]
    web.pool.submit(lose_database).result()
    web.look_again()
    assert not answer.done()
    settings["PORT"] = port
    work()
    assert read([answer]) == [(200, "done")]


def test_a_stored_write_is_acknowledged_even_if_the_database_stays_away(web, lose_database, monkeypatch):
    answers = [web.hold("/messages", MESSAGE), web.hold("/graph/flush", {"timeout": 120})]
    web.pool.submit(lose_database).result()
    monkeypatch.setattr(job_watcher, "find_unfinished", lambda waits: set())
    assert read(answers) == [(202, "queued"), (503, None)]
    assert answers[1].result().headers["Retry-After"] == "1"


def test_nothing_is_quoted_of_a_subject_who_was_erased_meanwhile(api, web):
    write = web.hold("/memories", MEMORY)
    search = web.hold(MEM0_SEARCH, SEARCH | {"query": "quinces"})
    assert api.search("quinces") == [MEMORY["content"]]
    api.post("/users/forget", user_id="ada")
    assert read([write, search]) == [(404, None), (200, [])]
    assert "quinces" not in write.result().text + search.result().text


def test_a_fault_in_the_watcher_is_answered_and_spares_later_waits(web, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(job_watcher, "find_unfinished", lambda waits: 1 / 0)
        assert web.begin("/messages", MESSAGE).result(60).json()["error"]["code"] == "internal_error"
    answer = web.hold("/memories", MEMORY)
    work()
    assert read([answer]) == [(201, "done")]
