import json
import pkgutil
from datetime import timedelta

import pytest
from django.utils import timezone

from memory.jobs.backlog import forget_backlog_counts
from memory.lib.errors import Invalid, ShirubeError
from memory.models import Job, Memory, Tenant
from shirube_site.integrations.transfer import importing, readers
from tests.shirube_site.integrations.mem0.calls import Mem0
from tests.shirube_site.integrations.transfer.files import FORMATS, as_lines, build_sqlite, counts, turns
from tests.support.api import work
from tests.support.database import at_once, snapshot, tables_holding

DATE = "2024-03-25T14:30:00Z"


def transcripts(api, user_id="ada"):
    provided = api.post("/users/export", user_id=user_id)["provided"]
    names = [session["id"] for session in provided["sessions"]]
    return sorted([m["content"] for m in provided["messages"] if m["session_id"] == name] for name in names)


def test_a_new_reader_would_be_noticed():
    """Its format belongs in FORMATS, which the next test plants and forgets."""
    formats = {"exports": "export", "json_formats": "mem0", "chats": "chat", "csv_text": "csv", "sqlite": "sqlite"}
    modules = {module.name for module in pkgutil.iter_modules(readers.__path__)} - {
        *("app_exports", "archives", "branches", "csv_records", "speakers"),
        "decoding",
        "exported_graph",
        "field_names",
        "json_text",
        # A document has no date of its own, so test_documents.py plants and forgets it.
        "markdown_files",
        # These do not say whose they are. Their own tests, and test_any_export.py, plant and forget them.
        *("graph_files", "letta", "letta_notes", "mcp_memory"),
    }
    assert {formats.get(name, name.replace("_", "")) for name in modules} == set(FORMATS)


def test_mem0s_memories_keep_their_run_app_and_speaker(api, load):
    rows = [
        {"memory": "I like tea", "run_id": "ada@example.org", "app_id": "shop", "metadata": {"a": 1}},
        {"memory": "I work at Halvern", "run_id": "bo@example.org", "role": "assistant"},
    ]
    assert [load(api, rows, "ada").total("added") for _ in range(2)] == [2, 0]
    work()

    [own], [other] = (Mem0(api).get_all({"run_id": row["run_id"]}) for row in rows)
    assert (own["app_id"], own["metadata"], other["role"]) == ("shop", {"a": 1}, "assistant")
    assert "@user WORKS_AT Halvern" not in api.facts()
    assert tables_holding("ada@") == set()

    load(api, [rows[1] | {"role": "user"}], "ada")
    work()
    assert "@user WORKS_AT Halvern" in api.facts()


def test_every_format_is_scrubbed_dated_added_once_and_forgotten_for_good(api, load):
    files = [build("ada", f"I work on Quokka{name}. Mail quokka@example.org", DATE) for name, build in FORMATS.items()]
    assert [load(api, file).total("added") for file in files] == [1] * len(files)
    with api.scope():
        assert {job.priority for job in Job.objects.all()} == {Job.Priority.BULK}
    work()

    provided = api.post("/users/export", user_id="ada")["provided"]
    assert {(row["content"], row["created_at"]) for row in provided["memories"] + provided["messages"]} == {
        (f"I work on Quokka{name}. Mail <EMAIL_ADDRESS>", DATE) for name in FORMATS
    }
    assert api.facts() == {f"@user WORKS_ON Quokka{name}" for name in FORMATS}
    hits = api.post("/search", user_id="ada", query="work", limit=50)["results"]
    assert sum(not hit.get("inferred") for hit in hits) == len(files)
    assert api.post("/users/lookup", identifier="quokka@example.org")["results"][0]["user_id"] == "ada"
    assert tables_holding("quokka") >= {"memory_memory", "memory_message", "graphapp_node"}
    assert tables_holding("quokka@") == set()

    before = snapshot(api)
    assert [load(api, file).total("repeated") for file in files] == [1] * len(files)
    assert snapshot(api) == before

    api.post("/users/forget", user_id="ada")
    assert [load(api, file).total("erased") for file in files] == [1] * len(files)
    assert tables_holding("quokka") == set()
    assert api.get("/users")["results"] == []


