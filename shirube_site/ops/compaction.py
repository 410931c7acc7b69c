"""Getting deleted text out of the database's files.

A deleted row lingers in four places: its table's pages (with TOAST), the indexes, the values that the planner sampled,
and the write-ahead log. VACUUM FULL writes the first two afresh; the other two need steps of their own.
"""

import time

import psycopg

from shirube_site.ops.backup import require_admin, safety_copy_dir
from shirube_site.runtime.catalogue import list_own
from shirube_site.runtime.environment import uses_embedded_database
from shirube_site.runtime.errors import StartupError, first_line
from shirube_site.runtime.index_memory import allow_index_building
from shirube_site.runtime.provisioning import connect_as_admin

PATIENCE_SECONDS = 30

# Whatever can still see a row makes VACUUM FULL copy it, deleted or not.
OLDER_READERS = """
    SELECT FROM pg_stat_activity
    WHERE pid <> pg_backend_pid() AND (datname = current_database() OR datname IS NULL)
        AND usesysid IS NOT NULL AND greatest(age(backend_xmin), age(backend_xid)) >= age(%(now)s::xid)
    UNION ALL SELECT FROM pg_replication_slots WHERE age(xmin) >= age(%(now)s::xid)
"""


def compact() -> tuple[int, list[str]]:
    """Returns how many tables were rewritten, and the places that it could not reach."""
    require_admin("Compacting")
    try:
        with connect_as_admin() as admin:
            admin.execute(f"SET lock_timeout = '{PATIENCE_SECONDS}s'")
            allow_index_building(admin)
            tables = list_own(admin, "TABLE")
            _outwait_readers(admin)
            if skipped := [table for table in tables if not _rewrite(admin, table)]:
                raise StartupError(f"The role in SHIRUBE_ADMIN_DATABASE_URL may not rewrite {', '.join(skipped)}.")
            left = [] if _renew_statistics(admin, tables) else ["planner statistics, which this role may not rewrite"]
            if uses_embedded_database():
                _discard_log(admin)
            else:
                left.append("the server's write-ahead log until it is reused, and its archives and replicas")
    except psycopg.Error as error:
        raise StartupError(f"Compacting stopped ({first_line(error)}). No data was lost; run it again.") from error
    if any(safety_copy_dir().glob("*.dump")):
        left.append(f"the copies that `shirube restore` saved in {safety_copy_dir()}, until you delete them")
    return len(tables), [*left, "backups, snapshots and exports", "disk blocks that are free but not yet overwritten"]


def _outwait_readers(admin: psycopg.Connection) -> None:
    [(now,)] = admin.execute("SELECT pg_current_xact_id()::xid::text")
    deadline = time.monotonic() + PATIENCE_SECONDS
    while admin.execute(OLDER_READERS, {"now": now}).rowcount:
        if time.monotonic() > deadline:
            raise StartupError(
                "A long transaction, such as a backup, or a replica can still see erased rows, so they would be kept. "
                "Run it again when that has ended."
            )
        time.sleep(0.1)


def _rewrite(admin: psycopg.Connection, table: str) -> bool:
    """Without the right to, VACUUM only warns. A new file shows that it worked."""
    locate = "SELECT pg_relation_filenode(%s::regclass)"
    before = admin.execute(locate, [table]).fetchone()
    admin.execute(f"VACUUM FULL {table}")
    return admin.execute(locate, [table]).fetchone() != before


def _renew_statistics(admin: psycopg.Connection, tables: list[str]) -> bool:
    # ANALYZE leaves the old samples of a table that has become empty, so they are removed first.
    cleared = True
    if admin.info.parameter_status("is_superuser") == "on":
        admin.execute("DELETE FROM pg_statistic WHERE starelid = ANY(%s::regclass[])", [tables])
    elif admin.info.server_version >= 180000:
        admin.execute(
            "SELECT pg_clear_attribute_stats(schemaname, tablename, attname, inherited) "
            "FROM pg_stats WHERE schemaname = current_schema() AND tablename = ANY(%s)",
            [tables],
        )
    else:
        cleared = False
    admin.execute(f"ANALYZE {', '.join(tables)}")
    _outwait_readers(admin)
    return _rewrite(admin, "pg_catalog.pg_statistic") and cleared


def _discard_log(admin: psycopg.Connection) -> None:
    """The server renames old log files for later use, with their contents. Use those up, and have them deleted."""
    admin.execute("ALTER SYSTEM SET wal_recycle = off")
    try:
        admin.execute("SELECT pg_reload_conf()")
        admin.execute("CHECKPOINT")
        [(last,)] = admin.execute("SELECT max(name) FROM pg_ls_waldir() WHERE name ~ '^[0-9A-F]{24}$'")
        while admin.execute("SELECT WHERE pg_walfile_name(pg_current_wal_insert_lsn()) <= %s", [last]).rowcount:
            admin.execute("SELECT pg_switch_wal()")
            admin.execute("SELECT pg_logical_emit_message(true, 'shirube', '')")  # An empty file is not switched.
        admin.execute("CHECKPOINT")
    finally:
        admin.execute("ALTER SYSTEM RESET wal_recycle")
        admin.execute("SELECT pg_reload_conf()")
