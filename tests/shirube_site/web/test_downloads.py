"""Large files through the web server's own stack, to a client that is slow, leaves or is let down."""

import asyncio
import csv
import io
import json
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
import uvicorn
from django.db import connections

from benchmarks.speed.exports import COPIES, COPY_ROW, SAID
from memory.compliance import streaming
from memory.lib.chunks import CHUNK_BYTES
from memory.models import AuditEvent
from shirube_site import asgi
from shirube_site.console.pages import audit
from shirube_site.integrations.transfer import exporting
from shirube_site.web import downloads, thread_pool
from tests.support.console import Staff
from tests.support.database import as_admin, at_once
from tests.support.server import free_port, wait_until


@pytest.fixture
def staff(api):
    api.say(SAID)
    return Staff(api)


def grow(api, kind, copies):
    for name, table, which, changed in COPIES:
        if name == kind:
            changed = changed.replace("'TYPE_' || n", "'TYPE_' || n || now()")
            sql = COPY_ROW.format(table=table, which=f"tenant_id = '{api.tenant.id}' AND {which}", changed=changed)
            as_admin(sql, [copies])


@pytest.fixture
def browser(staff, monkeypatch):
    """Logged in to a real uvicorn, which has a single thread for requests."""
    config = uvicorn.Config(asgi.application, port=free_port(), lifespan="off", log_config=None, interface="asgi3")
    server, token = uvicorn.Server(config), "a" * 32
    with ThreadPoolExecutor(1) as pool:
        monkeypatch.setattr(thread_pool, "POOL", pool)
        (thread := threading.Thread(target=asyncio.run, args=[server.serve()])).start()
        wait_until(lambda: server.started, "the server")
        cookies = {"sessionid": staff.client.cookies["sessionid"].value, "csrftoken": token}
        options = {"cookies": cookies, "headers": {"X-CSRFToken": token}, "trust_env": False, "timeout": 60}
        with httpx.Client(base_url=f"http://127.0.0.1:{config.port}", **options) as client:
            yield client
        server.should_exit = True
        thread.join()
        pool.submit(connections.close_all).result()


def open_download(name, api, staff, browser):
    if name in ("json", "graphml"):
        query, headers = {"user_id": "ada", "format": name}, {"Authorization": f"Bearer {api.key}"}
        return browser.stream("GET", "/api/v1/graph/export", params=query, headers=headers)
    return browser.stream("GET" if name == "audit_csv" else "POST", staff.url(name))


@pytest.mark.parametrize(
    ("name", "kind", "rows"),
    [
        ("audit_csv", "audit", 4000),
        ("export_data", "messages", 1600),
        ("json", "facts", 1500),
        ("graphml", "facts", 1600),
    ],
)
def test_memory_does_not_grow_with_the_file(api, staff, browser, name, kind, rows):
    def measure():
        grow(api, kind, rows)
        tracemalloc.start()
        try:
            with open_download(name, api, staff, browser) as response:
                size = sum(map(len, response.raise_for_status().iter_raw()))
            return size, tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    with open_download(name, api, staff, browser) as warming_up:
        warming_up.read()
    (small, small_peak), (large, large_peak) = measure(), measure()
    assert large - small > 2 * CHUNK_BYTES
    assert large_peak - small_peak < large - small


