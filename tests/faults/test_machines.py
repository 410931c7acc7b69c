"""Several machines with PgBouncer, Redis and a TLS proxy. One file, so that one process runs them all on one rig."""

import re
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

import httpx
import pytest
import redis

from tests.faults import checks
from tests.faults.needs import needing_programs
from tests.faults.rig import ADMINISTRATOR, open_rig
from tests.faults.run import FaultRun
from tests.faults.strikes import PROBE, SHORT
from tests.faults.workload import TENANTS

WRITES = 70


@pytest.fixture(scope="module")
def rig():
    with needing_programs(), open_rig() as opened:
        yield opened


@pytest.fixture(scope="module")
def run(rig):
    return FaultRun(rig, writes=WRITES, strikes=SHORT).perform()


@pytest.fixture
def key(run):
    return run.clients.keys[PROBE]


def test_nothing_is_lost_repeated_mixed_up_or_brought_back(run):
    assert (len(run.clients.acknowledged), len(run.clients.erased)) == (WRITES, 1)
    assert {check.__name__: problems for check, problems in run.check().items() if problems} == {}


A_MESSAGE = '(SELECT id FROM memory_message WHERE metadata @> \'{"tenant": "amber", "step": 1}\' LIMIT 1)'
AN_INFERENCE = (
    "(SELECT i.id FROM memory_inference i JOIN memory_message m ON m.id = message_id WHERE metadata ? 'step' LIMIT 1)"
)
A_SECTION = "(SELECT id FROM memory_memory WHERE document_id IS NOT NULL LIMIT 1)"


@pytest.mark.parametrize(
    ("check", "damage"),
    [
        (checks.check_writes, f"DELETE FROM memory_message WHERE id = {A_MESSAGE}"),
        (checks.check_writes, f"UPDATE memory_passage SET vector = NULL WHERE message_id = {A_MESSAGE}"),
        (
            checks.check_writes,
            "INSERT INTO memory_message SELECT (jsonb_populate_record(m, jsonb_build_object("
            f"'id', gen_random_uuid(), 'sequence', 999))).* FROM memory_message m WHERE id = {A_MESSAGE}",
        ),
        (checks.check_jobs, "UPDATE memory_job SET status = 'dead' WHERE id = (SELECT id FROM memory_job LIMIT 1)"),
        (checks.check_tenants, f"UPDATE memory_message SET content = '{TENANTS['birch']}' WHERE id = {A_MESSAGE}"),
        (checks.check_erasures, f"UPDATE memory_message SET content = 'SECRET' WHERE id = {A_MESSAGE}"),
        (checks.check_inferred, f"DELETE FROM memory_inference WHERE id = {AN_INFERENCE}"),
        (checks.check_documents, f"DELETE FROM memory_memory WHERE id = {A_SECTION}"),
    ],
    ids=["lost", "not embedded", "repeated", "dead", "crossed", "brought back", "not inferred", "section lost"],
)
def test_a_check_finds_damage(run, check, damage):
    with run.rig.connect() as admin, admin.transaction(force_rollback=True):
        assert admin.execute(damage.replace("SECRET", run.clients.erased[0].secret)).rowcount == 1
        assert len(check(admin, run)) == 1


def test_the_check_of_graphs_finds_a_fact_that_was_counted_twice(run):
    count = "UPDATE graphapp_edge SET mentions = mentions + %s"
    run.rig.query(count, [1])
    try:
        assert len(checks.check_graphs(None, run)) == len(run.scripts) - len(run.clients.erased)
    finally:
        run.rig.query(count, [-1])


def test_the_check_of_serving_finds_text_on_each_route_of_each_server_at_once_and_at_the_end(run, monkeypatch):
    edited = next(loan for loan in run.library.ended if loan.fate == "edited memory")
    monkeypatch.setattr(run.library, "ended", [])
    monkeypatch.setattr(run.library, "leaks", [])
    run.library.end(replace(edited, secret="shelf is empty"))
    with run.rig.connect() as admin:
        assert len(checks.check_serving(admin, run)) == 2 * len(run.rig.webs) * 2


