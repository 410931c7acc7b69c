from django.db import migrations

# The role that serves requests can neither drop nor disable these: it does not own the tables.
GUARD_AUDIT_LOG = """
CREATE FUNCTION shirube_guard_audit_log() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    still_kept boolean;
BEGIN
    -- No row is found while the tenant itself is being deleted. The schema is named, or a temporary table could pose.
    EXECUTE format(
        'SELECT audit_days IS NULL OR $2 > now() - make_interval(days => audit_days) FROM %I.memory_tenant WHERE id = $1',
        TG_TABLE_SCHEMA
    ) INTO still_kept USING OLD.tenant_id, OLD.timestamp;
    IF TG_OP = 'UPDATE' OR still_kept THEN
        RAISE EXCEPTION 'The audit log is append-only.' USING ERRCODE = 'insufficient_privilege';
    END IF;
    RETURN OLD;
END $$;
CREATE TRIGGER guard BEFORE UPDATE OR DELETE ON memory_auditevent
    FOR EACH ROW EXECUTE FUNCTION shirube_guard_audit_log();
"""

WAKE_WORKERS = """
CREATE FUNCTION shirube_wake_worker() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_notify('shirube_' || NEW.stage, '');
    RETURN NULL;
END $$;
CREATE TRIGGER wake_worker AFTER INSERT OR UPDATE ON memory_job
    FOR EACH ROW WHEN (NEW.status = 'queued') EXECUTE FUNCTION shirube_wake_worker();
"""


class Migration(migrations.Migration):
    dependencies = [("memory", "0001_initial")]

    operations = [
        migrations.RunSQL([GUARD_AUDIT_LOG], "DROP FUNCTION shirube_guard_audit_log CASCADE"),
        migrations.RunSQL([WAKE_WORKERS], "DROP FUNCTION shirube_wake_worker CASCADE"),
    ]
