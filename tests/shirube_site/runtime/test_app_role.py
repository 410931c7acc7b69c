from types import SimpleNamespace

import pytest

from shirube_site.runtime import app_role
from shirube_site.runtime.catalogue import open_connection


@pytest.mark.parametrize(
    ("user", "host", "administrator", "role"),
    [
        ("app.abcd", "db", "shirube_admin.abcd", "app"),
        ("app.abcd", "aws-0-eu-west-1.pooler.supabase.com", "shirube_admin", "app"),
        ("shirube_app.abcd", "pooler", "shirube_admin", "shirube_app"),
        ("shirube_app.staging", "db", "shirube_admin", "shirube_app.staging"),
        ("first.last", "pooler", "shirube_admin", "first.last"),
    ],
)
def test_a_poolers_project_is_not_part_of_the_roles_name(database, monkeypatch, user, host, administrator, role):
    logins = {"default": {"USER": user, "HOST": host}, "admin": {"USER": administrator, "HOST": "db"}}
    databases = {alias: login | {"PORT": 5432} for alias, login in logins.items()}
    monkeypatch.setattr(app_role, "settings", SimpleNamespace(DATABASES=databases))
    assert app_role.name_app_role(open_connection("admin")) == role
