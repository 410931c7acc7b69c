import pytest

from shirube_site.ops.doctor.guards import AS_OWNER, check_row_security, check_triggers
from tests.support.database import as_admin

POLICY = "POLICY memory_message_isolation ON memory_message"
OWN_TENANT = "tenant_id = current_setting('shirube.tenant')::uuid"


def assert_found_and_fixed(check, damage, named):
    assert [level for level, _ in check()] == ["ok"]
    as_admin(damage)
    [(level, text)] = check()
    as_admin(text.partition(AS_OWNER)[2])
    assert level == "FAIL"
    assert named in text.partition(AS_OWNER)[0]
    assert [level for level, _ in check()] == ["ok"]


@pytest.mark.parametrize(
    "damage",
    [
        f"ALTER {POLICY} USING (true)",
        f"ALTER {POLICY} USING ({OWN_TENANT} OR role = 'user')",
        f"ALTER {POLICY} WITH CHECK (true)",
        f"ALTER {POLICY} TO shirube_admin",
        f"DROP {POLICY}; CREATE {POLICY} FOR SELECT USING ({OWN_TENANT})",
        f"DROP {POLICY}; CREATE {POLICY} AS RESTRICTIVE USING ({OWN_TENANT})",
        f"DROP {POLICY}",
        'CREATE POLICY "For Reports" ON memory_message FOR SELECT USING (true)',
        "CREATE POLICY hiding ON memory_message AS RESTRICTIVE USING (role = 'user')",
        "ALTER TABLE memory_message DISABLE ROW LEVEL SECURITY",
        "ALTER TABLE memory_message NO FORCE ROW LEVEL SECURITY",
    ],
)
def test_altered_row_security_fails_and_the_advice_fixes_it(database, damage):
    assert_found_and_fixed(check_row_security, damage, "memory_message")


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        ("ALTER TABLE memory_auditevent DISABLE TRIGGER guard", "guard on memory_auditevent is disabled"),
        ("ALTER TABLE memory_auditseal ENABLE REPLICA TRIGGER guard", "guard on memory_auditseal is disabled"),
        ("DROP TRIGGER guard ON memory_auditevent", "guard on memory_auditevent was dropped"),
        ("DROP TRIGGER guard_chain ON memory_auditgap", "guard_chain on memory_auditgap was dropped"),
        ("DROP TRIGGER wake_worker ON memory_job", "wake_worker on memory_job was dropped"),
    ],
)
def test_a_disabled_or_dropped_trigger_fails_and_the_advice_fixes_it(database, damage, named):
    assert_found_and_fixed(check_triggers, damage, named)


def test_any_trigger_that_is_disabled_fails(database):
    as_admin("CREATE TRIGGER added BEFORE UPDATE ON memory_session EXECUTE FUNCTION shirube_wake_worker()")
    try:
        assert_found_and_fixed(check_triggers, "ALTER TABLE memory_session DISABLE TRIGGER added", "added on")
    finally:
        as_admin("DROP TRIGGER added ON memory_session")


def test_every_trigger_of_a_new_database_would_be_missed(database):
    [(count,)] = as_admin("SELECT count(*) FROM pg_trigger WHERE NOT tgisinternal")
    assert check_triggers() == [("ok", f"All {count} are there and enabled.")]
