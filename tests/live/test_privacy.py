import pytest

from tests.live.conftest import connect
from tests.memory.recall.embedding_service import embeddings
from tests.support.markers import make_caller, plant_two_subjects
from tests.support.model_server import ModelServer


@pytest.fixture
def provider(server):
    """The default for one test, so that the server's other tenants go on having none."""
    with ModelServer(embed=embeddings) as model:
        server.arrange("provider", "add", "forgetting", "--url", model.url, "--default")
        yield model
        server.arrange("provider", "remove", "forgetting")


def test_with_a_provider_for_everything_an_export_has_all_of_one_person_and_erasure_leaves_none(
    server, provider, tmp_path
):
    api = connect(server, server.create_tenant("forgetting"))

    @make_caller
    def call(method, path, body, query, headers):
        return api.request(method, server.url + path, json=body, params=query, headers=headers)

    def back_up():
        server.arrange("backup", str(tmp_path / "dump.sql"), "--plain")
        return (tmp_path / "dump.sql").read_text()

    call("PATCH /settings", {"embedding_model": "openai"})
    call("POST /agents", {"name": "helper", "instructions": "", "graph": True, "memory": True, "tools": True})
    markers, others = plant_two_subjects(call, provider)
    assert any("Quokkauseremployer" in str(request["input"]) for request in provider.embedded)
    assert any("response_format" in request and "Quokkauserdrink" in str(request) for request in provider.requests)
    api.get("/graph", params={"user_id": "quokka"}).raise_for_status()
    assert api.post("/messages", json={"quokka": "quokka"}).status_code == 400
    assert api.get("/quokka").status_code == 404
    before = back_up()
    assert all(marker in before for marker in markers)
    assert "quokka@" not in before

    for format in ("json", "html"):
        export = api.post("/users/export", json={"user_id": "quokka", "format": format}).text
        assert all(f"Quokka{place}" in export for place in ("plainrunanswer", "streamedchatsaved", "usersummary"))
        assert "wombat" not in export.lower()

    assert api.post("/users/forget", json={"user_id": "quokka"}).json()["status"] == "completed"

    after = back_up()
    assert "quokka" not in after.lower()
    assert [marker for marker in others if marker not in after] == []
    assert (tmp_path / "dump.sql").stat().st_mode & 0o077 == 0
    logs = server.output + (server.data_dir / "erasures.jsonl").read_text()
    logs += (server.data_dir / "postgres" / "server.log").read_text()
    assert "POST /api/v1/users/forget 200" in logs
    assert "quokka" not in logs.lower()
