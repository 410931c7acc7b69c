"""Looking at the database from outside the app's rules, and acting on it from several threads."""

import threading
from concurrent.futures import ThreadPoolExecutor

from django.db import connections
from django_q.models import OrmQ, Task

from memory.recall.access_counts import store_all_accesses


def as_admin(sql, params=None):
    with connections["admin"].cursor() as cursor:
        cursor.execute(sql, params)
        return cursor.fetchall() if cursor.description else None


def tables_holding(marker):
    """Every table with the marker in some row, whatever its case, also inside binary and pickled columns."""
    marker = marker.lower()
    tables = [table for (table,) in as_admin("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")]
    holding = "SELECT '{0}' FROM \"{0}\" t WHERE strpos(lower(t::text), %(text)s) > 0 OR strpos(t::text, %(hex)s) > 0"
    rows = as_admin(" UNION ".join(map(holding.format, tables)), {"text": marker, "hex": marker.encode().hex()})
    found = {table for (table,) in rows}
    pickled = {
        "django_q_task": [(task.args, task.kwargs, task.result) for task in Task.objects.all()],
        "django_q_ormq": [queued.task for queued in OrmQ.objects.all()],
    }
    return found | {table for table, rows in pickled.items() if marker in repr(rows).lower()}


def move_clock_on(*, days):
    """PostgreSQL's clock cannot be moved, so every stored time is moved back, except in the append-only audit log."""
    columns = as_admin(
        "SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = current_schema() "
        "AND data_type = 'timestamp with time zone' AND table_name ~ '^(memory|graphapp)_(?!audit)'"
    )
    for table, column in columns:
        as_admin(f"UPDATE {table} SET {column} = {column} - make_interval(days => %s)", [days])


def snapshot(api):
    """All of a tenant's rows, by table."""
    store_all_accesses()  # Or its timer could fire between two snapshots.
    tables = as_admin("SELECT table_name FROM information_schema.columns WHERE column_name = 'tenant_id'")
    keys = {"memory_tenant": "id"} | {table: "tenant_id" for (table,) in tables}
    # Any request may note its key's use.
    each = "SELECT '{0}', ARRAY(SELECT (to_jsonb(t) - 'last_used_at')::text FROM {0} t WHERE {1} = %(id)s ORDER BY id)"
    return dict(as_admin(" UNION ALL ".join(each.format(*pair) for pair in keys.items()), {"id": api.tenant.id}))


def at_once(*calls):
    """Run each call in a thread with its own connection, all starting together."""
    barrier = threading.Barrier(len(calls))

    def run(call):
        try:
            barrier.wait()
            return call()
        finally:
            connections.close_all()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))
