from shirube_site.runtime.catalogue import MARK, list_other_relations, list_own, open_connection
from tests.support.database import as_admin


def test_all_that_the_migrations_make_is_known_as_shirubes(database):
    """Whatever is not would be left out of backups and restores."""
    admin = open_connection("admin")
    functions = as_admin(
        "SELECT oid::regprocedure::text FROM pg_proc WHERE pronamespace = 'public'::regnamespace "
        "AND oid NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e')"
    )
    assert set(list_own(admin, "FUNCTION")) == {name for (name,) in functions} != set()
    assert list_other_relations(admin) == []


def test_a_later_versions_table_is_known_by_its_mark_and_a_neighbours_is_not(database):
    as_admin(f"CREATE TABLE memory_next (); COMMENT ON TABLE memory_next IS '{MARK}'; CREATE TABLE memory_notes ()")
    try:
        assert "memory_next" in list_own(open_connection("admin"), "TABLE")
        assert list_other_relations(open_connection("admin")) == ["memory_notes"]
    finally:
        as_admin("DROP TABLE memory_next, memory_notes")
