"""Tests run as the app's own role on a real PostgreSQL, and really commit. Each has tenants of its own."""

import gc
import uuid
from dataclasses import replace
from functools import partial

import pytest
from django.contrib.auth.models import User
from django.db import DatabaseError, connection, connections

from memory.jobs.stages import STAGES
from memory.models import Tenant
from memory.recall.access_counts import store_all_accesses
from memory.recall.embedders import fetch_model
from shirube_site.cli import OBJECTS_BETWEEN_COLLECTIONS
from shirube_site.runtime.command import open_database
from shirube_site.runtime.environment import data_dir
from tests.support.api import Api, close_lanes
from tests.support.database import as_admin
from tests.support.inferring import prepare_found
from tests.support.model_server import ModelServer
from tests.support.server import free_port
from tests.support.template import copy_prepared_database

# These start servers, in a few long stretches. If one of them came last, the other processes would wait for it.
LONGEST_FIRST = ("live", "faults", "managed", "runtime", "packaging")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """In a parallel run each process has a database of its own. Tests that share a live server stay in one process."""
    ranks = {folder: rank for rank, folder in enumerate(LONGEST_FIRST)}
    items.sort(key=lambda item: ranks.get(item.path.parent.name, len(ranks)))
    for item in items:
        folder = item.path.parent.name
        item.add_marker(pytest.mark.xdist_group(folder if folder == "live" else f"{folder}.{item.path.stem}"))


def pytest_collection_finish():
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    gc.freeze()  # What has been loaded by now stays to the end, so the collector need not look at it again.


@pytest.fixture(scope="session")
def database(django_db_blocker):
    copy_prepared_database(data_dir())
    with django_db_blocker.unblock(), open_database():
        fetch_model("english", progress=False)
        yield
        close_lanes()


@pytest.fixture
def make_tenant(database, settings):
    """Makes a tenant and gives a client with all of its scopes. Workers run only when a test calls `work()`."""
    settings.SHIRUBE_BACKOFF_MS = 0
    settings.SHIRUBE_RATE_LIMIT = None
    settings.WHITENOISE_AUTOREFRESH = True  # Or each new test client scans every static file.
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # Live servers use the real one.
    yield lambda language="en": Api.for_new_tenant(f"tenant-{uuid.uuid4().hex[:8]}", language)
    store_all_accesses()  # Or its timer could fire after the database has stopped.
    try:
        Tenant.objects.all().delete()
    except DatabaseError:
        as_admin("UPDATE memory_subject SET held_since = NULL")
        Tenant.objects.all().delete()
    User.objects.all().delete()  # Or a later test that searches every table could find their addresses.
    connections["admin"].close()


@pytest.fixture
def api(make_tenant):
    return make_tenant()


@pytest.fixture
def outsider(make_tenant):
    return make_tenant()


@pytest.fixture
def model_server(settings):
    with ModelServer() as server:
        settings.OPENAI_BASE_URL = server.url
        yield server


@pytest.fixture
def finds(monkeypatch):
    """By a message's text, the memories that the extract worker is to find in it. It finds nothing else."""
    found = {}
    monkeypatch.setitem(STAGES, "extract", replace(STAGES["extract"], prepare=partial(prepare_found, found)))
    return found


@pytest.fixture
def ledger_path(settings, tmp_path):
    settings.SHIRUBE_LEDGER_PATH = tmp_path / "erasures.jsonl"
    return settings.SHIRUBE_LEDGER_PATH


@pytest.fixture
def lose_database(api):
    """Points the app at a socket that nothing listens on."""
    port = connection.settings_dict["PORT"]

    def lose():
        connection.close()
        connection.settings_dict["PORT"] = free_port()

    yield lose
    connection.settings_dict["PORT"] = port
