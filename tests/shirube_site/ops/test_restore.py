"""One installation's story, told with the real commands: a released backup is restored, served, and restored again."""

import gzip
from types import SimpleNamespace

import httpx
import pytest

from shirube_site.ops.dumps import CHECKSUM_COMMENT, inspect_dump
from shirube_site.ops.restore import restore
from shirube_site.runtime.errors import StartupError
from tests.live.conftest import connect
from tests.shirube_site.ops.released.make_fixture import derive, derive_api_key
from tests.shirube_site.ops.released.reading import (
    Backup,
    cut_to,
    find_changed_answers,
    find_changed_rows,
    inspect_installation,
)
from tests.support.api import triples
from tests.support.server import Server, wait_until

FIRST = Backup("first.sql.gz")
RELEASED = FIRST.path


def questions_about(user_id):
    return [("acme", "GET", f"{path}?user_id={user_id}", None) for path in ("/graph", "/sessions", "/memories")]


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("restore"), env={"SHIRUBE_DATA_KEY": derive("data")}, prepared=True)
    seen = SimpleNamespace(server=server, upgrade=server.run_command("restore", str(RELEASED)))
    seen.upgraded = inspect_installation(server, FIRST.questions, FIRST.read_tables())

    with server:
        api = connect(server, derive_api_key("acme"))
        for user_id in ("ada", "bob"):
            page = {"user_id": user_id, "scope": "shared", "name": f"{user_id}.md", "content": "# Kiln\nIt is hot."}
            api.post("/documents", json=page).raise_for_status()
        assert api.post("/graph/flush").status_code == 200
        seen.waiting = api.get("/graph", params={"user_id": "waiting"}).json()
        unread = api.get("/memories?user_id=ada").json()
        seen.hits = api.post("/search", json={"user_id": "ada", "query": "musical instrument"}).json()["results"]
        # Or they could be stored between the backup and the reading that it is compared with.
        wait_until(lambda: api.get("/memories?user_id=ada").json() != unread, "the search's access counts")
        seen.ready = httpx.get(f"{server.url}/readyz", trust_env=False)
        key = api.post("/keys", json={"name": "leaked", "scopes": ["read"]}).json()
        regretted = api.post("/memories", json={"user_id": "waiting", "content": "Regretted.", "wait": True}).json()
        seen.backup = server.run_command("backup", "old.dump")
        seen.refusal = server.run_command("restore", "old.dump", check=False)
        seen.ada = [api.get(path).json() for _, _, path, _ in questions_about("ada")]
        seen.bob = [api.get(path).json() for _, _, path, _ in questions_about("bob")]
        assert api.post("/users/forget", json={"user_id": "bob"}).status_code == 200
        api.post("/memories", json={"user_id": "late", "content": "Came after the backup."}).raise_for_status()
        api.delete(f"/keys/{key['id']}").raise_for_status()
        api.delete(f"/memories/{regretted['id']}").raise_for_status()
        api.post("/users/hold", json={"user_id": "waiting"}).raise_for_status()
        server.run_command("tenant", "delete", "lusa", "--confirm", "lusa")

    seen.restore = server.run_command("restore", "old.dump", "--no-safety-copy")
    # It fails only after the old tables were dropped and the rows loaded. What follows shows that nothing was lost.
    broken = gzip.decompress(RELEASED.read_bytes()).replace(b"CREATE POLICY", b"CREATE FALLACY")
    (server.directory / "broken.sql").write_bytes(broken)
    seen.broken = server.run_command("restore", "broken.sql", check=False)
    others = [("acme", "GET", "/users", None), ("lusa", "GET", "/users", None)]
    others.append(("acme", "GET", "/documents?scope=shared", None))
    others += [("acme", "GET", f"/memories/{regretted['id']}", None), ("acme", "GET", "/keys", None)]
    seen.restored = inspect_installation(server, [*questions_about("ada"), *questions_about("bob"), *others]).answers
    return seen


def test_a_released_backup_is_migrated_whole(story):
    assert len(FIRST.answers) > 40
    assert find_changed_answers(FIRST, story.upgraded.answers) == {}
    assert find_changed_rows(FIRST.read_tables(), story.upgraded.rows) == {}
    assert story.upgraded.members == [["acme", "olive", "owner"]]


