import uuid

import pytest
from django.apps import apps
from django.db import DatabaseError, IntegrityError, connection

from memory.models import Message, Subject
from memory.tenancy.scope import NoTenant, tenant_scope
from memory.tenancy.tables import READ_BEFORE_TENANT, TenantModel
from tests.support.database import as_admin, tables_holding

TENANT_MODELS = [model for model in apps.get_models() if issubclass(model, TenantModel)]
GUARDED_TABLES = [model._meta.db_table for model in TENANT_MODELS if model._meta.label not in READ_BEFORE_TENANT]


def sql(statement, params=None):
    with connection.cursor() as cursor:
        cursor.execute(statement, params)
        return cursor.fetchall() if cursor.description else cursor.rowcount


def test_every_table_with_a_tenant_has_forced_row_security_unless_it_is_listed(database):
    rows = as_admin(
        "SELECT relname, relrowsecurity AND relforcerowsecurity FROM pg_class JOIN pg_attribute ON attrelid = oid "
        "WHERE attname = 'tenant_id' AND relkind = 'r'"
    )
    assert {table for table, forced in rows if forced} == set(GUARDED_TABLES)
    assert {table for table, forced in rows if not forced} == {
        apps.get_model(label)._meta.db_table for label in READ_BEFORE_TENANT
    }


def test_every_foreign_key_between_tenant_tables_includes_the_tenant(database):
    tables = [model._meta.db_table for model in TENANT_MODELS]
    keys = as_admin(
        "SELECT pg_get_constraintdef(oid) FROM pg_constraint "
        "WHERE contype = 'f' AND confrelid::regclass::text = ANY(%s)",
        [tables],
    )
    links = [field for model in TENANT_MODELS for field in model._meta.fields if field.related_model in TENANT_MODELS]
    assert len(keys) == len(links) > 10
    assert all(key.startswith("FOREIGN KEY (tenant_id, ") for (key,) in keys)


def test_raw_sql_cannot_read_change_or_delete_another_tenants_rows(api, outsider):
    api.say("I use Python. Write to ada@example.org")
    api.remember("Likes tea")
    assert as_admin("SELECT count(*) FROM graphapp_edge WHERE tenant_id = %s", [api.tenant.id]) != [(0,)]
    with api.scope():
        assert sql("SELECT content FROM memory_message") == [("I use Python. Write to <EMAIL_ADDRESS>",)]
        seen = {
            table for table in GUARDED_TABLES if sql(f"SELECT id FROM {table} WHERE tenant_id = %s", [api.tenant.id])
        }
        assert seen >= {"memory_subject", "memory_memory", "memory_passage", "memory_auditevent", "graphapp_edge"}
        assert sql("UPDATE memory_message SET id = id WHERE tenant_id = %s", [api.tenant.id]) == 1
    with outsider.scope():
        assert sql("SELECT content FROM memory_message") == []
        for table in GUARDED_TABLES:
            assert sql(f"SELECT id FROM {table} WHERE tenant_id = %s", [api.tenant.id]) == []
            assert sql(f"UPDATE {table} SET id = id WHERE tenant_id = %s", [api.tenant.id]) == 0
            assert sql(f"DELETE FROM {table} WHERE tenant_id = %s", [api.tenant.id]) == 0
    assert "@user USES Python" in api.facts()


def test_raw_sql_cannot_write_into_another_tenant(api, outsider):
    outsider.send("Hello")
    with pytest.raises(DatabaseError, match="row-level security"), outsider.scope():
        sql("UPDATE memory_message SET tenant_id = %s", [api.tenant.id])
    with pytest.raises(DatabaseError, match="row-level security"), outsider.scope():
        sql(
            "INSERT INTO memory_tombstone (id, tenant_id, id_hash, erased_at) VALUES (%s, %s, '', now())",
            [uuid.uuid4(), api.tenant.id],
        )


def test_a_row_cannot_refer_to_another_tenants_row(api, outsider):
    api.send("Hello")
    outsider.send("Hello")
    with api.scope():
        theirs = Message.objects.get().subject_id
    with pytest.raises(IntegrityError), outsider.scope():
        sql("UPDATE memory_message SET subject_id = %s", [theirs])


def test_with_no_tenant_set_code_and_database_both_raise(api):
    api.send("Hello")
    with pytest.raises(NoTenant):
        Message.objects.count()
    with pytest.raises(DatabaseError):
        sql("SELECT count(*) FROM memory_message")


def test_scopes_of_two_tenants_do_not_nest(api, outsider):
    with api.scope(), pytest.raises(NoTenant), tenant_scope(outsider.tenant.id):
        pass


@pytest.mark.parametrize(
    "statement",
    [
        "ALTER TABLE memory_message DISABLE ROW LEVEL SECURITY",
        "TRUNCATE memory_auditevent",
        "SET ROLE shirube_admin",
        "ALTER TABLE memory_auditevent DISABLE TRIGGER guard",
    ],
)
def test_the_apps_role_cannot_lift_the_guards(database, statement):
    with pytest.raises(DatabaseError, match=r"permission denied|must be owner"):
        sql(statement)


def test_similar_user_ids_are_separate_subjects(api):
    places = {
        "jo-ann": "Porto",
        "jo_ann": "Graz",
        "Jo-Ann": "Oslo",
        "jo%": "Lima",
        "auth0|7/a": "Quito",
        "jo-ann ": "Bern",
    }
    for user_id, place in places.items():
        api.say(f"I live in {place}.", user_id=user_id)
    for user_id, place in places.items():
        assert api.search("where do I live", user_id) == [f"I live in {place}."]
        assert api.facts(user_id) == {f"@user LIVES_IN {place}"}


def test_a_clients_ids_are_stored_only_hashed_and_encrypted(api):
    sent = api.say("Visible words", user_id="quokka-user", session_id="quokka-session")
    assert sent["session_id"] == "quokka-session"
    assert tables_holding("Visible words") == {"memory_message"}
    assert tables_holding("quokka") == set()


def test_a_read_does_not_create_a_subject_and_still_sees_the_shared_scope(api):
    api.remember("The office opens at nine", user_id=None, scope="shared")
    assert api.search("office hours", "stranger") == ["The office opens at nine"]
    assert api.graph("stranger")["nodes"] == []
    with api.scope():
        assert [subject.is_shared for subject in Subject.objects.all()] == [True]