def test_only_what_is_dated_after_an_erasure_comes_in(api, load):
    api.send("Hello")
    api.post("/users/forget", user_id="ada")
    later, future = timezone.now(), timezone.now() + timedelta(days=9)
    report = load(api, f"content,created_at\nUndated,\nPostdated,{future}\nNew,{later}\n", "ada")

    assert counts(report) == {"memories added": 1, "memories erased": 2}
    assert [row["content"] for row in api.get("/memories", user_id="ada")["results"]] == ["New"]


@pytest.mark.parametrize("dated", [{}, {"created_at": DATE}])
def test_identical_turns_and_conversations_all_stay_and_are_not_added_twice(api, load, monkeypatch, dated):
    monkeypatch.setattr(importing, "BATCH_ROWS", 2)
    file = as_lines(*[{"messages": turns("Yes", "No", "Yes", **dated)}] * 2)

    assert counts(load(api, file, "ada")) == {"messages added": 6}
    assert counts(load(api, file, "ada")) == {"messages repeated": 6}
    assert transcripts(api) == [["Yes", "No", "Yes"]] * 2


def test_a_transcript_that_was_mended_or_has_grown_adds_only_what_is_new(api, load):
    broken = [*turns("Hi"), {"role": "usr", "content": "Mended"}, *turns("Bye")]
    assert load(api, broken, "ada").problems == ["line 6 (item 2): role: Choose one of user, assistant, system, tool."]

    assert counts(load(api, turns("Hi", "Mended", "Bye", "More"), "ada")) == {
        "messages added": 2,
        "messages repeated": 2,
    }
    assert counts(load(api, turns("Hi", "Another day"), "ada")) == {"messages added": 2}
    assert transcripts(api) == [["Hi", "Another day"], ["Hi", "Bye", "Mended", "More"]]


def test_the_next_part_of_an_undated_session_keeps_the_words_that_it_shares_with_the_first(api, load):
    parts = [{"session_id": "s", "messages": turns(text, "OK")} for text in ("One", "Two")]

    assert [load(api, part, "ada").total("added") for part in parts * 2] == [2, 2, 0, 0]
    assert transcripts(api) == [["One", "OK", "Two", "OK"]]


def test_old_history_is_not_short_term_memory_and_undated_turns_keep_their_place(api, load):
    said = [
        *turns("First"),
        *turns("Second", created_at=DATE),
        *turns("Third"),
        *turns("Last", created_at="2024-04-01"),
    ]
    load(api, {"session_id": "s", "messages": said}, "ada")

    assert transcripts(api) == [["First", "Second", "Third", "Last"]]
    assert api.get("/sessions/s/messages", user_id="ada", short_term=True)["results"] == []
    api.send("Today", session_id="s")
    latest = api.get("/sessions/s/messages", user_id="ada", short_term=True)["results"]
    assert [message["content"] for message in latest] == ["Today"]


def test_two_imports_at_once_add_each_row_once(api, write):
    path, actor = write(turns("Yes", "No", "Yes")), api.actor
    reports = at_once(*[lambda: importing.import_file(actor=actor, path=path, options=importing.Options("ada"))] * 2)

    assert sum(report.total("added") for report in reports) == 3
    assert transcripts(api) == [["Yes", "No", "Yes"]]


def test_an_edited_memory_and_an_undated_event_do_not_come_back(api, load):
    file = "content,type\nI like tea,\nWent hiking,episodic\n"
    load(api, file, "ada")
    with api.scope():
        ids = dict(Memory.objects.values_list("type", "id"))
    api.patch(f"/memories/{ids['long_term']}", content="I like coffee")
    with api.scope():
        Memory.objects.filter(type="episodic").update(fingerprint="made on another day")

    assert counts(load(api, file, "ada")) == {"memories repeated": 2}


