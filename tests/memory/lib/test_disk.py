"""A full disk, in this process. tests/shirube_site/runtime/test_full_disk.py fills a real one."""

import errno
from contextlib import contextmanager
from unittest.mock import patch

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from memory.lib import disk
from memory.lib.chunks import CHUNK_BYTES, spool
from memory.lib.errors import DiskFull
from memory.lib.limits import Rate
from memory.models import Job, PrivacyRequest
from shirube_site.ops.doctor.database import check_room
from tests.shirube_site.integrations.mcp.test_mcp import failure, pool  # noqa: F401
from tests.support.api import CLIENT, do_chores, work
from tests.support.console import Staff
from tests.support.database import as_admin
from tests.support.markers import build_checkpoint

TURNS = [{"role": "user", "content": "I use Zig."}]
COMPLAIN = "BEGIN RAISE 'could not extend file' USING ERRCODE = 'disk_full'; END"
NO_SPACE = OSError(errno.ENOSPC, "No space left on device")


@pytest.fixture(autouse=True)
def unheard(monkeypatch):
    monkeypatch.setattr(disk, "_database", disk._LastHeard())
    monkeypatch.setattr(disk, "TRIAL_SECONDS", 0)


def only_the_reserve_left():
    return patch.multiple(disk, LEAST_RESERVE=2**60, MOST_RESERVE=2**60)


@contextmanager
def database_complaining(*tables):
    """As an external one does, whose disk cannot be seen."""
    as_admin(f"CREATE FUNCTION complain() RETURNS trigger LANGUAGE plpgsql AS $${COMPLAIN}$$")
    try:
        for table in tables:
            as_admin(f"CREATE TRIGGER complain BEFORE INSERT OR UPDATE ON {table} EXECUTE FUNCTION complain()")
        with patch.object(disk, "TRIAL", f"DO $${COMPLAIN}$$"):
            yield
    finally:
        as_admin("DROP FUNCTION complain CASCADE")


def readiness():
    body = CLIENT.get("/readyz").json()
    return body["checks"].get("disk", True), body["full_disks"]


def test_every_way_in_names_the_full_disk_and_works_again_with_room(api):
    staff, chat = Staff(api), {"model": "helper", "user": "ada", "messages": TURNS}
    api.post("/agents", name="helper", instructions="Help.")
    fact = {"user_id": "ada", "from": {"type": "Person", "name": "Bo"}, "type": "USES"}
    writes = [
        ("/messages", {"user_id": "ada", "messages": TURNS}),
        ("/memories", {"user_id": "ada", "content": "Likes tea"}),
        ("/documents", {"user_id": "ada", "name": "notes", "content": "# Tea\n\nGreen."}),
        ("/graph/facts", fact | {"to": {"type": "Technology", "name": "Zig"}}),
        ("/checkpoints", {"user_id": "ada", "thread_id": "t"} | build_checkpoint("a", "b")),
        ("/chat/completions", chat),
        ("/responses", {"model": "helper", "user": "ada", "input": "I use Zig."}),
        ("http://testserver/compat/mem0/v3/memories/add/", {"user_id": "ada", "messages": TURNS, "infer": False}),
    ]
    with only_the_reserve_left():
        for path, body in writes:
            refused = api.request("POST", path, body)
            assert (refused.status_code, "disk is full" in refused.text) == (503, True), (path, refused.text)
            assert refused["Retry-After"] == "10"
        assert "disk is full" in failure(api, "save_memory", content="Likes tea")
        imported = staff.attempt("import_file", user_id="ada", file=SimpleUploadedFile("a.csv", b"content\nTea"))
        assert (imported.status_code, imported.json()) == (503, {"error": disk.DATABASE_FULL})
        assert "disk is full" in staff.read("dashboard")
        assert readiness() == (False, [disk.DATABASE_FULL])
        assert list(check_room()) == [("FAIL", disk.DATABASE_FULL)]
    assert readiness() == (True, [])
    assert "disk is full" not in staff.read("dashboard")
    for path, body in writes:
        assert api.request("POST", path, body).status_code < 300, path


def test_the_reserve_is_for_reading_deleting_and_erasing(api, ledger_path):
    memory = api.remember("Likes tea")
    api.send("I use Rust.", user_id="bo")
    with only_the_reserve_left():
        assert api.search("tea") == ["Likes tea"]
        api.delete(f"/memories/{memory['id']}")
        assert api.request("POST", "/users/forget", {"user_id": "bo"}).status_code == 200
        assert api.search("tea") == api.search("Rust", user_id="bo") == []


def test_a_temporary_file_leaves_the_reserve_alone(database):
    with only_the_reserve_left():
        assert list(spool([b"small"])) == [b"small"]
        with pytest.raises(DiskFull):
            spool([bytes(CHUNK_BYTES)] * 2)


def test_a_complaint_of_the_database_holds_until_a_trial_write_succeeds(api):
    api.say("I use Rust.")
    with database_complaining("memory_message"):
        refused = api.request("POST", "/messages", {"user_id": "ada", "messages": TURNS})
        assert (refused.status_code, refused.json()["error"]["code"]) == (503, "disk_full")
        assert api.request("POST", "/memories", {"user_id": "ada", "content": "Likes tea"}).status_code == 503
    api.send("I use Go.")
    assert sorted(api.search("I use")) == ["I use Go.", "I use Rust."]


def test_a_process_that_has_written_nothing_is_not_ready_either(api):
    assert readiness() == (True, [])
    with database_complaining():
        assert readiness() == (False, [disk.DATABASE_FULL])
    assert readiness() == (True, [])


def test_the_trial_really_writes_a_file(database):
    as_admin("BEGIN; SET LOCAL work_mem = '64kB'")
    plan = as_admin(f"EXPLAIN (ANALYZE, BUFFERS) {disk.TRIAL}")
    as_admin("ROLLBACK")
    assert "temp read" in str(plan)


def test_a_read_does_without_the_bookkeeping_that_cannot_be_stored(api, settings):
    api.remember("Likes tea")
    unused = api.with_scopes("read")
    settings.SHIRUBE_RATE_LIMIT = Rate(100, 60)
    with database_complaining("memory_apikey", "memory_ratebucket"):
        assert unused.search("tea") == ["Likes tea"]


def test_a_job_waits_for_room_without_using_an_attempt(api):
    api.send("I work at Halvern.")
    with only_the_reserve_left():
        work()
    with database_complaining("graphapp_assertion"):
        work("extract")
    with api.scope():
        assert set(Job.objects.values_list("status", "tries")) == {("queued", 0)}
    work()
    assert api.facts() == {"@user WORKS_AT Halvern"}


def test_an_erasure_that_the_ledger_has_no_room_for_is_finished_later(api, ledger_path):
    api.send("I use Rust.")
    with patch("memory.ledger.lines.os.fsync", side_effect=NO_SPACE):
        refused = api.request("POST", "/users/forget", {"user_id": "ada"})
    assert (refused.status_code, "No space left" in refused.text) == (503, True)
    do_chores(api)
    with api.scope():
        assert PrivacyRequest.objects.get().status == "completed"


def test_a_console_page_names_a_full_disk_to_a_browser_and_to_its_script(api):
    staff = Staff(api)
    staff.client.raise_request_exception = False
    with database_complaining("memory_auditevent"):
        page, answer = staff.client.get(staff.url("audit_csv")), staff.attempt("export_data")
    assert (page.status_code, "disk is full" in page.text) == (503, True)
    assert (answer.status_code, answer.json()) == (503, {"error": disk.DATABASE_FULL})
