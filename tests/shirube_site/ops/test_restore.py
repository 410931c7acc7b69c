"""One installation's story, told with the real commands: a released backup is restored, served, and restored again."""

import gzip
import json
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest

from shirube_site.ops.dumps import CHECKSUM_COMMENT, inspect_dump
from shirube_site.ops.restore import restore
from shirube_site.runtime.errors import StartupError
from tests.live.conftest import connect
from tests.shirube_site.ops.released.make_fixture import derive, derive_api_key
from tests.support.api import triples
from tests.support.server import Server, wait_until

RELEASED = Path(__file__).parent / "released" / "first.sql.gz"
ANSWERS = json.loads(gzip.decompress(RELEASED.with_name("first.json.gz").read_bytes()))
# These follow the clock.
CHANGING = {"confidence", "overdue", "active"}

# Asks the API in the command's own process, with no worker running, so that nothing changes meanwhile.
ASK = """
import json, sys
from django.contrib.auth.models import User
from django.test import Client
from memory.models import Member
client = Client(SERVER_NAME="localhost")
answers = [
    client.generic(method, "/api/v1" + path, json.dumps(body) if body else "", HTTP_AUTHORIZATION="Bearer " + key)
    for key, method, path, body in json.load(open("questions.json"))
]
members = list(Member.across_tenants.values_list("tenant__name", "user__username", "role"))
json.dump([members, [answer.json() for answer in answers]], open("answers.json", "w"))
"""


def ask(server, questions):
    """Each question is (tenant, method, path, body). Returns the members, and the answers."""
    asked = [[derive_api_key(tenant), *rest] for tenant, *rest in questions]
    (server.directory / "questions.json").write_text(json.dumps(asked))
    server.run_command("shell", "-c", ASK)
    return json.loads((server.directory / "answers.json").read_text())


def cut_to(answer, old):
    """The part of an answer that the released version also gave. Fields may be added, but not list items."""
    if isinstance(answer, dict) and isinstance(old, dict):
        if isinstance(old.get("evidence"), list):  # What was said at the same instant comes in any order.
            order = {item["id"]: place for place, item in enumerate(old["evidence"])}
            answer["evidence"].sort(key=lambda item: order.get(item["id"], -1))
        return {key: old[key] if key in CHANGING else cut_to(answer.get(key, "missing"), old[key]) for key in old}
    if isinstance(answer, list) and isinstance(old, list) and len(answer) == len(old):
        return [cut_to(*pair) for pair in zip(answer, old, strict=True)]
    return answer


def questions_about(user_id):
    return [("acme", "GET", f"{path}?user_id={user_id}", None) for path in ("/graph", "/sessions", "/memories")]


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("restore"), env={"SHIRUBE_DATA_KEY": derive("data")}, prepared=True)
    seen = SimpleNamespace(server=server, upgrade=server.run_command("restore", str(RELEASED)))
    recorded = [(tenant, *answer[:3]) for tenant, answers in ANSWERS.items() for answer in answers]
    seen.members, seen.upgraded = ask(server, recorded)

    with server:
        api = connect(server, derive_api_key("acme"))
        assert api.post("/graph/flush").status_code == 200
        seen.waiting = api.get("/graph", params={"user_id": "waiting"}).json()
        unread = api.get("/memories?user_id=ada").json()
        seen.hits = api.post("/search", json={"user_id": "ada", "query": "musical instrument"}).json()["results"]
        # Or they could be stored between the backup and the reading that it is compared with.
        wait_until(lambda: api.get("/memories?user_id=ada").json() != unread, "the search's access counts")
        seen.ready = httpx.get(f"{server.url}/readyz", trust_env=False)
        seen.backup = server.run_command("backup", "old.dump")
        seen.refusal = server.run_command("restore", "old.dump", check=False)
        seen.ada = [api.get(path).json() for _, _, path, _ in questions_about("ada")]
        seen.bob = api.get("/graph", params={"user_id": "bob"}).json()
        assert api.post("/users/forget", json={"user_id": "bob"}).status_code == 200
        api.post("/memories", json={"user_id": "late", "content": "Came after the backup."}).raise_for_status()
        server.run_command("tenant", "delete", "lusa", "--confirm", "lusa")

    seen.restore = server.run_command("restore", "old.dump")
    # It fails only after the old tables were dropped and the rows loaded. What follows shows that nothing was lost.
    broken = gzip.decompress(RELEASED.read_bytes()).replace(b"CREATE POLICY", b"CREATE FALLACY")
    (server.directory / "broken.sql").write_bytes(broken)
    seen.broken = server.run_command("restore", "broken.sql", check=False)
    others = [("acme", "GET", "/users", None), ("lusa", "GET", "/users", None)]
    _, seen.restored = ask(server, [*questions_about("ada"), *questions_about("bob"), *others])
    return seen


def test_a_released_backup_is_migrated_whole(story):
    recorded = [answer for answers in ANSWERS.values() for answer in answers]
    assert len(recorded) > 40
    for (_, path, _, old), new in zip(recorded, story.upgraded, strict=True):
        assert cut_to(new, old) == old, path
    assert story.members == [["acme", "olive", "owner"]]


def test_its_vectors_are_searched_and_its_queued_jobs_done(story):
    assert story.hits[0]["content"] == "Plays the cello."
    assert triples(story.waiting) == {"@user USES Elixir"}
    assert story.ready.status_code == 200


def test_after_backup_erasure_and_restore_the_person_is_gone_and_the_others_whole(story):
    ada, (graph, sessions, _), (users, lusa) = story.restored[:3], story.restored[3:6], story.restored[6:]
    assert "@user LIVES_IN Lisbon" in triples(story.bob)
    assert (graph["nodes"], sessions["results"]) == ([], [])
    assert cut_to(ada, story.ada) == story.ada
    assert {user["user_id"] for user in users["results"]} == {"ada", "held", "waiting"}
    assert lusa["error"]["code"] == "unauthorized"
    assert "1 subject(s), 1 tenant(s)" in story.restore.stdout


def test_what_a_restore_replaces_is_saved_unless_there_was_nothing(story):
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
