import io
import random
import string

import numpy as np
import pytest
from django.core.management import call_command

from memory.recall.analysis import stem
from memory.recall.pieces import hash_term
from shirube_site.ops import compaction
from shirube_site.ops.backup import back_up
from shirube_site.ops.dumps import inspect_dump
from shirube_site.runtime.environment import embedded_database_dir
from shirube_site.runtime.errors import StartupError
from shirube_site.runtime.provisioning import connect_as_admin
from tests.support.database import as_admin


def files_holding(*markers):
    as_admin("CHECKPOINT")
    root = embedded_database_dir()
    files = (path for path in root.rglob("*") if path.is_file())
    return {str(path.relative_to(root)) for path in files if any(map(path.read_bytes().__contains__, markers))}


def file_of(relation):
    return as_admin("SELECT pg_relation_filepath(%s::regclass)", [relation])[0][0]


def test_erased_text_leaves_every_file_and_the_rest_stays(api, settings):
    settings.SHIRUBE_LARGE_SCOPE_PASSAGES = 1
    marker = "Vorthingale"
    api.remember(f"{marker} is a village.", scope="shared")
    [(packed, shard)] = as_admin("SELECT halfvec_send(vector), shard FROM memory_indexedvector")
    vector = np.frombuffer(packed, ">f2", offset=4).astype("=f2").tobytes()
    keyword = np.int64(hash_term(stem(marker.lower()))).tobytes()
    api.remember("The shop sells honey.", user_id=None, scope="shared")
    noise = "".join(random.Random(1).choices(string.ascii_lowercase + " ", k=5000))  # Too random to compress.
    api.say(f"I work at {marker}.", f"I work at {marker}.", f"{marker} {noise}")
    api.remember("Keeps bees.", user_id="bob")
    as_admin("ANALYZE memory_message")
    api.post("/users/forget", user_id="ada")
    [(toast,)] = as_admin("SELECT reltoastrelid::regclass::text FROM pg_class WHERE relname = 'memory_message'")
    before = files_holding(marker.encode())
    assert {file_of("memory_message"), file_of(toast), file_of("pg_statistic")} <= before
    assert any(name.startswith("pg_wal") for name in before)
    assert file_of(f"nearest_in_shard_{shard}") in files_holding(vector)
    assert file_of("memory_posting") in files_holding(keyword)

    output = io.StringIO()
    call_command("compact", stdout=output)
    assert files_holding(marker.encode(), vector, keyword) == set()
    assert "backups" in output.getvalue()
    assert api.search("bees", user_id="bob") == ["Keeps bees.", "The shop sells honey."]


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
