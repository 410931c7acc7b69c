"""The app's connections. tests/faults has the server stopped and frozen under real processes."""

import psutil
import psycopg
import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import InternalError, OperationalError, close_old_connections, connection, transaction

from memory.jobs.lanes import Lanes
from memory.jobs.stages import STAGES
from shirube_site.runtime.backend import base, watchdog
from shirube_site.runtime.environment import read_public_url, read_switch, read_trusted_proxies
from tests.support.database import as_admin
from tests.support.server import wait_until


def ask(sql):
    with connection.cursor() as cursor:
        cursor.execute(sql)
        return cursor.fetchone()[0]


@pytest.fixture
def end_session(database):
    return lambda: as_admin("SELECT pg_terminate_backend(%s, 60000)", [ask("SELECT pg_backend_pid()")])


def test_a_connection_that_has_ended_is_replaced_before_the_next_request_uses_it(end_session):
    assert end_session() == [(True,)]
    close_old_connections()
    assert ask("SELECT 1") == 1


def test_a_transaction_is_never_carried_on_in_another_connection(end_session):
    with pytest.raises(OperationalError), transaction.atomic():
        end_session()
        ask("SELECT 1")
    assert ask("SELECT 1") == 1


def test_an_answer_out_of_turn_is_a_lost_connection_and_the_servers_own_fault_is_not(database):
    with pytest.raises(OperationalError), connection.wrap_database_errors:
        raise psycopg.InternalError("received 2 results from command 'COMMIT'")
    with pytest.raises(InternalError):
        ask("DO $$ BEGIN RAISE internal_error; END $$")


def test_a_workers_connection_that_has_ended_costs_no_job_an_attempt(api):
    lanes, others = Lanes(STAGES["extract"]), [ask("SELECT pg_backend_pid()")]
    api.send("I use Rust.")
    assert lanes.drain(lambda: False) == 1
    ending = "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE usename = %s AND pid <> ALL(%s)"
    assert (True,) in as_admin(ending, [connection.settings_dict["USER"], others])
    api.send("I use Go.")
    assert lanes.drain(lambda: False) == 1
    lanes.close()
    assert api.get("/graph/stats")["extract"].items() >= {"processed": 2, "failed": 0}.items()


@pytest.fixture
def watched(database, monkeypatch):
    """This thread's next connection has a watchdog of its own. Its thread outlives the test, with nothing to watch."""
    dog = watchdog.Watchdog()
    monkeypatch.setattr(base, "WATCHDOG", dog)
    monkeypatch.setattr(watchdog, "LOOK_SECONDS", 0.05)
    connection.close()
    dog.start(connection.get_connection_params() | {"connect_timeout": 2})
    yield dog
    connection.close()


def test_a_slow_query_is_waited_for_while_the_server_answers_others(watched):
    count = "SELECT sessions FROM pg_stat_database WHERE datname = current_database()"
    before = ask(count)
    assert ask("SELECT 1 FROM pg_sleep(0.6)") == 1
    assert ask(count) > before + 1


def test_a_frozen_server_fails_the_query_that_waits_and_then_refuses_others_until_it_is_back(watched):
    backend = psutil.Process(ask("SELECT pg_backend_pid()"))
    frozen = [backend, backend.parent()]
    try:
        for process in frozen:
            process.suspend()
        with pytest.raises(OperationalError):
            ask("SELECT 1")
        close_old_connections()
        with pytest.raises(OperationalError, match="does not answer"):
            ask("SELECT 1")
    finally:
        for process in frozen:
            process.resume()
    wait_until(lambda: not watched.is_silent, "the server's answer")
    assert ask("SELECT 1") == 1


@pytest.mark.parametrize(
    ("variable", "value", "read"),
    [
        ("SHIRUBE_PUBLIC_URL", "memory.example.com", read_public_url),
        ("SHIRUBE_PUBLIC_URL", "https://example.com/memory", read_public_url),
        ("SHIRUBE_PUBLIC_URL", "https://example.com:port", read_public_url),
        ("SHIRUBE_TRUSTED_PROXIES", "10.0.0.1, proxy", read_trusted_proxies),
        ("SHIRUBE_PREPARED_STATEMENTS", "maybe", lambda: read_switch("SHIRUBE_PREPARED_STATEMENTS", True)),
    ],
)
def test_a_malformed_setting_is_named(monkeypatch, variable, value, read):
    monkeypatch.setenv(variable, value)
    with pytest.raises(ImproperlyConfigured, match=variable):
        read()


def test_the_public_url_is_spelled_as_a_browser_spells_its_origin(monkeypatch):
    monkeypatch.setenv("SHIRUBE_PUBLIC_URL", "https://Memory.Example.com:443/")
    assert read_public_url().geturl() == "https://memory.example.com"
