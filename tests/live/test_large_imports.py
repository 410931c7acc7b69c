"""Exports that are larger than any other request may be, through the route and the page that they came from."""

from memory.lib.limits import MAX_BODY_BYTES, MAX_IMPORT_BYTES
from tests.graphapp.helpers import canonical
from tests.live.conftest import connect
from tests.live.test_limits import Door
from tests.support.console import log_in

FACTS = 6000


def name(number):
    return "".join("bdfgklmnpr"[int(digit)] + "a" for digit in f"{number:04}").capitalize()


def test_a_graph_of_6000_facts_comes_back_equal(server, page, tmp_path):
    key, other_key = server.create_tenant("large"), server.create_tenant("large-copy")
    nodes = [{"id": number, "type": "Person", "name": name(number)} for number in range(FACTS + 1)]
    edges = [{"from": number // 100, "type": "RELATED_TO", "to": number + 1} for number in range(FACTS)]
    with connect(server, key) as client:
        client.post("/graph/import?user_id=ada", json={"nodes": nodes, "edges": edges})
        graph = client.get("/graph/export?user_id=ada")
        assert len(graph.content) > MAX_BODY_BYTES
        # In chunks, so that its size is not known at first.
        report = client.post("/graph/import?user_id=bo", content=iter([graph.content])).json()
        assert (report["added"], report["problems"]) == (FACTS, {})
        assert canonical(client.get("/graph/export?user_id=bo").json()) == canonical(graph.json())
        (file := tmp_path / "ada.json").write_bytes(client.post("/users/export", json={"user_id": "ada"}).content)

    log_in(page, server, "large-copy", "operator")
    page.get_by_role("link", name="Import and export").click()
    page.set_input_files("[name=file]", file)
    page.locator("#import .sh-primary").click()
    page.get_by_text("Added 6,000 rows.").wait_for(timeout=300_000)
    with connect(server, other_key) as client:
        assert canonical(client.get("/graph/export?user_id=ada").json()) == canonical(graph.json())


def test_a_file_past_the_limit_or_from_a_stranger_is_refused_before_it_is_sent(server):
    stranger, path = Door(server, "unknown"), "/api/v1/graph/import?user_id=ada"

    assert stranger.pour(path, f"Content-Length: {MAX_IMPORT_BYTES}\r\n\r\n", b"")[0] == 401
    status, message = stranger.pour(path, f"Content-Length: {MAX_IMPORT_BYTES + 1}\r\n\r\n", b"")
    assert status == 413
    assert "shirube import" in message
