import io
import random
import string

import pytest
from django.core.management import call_command

from shirube_site.ops import compaction
from shirube_site.ops.backup import back_up
from shirube_site.ops.dumps import inspect_dump
from shirube_site.runtime.environment import embedded_database_dir
from shirube_site.runtime.errors import StartupError
from shirube_site.runtime.provisioning import connect_as_admin
from tests.support.database import as_admin


def files_holding(marker):
    as_admin("CHECKPOINT")
    root = embedded_database_dir()
    files = (path for path in root.rglob("*") if path.is_file())
    return {str(path.relative_to(root)) for path in files if marker.encode() in path.read_bytes()}


def file_of(relation):
    return as_admin("SELECT pg_relation_filepath(%s::regclass)", [relation])[0][0]


def test_erased_text_leaves_every_file_and_the_rest_stays(api):
    marker = "Vorthingale"
    noise = "".join(random.Random(1).choices(string.ascii_lowercase + " ", k=5000))  # Too random to compress.
    api.say(f"I work at {marker}.", f"I work at {marker}.", f"{marker} {noise}")
    api.remember("Keeps bees.", user_id="bob")
    as_admin("ANALYZE memory_message")
    api.post("/users/forget", user_id="ada")
    [(toast,)] = as_admin("SELECT reltoastrelid::regclass::text FROM pg_class WHERE relname = 'memory_message'")
    before = files_holding(marker)
    assert {file_of("memory_message"), file_of(toast), file_of("pg_statistic")} <= before
    assert any(name.startswith("pg_wal") for name in before)

    output = io.StringIO()
    call_command("compact", stdout=output)
    assert files_holding(marker) == set()
    assert "backups" in output.getvalue()
    assert api.search("bees", user_id="bob") == ["Keeps bees."]


def test_it_claims_nothing_while_an_old_transaction_can_see_erased_rows(api, monkeypatch):
    monkeypatch.setattr(compaction, "PATIENCE_SECONDS", 0)
    with connect_as_admin() as reader:
        reader.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
        with pytest.raises(StartupError, match="long transaction"):
            compaction.compact()


def test_a_plain_backup_shows_when_its_text_was_changed(api, tmp_path):
    api.post("/memories", user_id="ada", content="Keeps bees.")
    path = tmp_path / "backup.sql"
    back_up(path, plain=True)
    assert inspect_dump(path).schema == "public"
    path.write_bytes(path.read_bytes().replace(b"Keeps bees.", b"Keeps beer."))
    with pytest.raises(StartupError, match="checksum"):
        inspect_dump(path)
