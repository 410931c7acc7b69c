import json
from pathlib import Path

from memory.lib.limits import MAX_IMPORT_BYTES
from tests.live.conftest import connect
from tests.support.console import log_in


def test_a_file_goes_in_through_the_console_and_on_to_another_tenant_by_command(server, page, tmp_path):
    server.create_tenant("leaving")
    key = server.create_tenant("arriving")
    file = tmp_path / "memories.csv"
    log_in(page, server, "leaving", "owner")
    page.get_by_role("link", name="Import and export").click()

    with file.open("wb") as empty:
        empty.truncate(MAX_IMPORT_BYTES + 1)
    page.set_input_files("[name=file]", file)
    page.get_by_role("button", name="Dry run").click()
    page.get_by_text("This file is over 128 MiB").wait_for()

    file = tmp_path / "smaller.csv"
    file.write_text("Usuário;Conteúdo;Data\nada;I work on Atlas.;25/03/2024\nada;Tea;soon\n", encoding="cp1252")
    page.set_input_files("[name=file]", file)
    page.get_by_role("button", name="Dry run").click()
    page.get_by_text("1 row would be added").wait_for()
    page.locator("#import .sh-primary").click()
    page.get_by_text("Added 1 row. 1 could not be imported.").wait_for()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export the whole tenant").click()
    exported = Path(download.value.path())
    assert json.loads(exported.read_text())["format"] == "shirube-tenant"

    assert "Memories: 1 added" in server.run_command("import", str(exported), "--tenant", "arriving").stdout
    with connect(server, key) as client:
        client.post("/graph/flush", json={})
        assert "Atlas" in [node["name"] for node in client.get("/graph?user_id=ada").json()["nodes"]]
