"""Shirube with DATABASE_URL. The server is a real PostgreSQL that belongs to another data directory."""

import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import quote

import psycopg
import pytest

from tests.support.server import Server

HOLD = """
from shirube_site.runtime.postgres import embedded_postgres
with embedded_postgres():
    print(flush=True)
    input()
"""


@pytest.fixture(scope="module")
def url():
    with tempfile.TemporaryDirectory() as home:
        command = [sys.executable, "-c", HOLD]
        env = {"SHIRUBE_DATA_DIR": home}
        with subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
            holder.stdout.readline()
            host = quote(str(Path(home, "postgres", "data")), safe="")
            yield lambda role, database="memories": f"postgres://{role}@{host}/{database}"
            holder.communicate(b"\n")


@pytest.fixture(scope="module")
def prepared(url, tmp_path_factory):
    directory = tmp_path_factory.mktemp("roles")
    env = {"DATABASE_URL": url("app"), "SHIRUBE_ADMIN_DATABASE_URL": url("shirube_admin")}
    Server(directory, env=env).run_command("setup")
    return directory


def refusal(directory, **env):
    result = Server(directory, env=env).run_command("serve", "--port", "0", check=False)
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    return line


def test_after_setup_the_app_role_is_enough(url, prepared):
    assert Server(prepared, env={"DATABASE_URL": url("app")}).create_tenant("acme")


@pytest.mark.parametrize(
    "statement",
    [
        "TRUNCATE memory_message CASCADE",
        "ALTER TABLE memory_message DISABLE ROW LEVEL SECURITY",
        "DELETE FROM django_migrations",
    ],
)
def test_the_app_role_can_only_change_rows(url, prepared, statement):
    with psycopg.connect(url("app")) as app, pytest.raises(psycopg.errors.InsufficientPrivilege):
        app.execute(statement)


def test_a_superuser_is_refused(url, prepared):
    assert "bypasses row-level security" in refusal(prepared, DATABASE_URL=url("shirube_admin"))


def test_an_owner_of_tables_is_refused(url, prepared):
    with psycopg.connect(url("shirube_admin")) as admin:
        admin.execute("CREATE ROLE landlord LOGIN; ALTER TABLE memory_message OWNER TO landlord")
    assert "owns tables" in refusal(prepared, DATABASE_URL=url("landlord"))


def test_an_administrator_who_cannot_see_every_row_is_refused(url, prepared):
    with psycopg.connect(url("shirube_admin")) as admin:
        admin.execute("CREATE ROLE clerk LOGIN CREATEROLE")
    assert "BYPASSRLS" in refusal(prepared, DATABASE_URL=url("app"), SHIRUBE_ADMIN_DATABASE_URL=url("clerk"))


def test_an_empty_database_asks_for_setup(url, prepared):
    assert "shirube setup" in refusal(prepared, DATABASE_URL=url("app", "postgres"))


def test_another_data_key_is_refused(url, prepared):
    assert "SHIRUBE_DATA_KEY" in refusal(prepared, DATABASE_URL=url("app"), SHIRUBE_DATA_KEY="x" * 64)
