import pytest

from memory.lib.errors import Invalid
from shirube_site.integrations.transfer.importing import import_file
from shirube_site.integrations.transfer.readers import read_file
from shirube_site.integrations.transfer.validation import Options
from tests.memory.content.test_documents import FACTS, KILN, SHOP, names, put
from tests.shirube_site.integrations.transfer.files import counts
from tests.shirube_site.integrations.transfer.test_round_trip import essence, export_tenant
from tests.support.api import work
from tests.support.database import tables_holding


def test_a_folder_is_imported_by_paths_and_again_only_where_it_changed(api, command, tmp_path):
    files = {"a/kiln.md": KILN.encode("utf-16"), "shop.TXT": SHOP.encode(), "scan.md": b"%PDF-1.7"}
    for name, data in (files | {".git/notes.md": b"Hidden", "logo.png": b"\x89PNG"}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
    arguments = ("import", tmp_path, "--tenant", api.tenant.name, "--shared", "--user", "ada")

    assert "Documents: 2 added" in command(*arguments, "--dry-run")[1]
    assert names(api, scope="shared") == []
    status, output = command(*arguments)
    work()
    assert status == 3
    assert "scan.md: This is a PDF" in output
    assert "Skipped 1 files" in output
    assert (names(api, scope="shared"), api.facts(scope="shared")) == (["a/kiln.md", "shop.TXT"], FACTS)

    (tmp_path / "shop.TXT").write_text("Closed.")
    assert "1 added, 1 repeated" in command(*arguments)[1]
    assert api.facts(scope="shared") == {"Ines Rocha OWNS kiln"}
    api.post("/users/forget", user_id="ada")
    assert "2 erased" in command(*arguments)[1]
    assert names(api, scope="shared") == []


def test_a_file_needs_a_scope_and_can_be_given_a_name(api, command, write):
    arguments = ("import", write(KILN), "--tenant", api.tenant.name, "--name", "Runbook")
    with pytest.raises(Invalid, match="Give --shared"):
        command(*arguments)
    assert command(*arguments, "--user", "ada")[0] == 0
    assert names(api) == ["Runbook"]
    with pytest.raises(Invalid, match="--shared is for"):
        command("import", write("user_id,content\nada,Likes tea"), "--tenant", api.tenant.name, "--shared")


@pytest.mark.parametrize(
    ("text", "format"),
    [
        ("Notes\n\nWatch the disk, memory, and load.", "document"),
        ("Export\nuser_id\tcontent\nada\tLikes tea", "CSV of memories"),
        ('[{"memory": "Likes tea"}]', "JSON of memories"),
    ],
)
def test_a_text_file_is_a_document_unless_it_holds_rows(tmp_path, text, format):
    (path := tmp_path / "a.txt").write_text(text)
    assert read_file(path).format == format


def test_exported_documents_come_back_the_same_but_never_over_a_newer_version(api, outsider, load):
    put(api, SHOP)
    put(api, KILN + SHOP, metadata={"v": 2})
    for who in ("marmot", "stoat"):
        put(api, KILN, name=f"For {who}@example.org", scope="shared", user_id="bo")
    exported = export_tenant(api)

    dry, report = load(outsider, exported, dry_run=True), load(outsider, exported)
    work()
    assert (report.problems, counts(report)["documents added"], counts(dry)) == ([], 3, counts(report))
    assert essence(export_tenant(outsider)) == essence(exported)
    assert [load(tenant, exported).total("added") for tenant in (api, outsider)] == [0, 0]
    assert load(outsider, api.post("/users/export", user_id="bo")).total("added") == 0

    for tenant in (api, outsider):
        assert put(tenant, KILN)["added"] == 0
    assert load(outsider, exported).total("added") == 0
    work()
    assert outsider.facts() == {"Ines Rocha OWNS kiln"}
    assert tables_holding("Bo Lind") == set()


def test_an_imported_document_is_scrubbed_and_forgotten_for_good(api, tmp_path):
    path = tmp_path / "notes.md"
    path.write_text("# Quokka\nMail ada@example.org")

    def load():
        return import_file(actor=api.actor, path=path, options=Options("ada")).total("added")

    assert (load(), tables_holding("ada@example"), "memory_memory" in tables_holding("Quokka")) == (1, set(), True)
    api.post("/users/forget", user_id="ada")
    assert (load(), tables_holding("Quokka")) == (0, set())
