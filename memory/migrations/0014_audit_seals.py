import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
from django.db import migrations, models

import memory.tenancy.constraints
import memory.tenancy.tables

# The role that serves requests can neither drop nor disable these: it does not own the tables.
GUARD_SEALS = """
CREATE FUNCTION shirube_guard_audit_chain() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    link jsonb := to_jsonb(OLD);
    replaced boolean;
BEGIN
    -- The tenant is not found while it is being deleted. The schema is named, or a temporary table could pose.
    EXECUTE format(
        'SELECT NOT EXISTS (SELECT FROM %1$I.memory_tenant WHERE id = $1) OR EXISTS ('
        'SELECT FROM %1$I.memory_auditgap WHERE tenant_id = $1 AND id <> $2 AND first <= $3 AND last >= $4)',
        TG_TABLE_SCHEMA
    ) INTO replaced USING
        OLD.tenant_id,
        OLD.id,
        coalesce(link->>'number', link->>'first')::bigint,
        coalesce(link->>'number', link->>'last')::bigint;
    IF TG_OP = 'UPDATE' OR NOT replaced THEN
        RAISE EXCEPTION 'The audit log is append-only.' USING ERRCODE = 'insufficient_privilege';
    END IF;
    RETURN OLD;
END $$;
CREATE TRIGGER guard BEFORE UPDATE OR DELETE ON memory_auditseal
    FOR EACH ROW EXECUTE FUNCTION shirube_guard_audit_log();
CREATE TRIGGER guard_chain BEFORE UPDATE OR DELETE ON memory_auditseal
    FOR EACH ROW EXECUTE FUNCTION shirube_guard_audit_chain();
CREATE TRIGGER guard_chain BEFORE UPDATE OR DELETE ON memory_auditgap
    FOR EACH ROW EXECUTE FUNCTION shirube_guard_audit_chain();
"""


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0013_holds"),
    ]

    operations = [
        migrations.AlterField(
            model_name="auditevent",
            name="timestamp",
            field=models.DateTimeField(db_default=models.Func(function="clock_timestamp")),
        ),
        migrations.CreateModel(
            name="AuditGap",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("first", models.BigIntegerField()),
                ("last", models.BigIntegerField()),
                ("previous", models.TextField()),
                ("last_hash", models.TextField()),
                ("expired_before", models.DateTimeField()),
                ("head_number", models.BigIntegerField()),
                ("head_hash", models.TextField()),
                ("signature", models.TextField()),
                (
                    "tenant",
                    memory.tenancy.tables.TenantColumn(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="memory.tenant",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(fields=("tenant", "id"), name="memory_auditgap_in_tenant"),
                    memory.tenancy.constraints.OwnedByTenant(name="memory_auditgap_tenant"),
                    memory.tenancy.constraints.RowSecurity(name="memory_auditgap_isolation"),
                ],
            },
        ),
        migrations.CreateModel(
            name="AuditSeal",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("number", models.BigIntegerField()),
                ("previous", models.TextField()),
                ("timestamp", models.DateTimeField()),
                ("until", models.DateTimeField()),
                ("complete_before", models.DateTimeField()),
                ("row_ids", django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), size=None)),
                ("rows_hash", models.TextField()),
                ("signature", models.TextField()),
                (
                    "tenant",
                    memory.tenancy.tables.TenantColumn(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="memory.tenant",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["tenant", "until"], name="seal_by_newest_row")],
                "constraints": [
                    models.UniqueConstraint(fields=("tenant", "number"), name="one_seal_per_number"),
                    models.UniqueConstraint(fields=("tenant", "id"), name="memory_auditseal_in_tenant"),
                    memory.tenancy.constraints.OwnedByTenant(name="memory_auditseal_tenant"),
                    memory.tenancy.constraints.RowSecurity(name="memory_auditseal_isolation"),
                ],
            },
        ),
        migrations.RunSQL([GUARD_SEALS], "DROP FUNCTION shirube_guard_audit_chain CASCADE"),
    ]