def test_redis_carries_rates_and_wake_ups_and_no_content(rig, key):
    body = {"user_id": "marmalade", "messages": [{"role": "user", "content": "I use Quince."}], "wait": True}
    with redis.Redis(port=rig.redis.port, host="127.0.0.1", socket_timeout=60) as client, client.monitor() as monitor:
        assert rig.call(key, "POST", "/messages", json=body).status_code == 200
        client.echo("the end")
        commands = "\n".join(iter(lambda: monitor.next_command()["command"], "ECHO the end"))
    assert re.search(r"HSET shirube:\w+:rate:key:", commands)
    assert {"embed", "extract", "relate"} <= set(re.findall(r"PUBLISH shirube:\w+:wake:(\w+)", commands))
    assert not re.search(f"marmalade|quince|{key}", commands, re.IGNORECASE)


def test_a_worker_behind_pgbouncer_needs_neither_notices_nor_redis(rig, key):
    body = {"user_id": "pooled", "messages": [{"role": "user", "content": "I use Rust."}], "wait": True}
    with rig.workers[0].frozen(), rig.redis.killed():
        assert rig.call(key, "POST", "/messages", web=1, json=body).status_code == 200


def test_connections_that_the_database_has_ended_cost_no_request(rig, key):
    def ask(_):
        return rig.call(key, "GET", "/agents").status_code

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(ask, range(32))) == {200}
        ended = rig.query("SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE usename = 'app'")
        assert len(ended) > 8
        assert set(pool.map(ask, range(64))) == {200}


@contextmanager
def browse(rig, address="127.0.0.1"):
    trust = ssl.create_default_context(cafile=rig.nginx.certificate)
    transport = httpx.HTTPTransport(verify=trust, local_address=address)
    with httpx.Client(base_url=rig.nginx.url, transport=transport, trust_env=False, timeout=120) as browser:
        yield browser


def log_in(browser, password, **headers):
    browser.get("/admin/login/")
    form = {"username": ADMINISTRATOR, "password": password, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
    return browser.post("/admin/login/", data=form, headers={"Origin": str(browser.base_url).rstrip("/")} | headers)


def test_a_login_through_the_tls_proxy_and_the_console_without_its_database(rig, run):
    with browse(rig) as browser:
        assert log_in(browser, rig.password, Origin="https://127.0.0.1:1").status_code == 403
        assert log_in(browser, rig.password).status_code == 302
        assert {cookie.name: cookie.secure for cookie in browser.cookies.jar} == {"csrftoken": True, "sessionid": True}
        page = browser.get("/admin/", follow_redirects=True)
        assert (page.status_code, "login" in page.url.path) == (200, False)
        assert page.headers["Strict-Transport-Security"].startswith("max-age=31536000")
        with rig.postgres.stopped():
            away = browser.get(page.url)
        assert (away.status_code, "The database is not available" in away.text) == (503, True)
        rig.wait_until_ready()
        assert browser.get(page.url).status_code == 200


def test_only_the_console_is_sent_to_https(rig):
    assert rig.http.get(f"{rig.webs[0].url}/admin/").headers["Location"] == f"{rig.nginx.url}/admin/"
    assert rig.http.get(f"{rig.webs[0].url}/healthz").status_code == 200


def test_a_failed_login_counts_against_the_client_and_not_the_proxy(rig, run):
    with browse(rig, "127.0.0.2") as browser:
        assert log_in(browser, "wrong", **{"X-Forwarded-For": "127.0.0.3"}).status_code == 200
    assert rig.query("SELECT host(ip_address) FROM axes_accessattempt") == [("127.0.0.2",)]


def test_the_next_page_is_https(rig, run):
    with browse(rig) as browser:
        browser.headers["Authorization"] = f"Bearer {run.clients.keys['birch']}"
        following = browser.get("/api/v1/users", params={"limit": 1}).json()["next"]
        assert following.startswith(f"{rig.nginx.url}/api/v1/users?")
        assert browser.get(following).status_code == 200


def test_the_deployment_checks_pass(rig):
    assert "no issues" in rig.run_command("check", "--deploy", "--fail-level", "WARNING")
