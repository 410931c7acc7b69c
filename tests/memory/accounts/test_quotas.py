import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from memory.accounts.quotas import set_quotas
from memory.content.messages import store_messages
from memory.content.new_sources import NewMessage
from memory.jobs import backlog
from memory.lib.errors import Invalid, TooMany
from shirube_site.management.commands.tenant import Command
from tests.support.api import work
from tests.support.database import snapshot

HELLO = {"user_id": "newcomer", "messages": [{"role": "user", "content": "Hello"}]}


@pytest.fixture(autouse=True)
def fresh_refusals(monkeypatch):
    monkeypatch.setattr(backlog, "TRUST_SECONDS_PER_JOB", 0)


def limit_backlog(api, quota):
    set_quotas(actor=api.actor, changes={"max_backlog": quota})


def import_one(api):
    store_messages(
        actor=api.actor, user_id="ada", messages=[NewMessage(role="user", content="Long ago")], imported=True
    )


@pytest.mark.parametrize(("path", "body"), [("/messages", HELLO), ("/memories", {"user_id": "new", "content": "Hi"})])
def test_past_the_quota_nothing_is_stored_until_the_workers_catch_up(api, outsider, path, body):
    limit_backlog(api, 20)
    for _ in range(20):
        api.send("Hello")
    before, once = snapshot(api), {"Idempotency-Key": "once"}
    refused = api.request("POST", path, body, headers=once)
    assert (refused.status_code, refused.json()["error"]["code"]) == (429, "backlog_quota")
    assert "quota of 20" in refused.json()["error"]["message"]
    assert int(refused["Retry-After"]) > 0
    assert snapshot(api) == before
    outsider.send("Hello")
    work()
    assert api.request("POST", path, body, headers=once).status_code in (201, 202)


def test_the_default_is_the_instances_and_zero_is_no_limit(api, settings):
    settings.SHIRUBE_MAX_BACKLOG = 1
    api.send("Hello")
    assert api.request("POST", "/messages", HELLO).status_code == 429
    limit_backlog(api, 0)
    assert api.request("POST", "/messages", HELLO).status_code == 202


def test_an_import_leaves_the_room_for_live_writes(api):
    limit_backlog(api, 2)
    import_one(api)
    import_one(api)
    with pytest.raises(TooMany, match="imported"):
        import_one(api)
    assert [api.request("POST", "/messages", HELLO).status_code for _ in range(3)] == [202, 202, 429]


def test_deleting_and_erasing_are_never_refused(api):
    first, _ = api.say("I use Rust.", "I use Java.")["message_ids"]
    limit_backlog(api, 1)
    api.send("Hello", user_id="bruno")
    assert api.request("POST", "/messages", HELLO).status_code == 429
    api.delete(f"/messages/{first}")
    assert api.get("/graph/stats")["extract"]["queued"] == 2
    assert api.post("/users/forget", user_id="ada")["status"] == "completed"


def test_a_worker_may_queue_what_follows_from_a_write(api, model_server):
    api.patch("/graph/settings", llm_extraction=True)
    limit_backlog(api, 1)
    sent = api.send("I prefer green tea.")
    work("extract")
    assert api.get(f"/jobs/{sent['job_id']}")["error"] is None
    assert api.get("/graph/stats")["embed"]["queued"] == 2
    assert api.request("POST", "/memories", {"user_id": "ada", "content": "Likes tea"}).status_code == 429


def test_most_writes_do_not_count_the_backlog(api, monkeypatch):
    monkeypatch.setattr(backlog, "TRUST_SECONDS", 3600)
    with CaptureQueriesContext(connection) as queries:
        for _ in range(1000):
            backlog.check_backlog(api.tenant.id)
    assert len(queries) == 1


def run_quota(api, *arguments):
    """Without the command's own start, which would open the database a second time."""
    command = Command(stdout=StringIO())
    command.handle = command.run
    call_command(command, "quota", api.tenant.name, *arguments)
    return command.stdout.getvalue()


def test_the_command_shows_and_sets_quotas_and_is_audited(api):
    assert run_quota(api) == "max_backlog\t100000\tdefault\nmax_daily_tokens\tno limit\tdefault\n"
    run_quota(api, "--max-backlog", "50", "--max-daily-tokens", "9000")
    shown = json.loads(run_quota(api, "--max-backlog", "default", "--json"))
    assert shown == {"tenant": api.tenant.name, "max_backlog": 100_000, "max_daily_tokens": 9000}
    changes = [row["details"]["after"] for row in api.get("/audit", action="quotas_changed")["results"]]
    assert sorted(changes, key=len) == [{"max_backlog": None}, {"max_backlog": 50, "max_daily_tokens": 9000}]
    with pytest.raises(CommandError, match="whole number"):
        run_quota(api, "--max-backlog", "lots")
    with pytest.raises(Invalid, match="max_backlog"):
        run_quota(api, "--max-backlog", str(2**31))