def test_pages_give_the_same_file_as_one_read(api, staff, monkeypatch):
    api.say("I use Go. My sister Bo lives in Graz.", "I like tea.")
    api.say("We use Kafka.", scope="shared")
    # Rows of one moment, between which a page ends.
    with api.scope():
        moment = AuditEvent.objects.latest("timestamp").timestamp
        AuditEvent.objects.bulk_create(AuditEvent(timestamp=moment, actor=f"={n}", action="tied") for n in range(5))

    def read_files():
        graphs = [
            api.request("GET", "/graph/export", query={"user_id": "ada", "format": f}) for f in ("json", "graphml")
        ]
        log = list(csv.reader(io.StringIO(staff.read("audit_csv"))))
        kept = [row for row in log if not row[1].endswith("_exported")]
        return [graph.content for graph in graphs], staff.attempt("export_data").json()["scopes"], kept

    whole = read_files()
    assert sorted(row[2] for row in whole[2] if row[1] == "tied") == [f"'={n}" for n in range(5)]
    assert len(json.loads(whole[0][0])["statements"]) > 2
    monkeypatch.setattr(streaming, "PAGE_ROWS", 2)
    monkeypatch.setattr(audit, "CSV_PAGE_ROWS", 2)
    assert read_files() == whole


def count_unnamed_files():
    return sum(link.is_symlink() and "(deleted)" in str(link.readlink()) for link in Path("/proc/self/fd").iterdir())


@contextmanager
def stalled_download(api, staff, browser):
    """Of more than the sockets can buffer."""
    grow(api, "messages", 600)
    as_admin("UPDATE memory_message SET content = repeat('Rust. ', 7000) WHERE tenant_id = %s", [api.tenant.id])
    before = count_unnamed_files()
    with open_download("export_data", api, staff, browser) as response:
        assert count_unnamed_files() > before
        yield response, lambda: wait_until(lambda: count_unnamed_files() <= before, "the file to be closed", 30)


def test_a_slow_client_holds_no_thread_and_no_transaction_and_its_leaving_frees_the_file(api, staff, browser):
    with stalled_download(api, staff, browser) as (_, wait_for_closing):
        assert browser.get("/healthz").status_code == 200
        assert as_admin("SELECT count(*) FROM pg_stat_activity WHERE state = 'idle in transaction'") == [(0,)]
        assert api.get("/audit", action="data_exported")["results"][0]["details"]["counts"]["messages"] == 601
    wait_for_closing()


def test_a_client_that_stops_reading_is_cut_off(api, staff, browser, monkeypatch):
    monkeypatch.setattr(downloads, "STALL_SECONDS", 0.3)
    with stalled_download(api, staff, browser) as (response, wait_for_closing):
        wait_for_closing()
        with pytest.raises(httpx.RemoteProtocolError):
            response.read()


def test_a_failure_midway_is_an_error_to_the_client_and_not_a_short_file(api, staff, browser, monkeypatch):
    grow(api, "audit", 4000)
    whole = browser.get(staff.url("audit_csv"))
    assert whole.text.count("\r\n") > 4000
    answers = [{}]
    monkeypatch.setattr(audit, "find_subjects", lambda ids: answers.pop())
    with pytest.raises(httpx.RemoteProtocolError, match="incomplete chunked read"):
        browser.get(staff.url("audit_csv"))
    assert len(api.get("/audit", action="audit_exported")["results"]) == 2


def export_while(api, monkeypatch, change):
    """The change is made, on another connection, after Ada's sessions have been read and before her messages."""
    describe = exporting._describe_store

    def describe_after_change(store, subject):
        if store.name == "messages" and not subject.is_shared:
            at_once(change)
        return describe(store, subject)

    monkeypatch.setattr(exporting, "_describe_store", describe_after_change)
    scopes = json.loads(b"".join(exporting.TenantExport(actor=api.actor)))["scopes"]
    return {scope["user_id"]: [message["content"] for message in scope["messages"]] for scope in scopes}


def test_a_write_does_not_wait_for_an_export_which_sees_one_moment(api, monkeypatch):
    api.send("Before.")
    assert export_while(api, monkeypatch, lambda: api.send("After.", session_id="new")) == {
        None: [],
        "ada": ["Before."],
    }
    assert "After." in api.search("After")


def test_someone_who_is_erased_while_being_read_is_left_out(api, monkeypatch, ledger_path):
    api.send("Before.")
    assert export_while(api, monkeypatch, lambda: api.post("/users/forget", user_id="ada")) == {None: []}
