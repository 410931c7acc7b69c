"""The embedded server, run by other processes on data directories of their own."""

import os
import stat
import subprocess
import sys

from tests.support.server import wait_until

PRELUDE = """
import sys, psycopg
from shirube_site.runtime import environment
from shirube_site.runtime.postgres import embedded_postgres

def query(text):
    with psycopg.connect(host=environment.embedded_socket_dir(), user="shirube_admin", dbname="postgres") as admin:
        return admin.execute(text).fetchone()[0]
"""


def start_script(data_dir, body):
    return subprocess.Popen(
        [sys.executable, "-u", "-c", PRELUDE + body],
        env=os.environ | {"SHIRUBE_DATA_DIR": str(data_dir)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def run_script(data_dir, body):
    script = start_script(data_dir, body)
    output, _ = script.communicate(timeout=120)
    assert script.returncode == 0
    return output.splitlines()


def test_runs_under_a_private_directory_with_an_awkward_path(tmp_path):
    private = tmp_path / "private"
    private.mkdir(mode=0o700)
    output = run_script(
        private / ("a long, odd 'name' " * 8),
        """
with embedded_postgres():
    print(query("SELECT lower('AÇÃO')"))
    print(repr(query("SHOW listen_addresses")))
""",
    )
    assert output == ["ação", "''"]
    assert stat.S_IMODE(private.stat().st_mode) == 0o700


def test_the_log_holds_no_statement_or_value(tmp_path):
    output = run_script(
        tmp_path,
        """
with embedded_postgres():
    try:
        query("SELECT 'marmalade'::uuid")
    except psycopg.DataError as error:
        print(error)
""",
    )
    log = (tmp_path / "postgres" / "server.log").read_text()
    assert "marmalade" in output[0]
    assert "ready to accept connections" in log
    assert "marmalade" not in log


def test_the_command_that_started_the_server_waits_for_one_that_joined(tmp_path):
    body = """
with embedded_postgres():
    print("in")
    sys.stdin.readline()
    print(query("SELECT pg_postmaster_start_time()"))
"""
    with start_script(tmp_path, body) as first:
        assert first.stdout.readline() == "in\n"
        with start_script(tmp_path, body) as second:
            assert second.stdout.readline() == "in\n"
            assert (tmp_path / "postgres" / "data" / "postmaster.pid").exists()
            first.stdin.close()
            started_at = first.stdout.readline()
            assert second.communicate()[0] == started_at
    assert (first.returncode, second.returncode) == (0, 0)
    assert not (tmp_path / "postgres" / "data" / "postmaster.pid").exists()


def test_a_process_id_left_by_a_power_cut_does_not_block_the_start(tmp_path):
    pid_file = tmp_path / "postgres" / "data" / "postmaster.pid"
    with start_script(tmp_path, "with embedded_postgres(): print('in'); sys.stdin.readline()") as script:
        script.stdout.readline()
        _, *rest = pid_file.read_text().splitlines(keepends=True)
        script.kill()
    wait_until(lambda: not pid_file.exists(), "the server to follow its parent")

    # PostgreSQL believes the file only if the process belongs to its own account.
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, user=pid_file.parent.stat().st_uid) as stranger:
        pid_file.write_text("".join([f"{stranger.pid}\n", *rest]))
        assert run_script(tmp_path, "with embedded_postgres(): print(query('SELECT 1'))") == ["1"]
