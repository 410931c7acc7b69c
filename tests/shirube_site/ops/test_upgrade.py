"""A backup by the first release, with rows in every table, is restored and then served."""

import httpx
import pytest
from django.utils.module_loading import import_string

from tests.live.conftest import connect
from tests.shirube_site.ops.released.make_fixture import UNFINISHED, derive, derive_api_key, derive_secrets
from tests.shirube_site.ops.released.reading import (
    Backup,
    find_changed_answers,
    find_changed_rows,
    inspect_installation,
)
from tests.support.api import triples
from tests.support.server import Server

VERSION_1 = Backup("version1.dump")

# What is stored sealed, hashed or signed, and shown by no route.
OPEN_SECRETS = f"""
from django.contrib.auth.models import User
from django_q.models import OrmQ
from memory.providers.services import find_service
seen["provider_key"] = find_service("local").api_key
seen["password_fits"] = User.objects.get(username="olive").check_password({derive("password")!r})
seen["queued_functions"] = [queued.func() for queued in OrmQ.objects.all()]
"""


@pytest.fixture(scope="module")
def tables():
    return VERSION_1.read_tables()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    return Server(tmp_path_factory.mktemp("upgrade"), env=derive_secrets(), prepared=True)


@pytest.fixture(scope="module")
def restored(server, tables):
    """As the restore left it, before a worker could finish a job or delete what has grown old."""
    server.run_command("restore", str(VERSION_1.path))
    return inspect_installation(server, VERSION_1.questions, tables, OPEN_SECRETS)


@pytest.fixture(scope="module")
def served(server, restored):
    with server, connect(server, derive_api_key("acme")) as client:
        yield client


def read_column(table, name):
    place = table.columns.split(", ").index(name)
    return [row.split("\t")[place] for row in table.rows]


def test_the_backup_has_rows_in_every_table(tables):
    assert len(tables) == 51
    assert [name for name, table in tables.items() if not table.rows] == []


def test_every_table_keeps_its_rows(tables, restored):
    assert find_changed_rows(tables, restored.rows) == {}


def test_the_api_answers_as_the_release_did(restored):
    assert len(restored.answers) > 100
    assert find_changed_answers(VERSION_1, restored.answers) == {}


def test_logins_and_a_providers_key_still_work(restored):
    assert restored.members == [["acme", "olive", "owner"], ["default", "admin", "owner"]]
    assert restored.password_fits
    assert restored.provider_key == derive("provider")


def test_the_functions_that_stored_schedules_and_tasks_name_still_import(tables, restored):
    stored = [read_column(tables[name], "func") for name in ("django_q_schedule", "django_q_task")]
    for paths in (*stored, restored.queued_functions):
        assert paths
        assert all(callable(import_string(path)) for path in paths)


def test_unfinished_jobs_get_done_and_a_dead_one_waits_for_its_retry(served):
    def read_facts():
        return {user_id: triples(served.get("/graph", params={"user_id": user_id}).json()) for user_id in UNFINISHED}

    expected = {user_id: {f"@user USES {technology}"} for user_id, technology in UNFINISHED.items()}
    assert served.post("/graph/flush", json={"timeout": 100}).json() == {"status": "done", "remaining": {}, "dead": 1}
    assert read_facts() == expected | {"dead": set()}

    [dead] = [answer["id"] for answer in VERSION_1.answers if answer.get("status") == "dead"]
    served.post(f"/jobs/{dead}/retry").raise_for_status()
    assert served.post("/graph/flush", json={"timeout": 100}).json() == {"status": "done", "remaining": {}, "dead": 0}
    assert read_facts() == expected


def test_an_upgraded_tenant_infers_and_skips_nothing_new(served):
    settings = served.get("/settings").json()
    assert (settings["infer_memories"], settings["skip_categories"]) == (False, [])
    assert (settings["standing_profile"], settings["timezone"]) == (False, "UTC")


def test_released_memories_read_with_every_new_field(restored):
    listed = [row for answer in restored.answers for row in answer.get("results", []) if "access_count" in row]
    assert {(row["category"], row["pinned"], row["replaced_by"]) for row in listed} == {("other", False, None)}
    assert {(row["inferred"], bool(row["sources"])) for row in listed} >= {(True, True), (False, False)}


def test_stored_vectors_are_searched(served):
    hits = served.post("/search", json={"user_id": "ada", "query": "orchestra and violins"}).json()["results"]
    assert hits[0]["content"] == "Plays the cello."


def test_a_bound_key_still_recalls_for_its_subject(server, served):
    call = {"name": "recall_memory", "arguments": {"query": "Which instrument do I play?"}}
    response = httpx.post(
        f"{server.url}/mcp",
        json={"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call},
        headers={"Authorization": f"Bearer {derive_api_key('bound')}", "Accept": "application/json, text/event-stream"},
        timeout=120,
        trust_env=False,
    )
    assert "Plays the cello." in response.json()["result"]["structuredContent"]["context"]
