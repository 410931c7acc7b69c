"""A start that cannot succeed ends with one line that says what to do."""

import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.support.server import Server


def fail_to_serve(directory, env=None, port=0, prepared=False):
    result = Server(directory, env=env, prepared=prepared).run_command("serve", "--port", str(port), check=False)
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    return line


def test_a_busy_port_is_found_before_the_database_is_made(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        line = fail_to_serve(tmp_path, port=port)
    assert f"Port {port} is already in use" in line
    assert not (tmp_path / "data" / "postgres").exists()


def test_an_unreachable_database(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"postgres://app:marmalade@127.0.0.1:{deaf.getsockname()[1]}/shirube"
        line = fail_to_serve(tmp_path, {"DATABASE_URL": url})
    assert "Cannot connect to the database" in line
    assert "DATABASE_URL" in line
    assert "marmalade" not in line


def test_a_failed_download(tmp_path):
    asked = []

    class EmptyHub(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

        do_HEAD = do_GET

    with HTTPServer(("127.0.0.1", 0), EmptyHub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        env = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "XDG_CACHE_HOME": str(tmp_path / "cache")}
        try:
            line = fail_to_serve(tmp_path, env, prepared=True)
        finally:
            hub.shutdown()
    assert asked
    assert "Could not download" in line
    assert not (tmp_path / "data" / "postgres" / "data" / "postmaster.pid").exists()


def test_a_data_directory_that_cannot_be_made(tmp_path):
    (tmp_path / "file").touch()
    assert "Set SHIRUBE_DATA_DIR" in fail_to_serve(tmp_path, {"SHIRUBE_DATA_DIR": str(tmp_path / "file" / "data")})


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("SHIRUBE_EXTRACT_MS", "soon"),
        ("SHIRUBE_RATE_LIMIT", "lots"),
        ("DATABASE_URL", "mysql://app:marmalade@127.0.0.1/shirube"),
        ("DATABASE_URL", "postgres://app:marmalade/x@127.0.0.1/shirube"),
    ],
)
def test_a_malformed_setting_is_named(tmp_path, variable, value):
    line = fail_to_serve(tmp_path, {variable: value})
    assert variable in line
    assert "marmalade" not in line


def test_a_mistyped_command_gets_a_suggestion(tmp_path):
    result = Server(tmp_path).run_command("sevre", check=False)
    assert result.returncode == 1
    assert "Did you mean `shirube serve`?" in result.stderr
