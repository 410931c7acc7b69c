import pytest

from shirube_site.ops import client_programs
from shirube_site.ops.dumps import inspect_dump
from shirube_site.runtime.errors import StartupError
from shirube_site.runtime.postgres import postgres_binary
from tests.shirube_site.ops.released.reading import Backup

RELEASED = Backup("version1.dump").path


def add_program(folder, name, script):
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)
    return folder / name


def test_a_file_from_a_newer_pg_dump_needs_a_newer_pg_restore(tmp_path, monkeypatch):
    archive = bytearray(RELEASED.read_bytes())
    archive[len("PGDMP") + 1] = 99  # The format's minor version.
    (tmp_path / "newer.dump").write_bytes(archive)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(client_programs, "PACKAGE_FOLDERS", ())
    with pytest.raises(StartupError, match=r"unsupported version.*Install postgresql-client"):
        inspect_dump(tmp_path / "newer.dump")

    add_program(tmp_path, "pg_restore", f'exec "{postgres_binary("pg_restore")}" "$1" "{RELEASED}"')
    assert inspect_dump(tmp_path / "newer.dump") == inspect_dump(RELEASED)


def test_no_secret_is_on_pg_dumps_command_line(tmp_path, monkeypatch):
    admin = client_programs.connections["admin"].settings_dict
    monkeypatch.setitem(admin, "PASSWORD", "marmalade")
    monkeypatch.setitem(admin, "OPTIONS", {"sslpassword": "quince", "sslmode": "verify-full"})
    spy = add_program(
        tmp_path, "pg_dump", f'cd "{tmp_path}"; echo "$@" >line; echo $PGPASSWORD | cat - "$PGSERVICEFILE" >rest'
    )
    assert client_programs.run_pg_dump(spy) is None
    line, rest = ((tmp_path / name).read_text() for name in ("line", "rest"))
    assert "sslmode=verify-full" in line
    assert [(secret in line, secret in rest) for secret in ("marmalade", "quince")] == [(False, True)] * 2
