"""The app's connections. tests/faults has the server stopped and frozen under real processes."""

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError, connection, transaction

from shirube_site.runtime.backend import base, presence
from shirube_site.runtime.environment import read_public_url, read_switch, read_trusted_proxies
from tests.support.database import as_admin


def ask(sql):
    with connection.cursor() as cursor:
        cursor.execute(sql)
        return cursor.fetchone()[0]


@pytest.fixture
def end_session(database, monkeypatch):
    monkeypatch.setattr(base, "LOOK_AGAIN_SECONDS", 0)
    return lambda: as_admin("SELECT pg_terminate_backend(%s, 60000)", [ask("SELECT pg_backend_pid()")])


def test_a_connection_that_has_ended_is_replaced_before_it_is_used(end_session):
    assert end_session() == [(True,)]
    assert ask("SELECT 1") == 1


def test_a_transaction_is_never_carried_on_in_another_connection(end_session):
    with pytest.raises(OperationalError), transaction.atomic():
        end_session()
        ask("SELECT 1")
    assert ask("SELECT 1") == 1


def test_a_slow_query_is_waited_for_while_the_server_answers_others(database, monkeypatch):
    monkeypatch.setattr(presence, "PATIENCE_SECONDS", 0.01)
    count = "SELECT sessions FROM pg_stat_database WHERE datname = current_database()"
    before = ask(count)
    assert ask("SELECT 1 FROM pg_sleep(0.6)") == 1
    assert ask(count) > before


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
