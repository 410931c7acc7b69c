"""A backup and restore of one tenant within the test's own process. The real commands take seconds each."""

from django.db import transaction

from memory.compliance.replay import replay_ledger
from memory.ledger.lines import read_ledger
from memory.recall.access_counts import store_all_accesses
from memory.recall.cache import INDEXES
from memory.tenancy.models import Subject
from tests.support.database import as_admin


def back_up(api):
    tables = as_admin("SELECT table_name FROM information_schema.columns WHERE column_name = 'tenant_id'")
    rows = "SELECT array_agg(t)::text FROM {} t WHERE tenant_id = %s"
    return {table: as_admin(rows.format(table), [api.tenant.id])[0][0] for (table,) in tables}


def load(api, backup):
    """As `psql` would: nothing is replayed."""
    store_all_accesses()
    with transaction.atomic(using="admin"):
        as_admin("SET LOCAL session_replication_role = replica")
        for table, rows in backup.items():
            as_admin(f"DELETE FROM {table} WHERE tenant_id = %s", [api.tenant.id])
            as_admin(f"INSERT INTO {table} SELECT * FROM unnest(%s::{table}[])", [rows])
    with api.scope():
        for subject in Subject.objects.all():
            INDEXES.forget(subject)


def restore(api, backup, **options):
    load(api, backup)
    return replay_ledger(read_ledger(), **options)