def test_a_database_keeps_its_fields_and_its_expired_rows_are_counted(api, load):
    row = {"id": 1, "user_id": 7, "agent_id": "coach", "memory_type": "semantic", "content": "Tea has caffeine."}
    row |= {"metadata": '{"a": 1}', "embedding": b"\xff\x00", "created_at": "2024-03-25 14:30:00", "access_count": 4}
    rows = [row | {"expires_at": "2100-01-01"}, row, row | {"content": "Old", "expires_at": 1700000000}]
    report = load(api, build_sqlite(*rows, row | {"content": None}))

    assert counts(report) == {"memories added": 1, "memories repeated": 1, "memories expired": 1}
    assert report.problems == ["row 4: content: This field is required."]
    assert "embeddings are not trusted" in report.notes[0]
    (saved,) = api.get("/memories", user_id="7")["results"]
    names = ("agent_id", "type", "metadata", "created_at", "expires_at", "access_count")
    assert [saved[name] for name in names] == ["coach", "semantic", {"a": 1}, DATE, "2100-01-01T00:00:00Z", 4]


def test_a_dry_run_reports_what_the_import_does_and_changes_nothing(api, load, monkeypatch):
    monkeypatch.setattr(importing, "BATCH_ROWS", 2)
    api.post("/memories", user_id="ada", content="Known")
    file = "user_id,content\nada,Known\nada,New\nada,Other\nada,New\nbo,Mail bo@example.org\n,Nobody's\n"
    before = snapshot(api)
    dry = load(api, file, dry_run=True)

    assert snapshot(api) == before
    real = load(api, file)
    assert counts(dry) == counts(real) == {"memories added": 3, "memories repeated": 2}
    assert dry.problems == real.problems == ["line 7: It names no user_id. Give --user to say whose it is."]


def test_an_import_stops_at_a_backlog_that_stands_still_and_waits_for_one_that_drains(api, load, monkeypatch):
    monkeypatch.setattr(importing, "BATCH_ROWS", 1)
    monkeypatch.setattr(importing, "POLL_SECONDS", 0.01)
    Tenant.objects.filter(id=api.tenant.id).update(max_backlog=1)
    forget_backlog_counts()
    stopped = load(api, turns("One", "Two", "Three"), "ada", patience=0.05)
    assert (counts(stopped), "backlog" in stopped.stopped) == ({"messages added": 1}, True)

    def work_while_it_waits(done, doing):
        if doing.startswith("Waiting"):
            work()

    resumed = load(api, turns("One", "Two", "Three"), "ada", patience=60, watch=work_while_it_waits)
    assert (counts(resumed), resumed.stopped) == ({"messages added": 2, "messages repeated": 1}, "")
    assert transcripts(api) == [["One", "Two", "Three"]]


def test_the_command_prints_a_summary_that_quotes_nothing_and_tells_failure_by_its_status(api, write, command):
    address, tenant = "zed@example.org", ("--tenant", api.tenant.name)
    bad = [{name: address} for name in ("type", "created_at", "access_count", "metadata", "scope")]
    path = write(as_lines(*({"user_id": address, "memory": "Tea", address: 1} | row for row in [{}, *bad])) + address)
    status, output = command("import", path, *tenant)

    assert status == 3
    assert "Memories: 1 added, 0 repeated, 0 expired, 0 erased" in output
    assert [line.split(":")[0] for line in output.splitlines()[-7:-1]] == [f"line {n}" for n in range(2, 8)]
    assert output.endswith("Added 1 row. 6 could not be imported.")
    assert "zed" not in output
    assert command("import", write("content\nTea"), *tenant, "--user", "ada", "--dry-run")[0] == 0
    assert command("import", write("content,type\nTea,hot"), *tenant, "--user", "ada")[0] == 1
    with pytest.raises(Invalid, match="No such file"):
        command("import", path.with_name("missing"), *tenant)


def test_the_export_command_writes_a_private_file_and_keeps_the_last_one_if_it_fails(api, tmp_path, command):
    api.send("Hello")
    path, tenant = tmp_path / "out.json", ("--tenant", api.tenant.name)

    assert command("export", path, *tenant)[1].startswith("Wrote 1 subject and the shared scope")
    assert path.stat().st_mode & 0o777 == 0o600
    assert len(api.get("/audit", user_id="ada", action="data_exported")["results"]) == 1
    with pytest.raises(ShirubeError, match="No such subject"):
        command("export", path, *tenant, "--user", "nobody")
    assert json.loads(path.read_text())["format"] == "shirube-tenant"
    command("export", path, *tenant, "--user", "ada")
    assert json.loads(path.read_text())["provided"]["messages"][0]["content"] == "Hello"
    assert list(tmp_path.iterdir()) == [path]
