import uuid

from tests.live.conftest import connect
from tests.support.markers import plant_markers
from tests.support.routes import Route


def test_after_erasure_no_marker_is_in_a_plain_backup_or_a_log(server, tmp_path):
    api = connect(server, server.create_tenant("forgetting"))
    api.post("/agents", json={"name": "helper", "instructions": "", "graph": True, "memory": True})

    def call(route, body, query=None, **parameters):
        method, pattern = route.split()
        path = Route(method, pattern, "").path(parameters)
        return (
            api.request(method, path, json=body, params=query, headers={"Idempotency-Key": uuid.uuid4().hex})
            .raise_for_status()
            .json()
        )

    def back_up():
        server.run_command("backup", str(tmp_path / "dump.sql"), "--plain")
        return (tmp_path / "dump.sql").read_text()

    markers, others = plant_markers(call, "quokka"), plant_markers(call, "wombat")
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
    logs = server.output + (server.data_dir / "postgres" / "server.log").read_text()
    assert "POST api/v1/users/forget 200" in logs
    assert "quokka" not in logs.lower()
