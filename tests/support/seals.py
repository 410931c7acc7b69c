"""Making audit rows, tampering with them as the database's owner, and verifying them."""

import io
from datetime import timedelta

from django.core.management import call_command
from django.utils import timezone

from memory.models import AuditEvent, Tenant
from memory.privacy.seals.expiry import delete_old_audit_events
from memory.privacy.seals.verification import verify_audit_log
from tests.support.database import as_admin


def tamper(sql, *params):
    as_admin("SET session_replication_role = replica")  # No trigger fires.
    try:
        as_admin(sql, params)
    finally:
        as_admin("RESET session_replication_role")


def add_row(api, *, days=None, **fields):
    if days is not None:
        fields["timestamp"] = timezone.now() - timedelta(days=days)
    with api.scope():
        return AuditEvent.objects.create(actor="system", action="sample", details={"score": 0.5}, **fields).id


def add_old_rows(api, count, *, apart="1 hour"):
    """As an earlier version left them. The newest is 100 days old."""
    as_admin(
        "INSERT INTO memory_auditevent (id, tenant_id, timestamp, actor, agent_id, action, entities_found, "
        "original_hash, details) SELECT gen_random_uuid(), %s, now() - interval '100 days' - n * %s::interval, "
        "'system', '', 'sample', '[]', '', '{}' FROM generate_series(1, %s) n",
        [api.tenant.id, apart, count],
    )


def verify(api, noted=None):
    return verify_audit_log(api.tenant, noted=noted)


def keep_for(api, days):
    Tenant.objects.filter(id=api.tenant.id).update(audit_days=days)
    delete_old_audit_events(api.actor.tenant)


def count(api, model, **conditions):
    with api.scope():
        return model.objects.filter(**conditions).count()


def command(api, *options):
    output = io.StringIO()
    call_command("audit", "verify", "--tenant", api.tenant.name, *options, stdout=output)
    return output.getvalue()


def delete_seals(condition):
    tamper(
        f"DELETE FROM memory_auditevent WHERE id IN (SELECT unnest(row_ids) FROM memory_auditseal WHERE {condition})"
    )
    tamper(f"DELETE FROM memory_auditseal WHERE {condition}")
