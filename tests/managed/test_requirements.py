"""Servers and roles that lack something."""

import re
from functools import partial

import pytest

from tests.managed.conftest import running
from tests.managed.hosts import TlsPostgres
from tests.shirube_site.ops.released.reading import Backup


@pytest.fixture(scope="module")
def postgres(programs):
    with running(TlsPostgres, programs) as server:
        yield server


def add_role(postgres, name, attributes=""):
    postgres.execute(f"CREATE ROLE {name} LOGIN {attributes} PASSWORD $${postgres.password}$$")


def test_all_that_is_missing_is_named_at_once_and_following_the_advice_is_enough(postgres, customer):
    add_role(postgres, "clerk")
    postgres.execute("CREATE DATABASE bare")
    ask = partial(postgres.execute, database="bare")
    ask("CREATE SCHEMA extensions")
    clerk = customer(postgres.customer_url("handmade", "bare"), postgres.customer_url("clerk", "bare"))

    refusal = clerk.refusal("setup")
    assert clerk.refusal("restore", Backup("first.sql.gz").path) == refusal
    assert re.search(r"\(1\) pgvector .* \(2\) .*CREATEROLE.* \(3\) .*create tables.* Nothing was changed.$", refusal)
    assert ask("SELECT FROM pg_tables WHERE schemaname = 'public'") == []

    # The role is made by somebody else, and the extension put where neither role looks.
    add_role(postgres, "handmade")
    ask("CREATE EXTENSION vector SCHEMA extensions")
    for statement in re.findall("`(GRANT .+?)`", clerk.refusal("setup")):
        ask(statement)
    clerk.run_command("setup")
    clerk.run_command("tenant", "create", "acme")
    assert clerk.ask_doctor()["pgvector"][0] == "ok"

    clerk.run_command("shell", "-c", "from shirube_site.runtime import requirements as r; r.OLDEST_POSTGRES = 99")
    assert clerk.ask_doctor()["database"][0] == "FAIL"
    ask("UPDATE pg_extension SET extversion = '0.7.4' WHERE extname = 'vector'")
    assert re.search("needs 99 or later.*pgvector 0.7.4 is too old.*ALTER EXTENSION", clerk.refusal("setup"))


def test_a_database_that_cannot_be_used_is_not_left_behind(postgres, customer):
    add_role(postgres, "founder", "CREATEROLE")
    founder = customer(postgres.customer_url("newcomer", "fresh"), postgres.customer_url("founder", "fresh"))
    assert "CREATEDB" in founder.refusal("setup")
    postgres.execute("ALTER ROLE founder CREATEDB")
    assert "CREATE EXTENSION vector" in founder.refusal("setup")
    assert postgres.execute("SELECT FROM pg_database WHERE datname = 'fresh'") == []
    assert postgres.execute("SELECT FROM pg_roles WHERE rolname = 'newcomer'") == []


def test_a_role_that_could_become_the_owner_and_another_django_site_are_refused(postgres, customer):
    add_role(postgres, "landlord", "CREATEROLE")
    add_role(postgres, "heir", "IN ROLE landlord")
    postgres.execute("CREATE DATABASE shop OWNER landlord")
    postgres.execute("CREATE EXTENSION vector; SET ROLE landlord; CREATE TABLE auth_user ()", database="shop")
    landlord = customer(postgres.customer_url("heir", "shop"), postgres.customer_url("landlord", "shop"))
    assert re.search(r"member of their owner.*Another application .*\(auth_user\)", landlord.refusal("setup"))
    assert postgres.execute("SELECT obj_description('auth_user'::regclass)", database="shop") == [(None,)]
