from tests.live.conftest import connect
from tests.support.markers import make_caller, plant_two_subjects
from tests.support.model_server import ModelServer


def test_after_erasure_no_marker_is_in_a_plain_backup_or_a_log(server, tmp_path):
    api = connect(server, server.create_tenant("forgetting"))

    @make_caller
    def call(method, path, body, query, headers):
        return api.request(method, server.url + path, json=body, params=query, headers=headers)

    def back_up():
        server.run_command("backup", str(tmp_path / "dump.sql"), "--plain")
        return (tmp_path / "dump.sql").read_text()

    with ModelServer() as model:
        # Not the default provider, so the server's other tenants go on having none.
        server.arrange("provider", "add", "forgetting", "--url", model.url)
        switches = {"graph": True, "memory": True, "tools": True}
        call("POST /agents", {"name": "helper", "instructions": "", "provider": "forgetting"} | switches)
        markers, others = plant_two_subjects(call, model, infer=False)
    api.get("/graph", params={"user_id": "quokka"}).raise_for_status()
    assert api.post("/messages", json={"quokka": "quokka"}).status_code == 400
    assert api.get("/quokka").status_code == 404
    before = back_up()
    assert all(marker in before for marker in markers)
    assert "quokka@" not in before

    assert api.post("/users/forget", json={"user_id": "quokka"}).json()["status"] == "completed"

    after = back_up()
    assert "quokka" not in after.lower()
    assert all(marker in after for marker in others)
    assert (tmp_path / "dump.sql").stat().st_mode & 0o077 == 0
    logs = server.output + (server.data_dir / "erasures.jsonl").read_text()
    logs += (server.data_dir / "postgres" / "server.log").read_text()
    assert "POST /api/v1/users/forget 200" in logs
    assert "quokka" not in logs.lower()