def test_its_vectors_are_searched_and_its_queued_jobs_done(story):
    assert story.hits[0]["content"] == "Plays the cello."
    assert triples(story.waiting) == {"@user USES Elixir"}
    assert story.ready.status_code == 200


def test_after_backup_erasure_and_restore_the_person_is_gone_and_the_others_whole(story):
    ada, (graph, sessions, _), (users, lusa, documents) = story.restored[:3], story.restored[3:6], story.restored[6:9]
    assert "@user LIVES_IN Lisbon" in triples(story.bob[0]) and story.bob[1]["results"]
    assert (graph["nodes"], sessions["results"]) == ([], [])
    assert story.ada[0]["edges"] and story.ada[1]["results"] and story.ada[2]["results"]
    assert cut_to(ada, story.ada) == story.ada
    assert {user["user_id"] for user in users["results"]} == {"ada", "held", "waiting"}
    assert [(row["name"], row["section_count"]) for row in documents["results"]] == [("ada.md", 1)]
    assert lusa["error"]["code"] == "unauthorized"
    assert "1 subject(s), 1 tenant(s)" in story.restore.stdout


def test_a_later_deletion_revocation_and_hold_outlast_the_restore(story):
    users, (memory, keys) = story.restored[6], story.restored[9:]
    assert {user["user_id"] for user in users["results"] if user["legal_hold_since"]} == {"held", "waiting"}
    assert memory["error"]["code"] == "not_found"
    assert [bool(key["revoked_at"]) for key in keys["results"] if key["name"] == "leaked"] == [True]
    assert "1 deletion(s), 1 change(s) to legal holds, 1 revocation(s)" in story.restore.stdout


def test_what_a_restore_replaces_is_saved_if_some_is_held_but_not_if_there_was_nothing(story):
    assert "keep it while the 2 legal hold(s)" in story.restore.stdout
    [copy] = (story.server.data_dir / "before-restore").iterdir()
    assert str(copy) in story.restore.stdout
    assert "before-restore" not in story.upgrade.stdout
    assert copy.stat().st_mode & 0o077 == 0
    assert inspect_dump(copy).migrations == inspect_dump(story.server.directory / "old.dump").migrations


def test_both_commands_say_what_to_keep_and_a_missing_ledger_is_noticed(story):
    for output in (story.backup.stdout, story.restore.stdout):
        assert "SHIRUBE_DATA_KEY" in output and "erasures.jsonl" in output
        assert derive("data") not in output
    assert "no erasure ledger" in story.upgrade.stderr
    assert story.restore.stderr == ""


def test_it_refuses_while_serving_and_a_failed_load_changes_nothing(story):
    assert story.refusal.returncode == story.broken.returncode == 1
    assert "Shirube is running" in story.refusal.stderr
    assert "FALLACY" in story.broken.stderr and "Nothing was changed" in story.broken.stderr


def test_a_custom_file_that_is_cut_short_is_refused(story, tmp_path):
    (tmp_path / "cut").write_bytes((story.server.directory / "old.dump").read_bytes()[:-20_000])
    with pytest.raises(StartupError, match="is damaged"):
        restore(tmp_path / "cut", keep_copy=True)


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda sql: b"", "not a backup"),
        (lambda sql: b"DROP TABLE memory_tenant;\n", "not a backup"),
        (lambda sql: sql.replace(b"memory_installation", b"shop_installation"), "not a backup"),
        (lambda sql: sql[: sql.index(b"COPY public.memory_subject")], "cut short"),
        (lambda sql: gzip.compress(sql, 1)[:-100], "is damaged"),
        (lambda sql: sql + CHECKSUM_COMMENT + b"0" * 64 + b"\n", "checksum"),
        (lambda sql: sql.replace(b"0002_triggers", b"0999_future"), "newer Shirube"),
    ],
)
def test_a_bad_file_is_refused_before_the_database_is_opened(settings, tmp_path, spoil, complaint):
    settings.SHIRUBE_DATA_KEY = derive("data")
    (tmp_path / "file").write_bytes(spoil(gzip.decompress(RELEASED.read_bytes())))
    with pytest.raises(StartupError, match=complaint):
        restore(tmp_path / "file", keep_copy=True)


def test_another_data_key_or_a_missing_file_is_refused(tmp_path):
    with pytest.raises(StartupError, match="another data key"):
        restore(RELEASED, keep_copy=True)
    with pytest.raises(StartupError, match="No such file"):
        restore(tmp_path / "absent", keep_copy=True)
