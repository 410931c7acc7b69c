import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
from django.db import migrations, models

import memory.tenancy.constraints
import memory.tenancy.tables

# What `KeptUnderHold` calls. A cascade runs as the tables' owner, whom row-level security does not bind.
GUARD_HOLDS = """
CREATE FUNCTION shirube_is_held(subject uuid) RETURNS boolean LANGUAGE plpgsql STABLE SET search_path FROM CURRENT AS $$
BEGIN
    RETURN EXISTS (SELECT FROM memory_subject WHERE id = subject AND held_since IS NOT NULL);
END $$;
CREATE FUNCTION shirube_refuse_held() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'A row of % is under a legal hold.', TG_TABLE_NAME USING ERRCODE = 'SH001';
END $$;
"""


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0012_privacy_settings"),
    ]

    operations = [
        migrations.RunSQL([GUARD_HOLDS], "DROP FUNCTION shirube_is_held, shirube_refuse_held"),
        migrations.CreateModel(
            name="NotedChange",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("number", models.BigIntegerField()),
                ("kind", models.TextField()),
                ("at", models.DateTimeField()),
                ("details", models.JSONField()),
                ("written", models.BooleanField(default=False)),
            ],
        ),
        migrations.AddField(
            model_name="idempotencyrecord",
            name="quoted",
            field=django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), null=True, size=None),
        ),
        migrations.AddField(
            model_name="inference",
            name="version",
            field=memory.tenancy.tables.Link(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="memory.memoryversion",
            ),
        ),
        migrations.AddField(
            model_name="memoryversion",
            name="category",
            field=models.TextField(default="other"),
        ),
        migrations.AddField(
            model_name="memoryversion",
            name="created_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="memoryversion",
            name="event_date",
            field=models.DateField(null=True),
        ),
        migrations.AddField(
            model_name="memoryversion",
            name="extractor",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="memoryversion",
            name="restated_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="subject",
            name="hold_reason",
            field=models.TextField(default=""),
        ),
        migrations.AddIndex(
            model_name="inference",
            index=models.Index(
                condition=models.Q(("version__isnull", False)),
                fields=["tenant", "version"],
                name="memory_infe_tenant__86d0d7_idx",
            ),
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=memory.tenancy.constraints.KeptUnderHold(
                name="hold_document",
                overwritten="OLD.metadata IS DISTINCT FROM NEW.metadata OR OLD.contributor_id IS DISTINCT FROM NEW.contributor_id",
                owner="COALESCE(OLD.contributor_id, OLD.subject_id)",
            ),
        ),
        migrations.AddConstraint(
            model_name="endorsement",
            constraint=memory.tenancy.constraints.KeptUnderHold(name="hold_endorsement", owner="OLD.contributor_id"),
        ),
        migrations.AddConstraint(
            model_name="inference",
            constraint=memory.tenancy.constraints.KeptUnderHold(
                name="hold_inference",
                overwritten="OLD.dismissed_at IS NULL AND NEW.dismissed_at IS NOT NULL",
                owner="COALESCE(OLD.contributor_id, OLD.subject_id)",
            ),
        ),
        migrations.AddConstraint(
            model_name="inference",
            constraint=memory.tenancy.constraints.SameTenant(
                column="version_id",
                name="memory_inference_version_link",
                on_delete="set null",
                target="memory_memoryversion",
            ),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=memory.tenancy.constraints.KeptUnderHold(
                name="hold_memory",
                overwritten="OLD.content IS DISTINCT FROM NEW.content OR (OLD.extractor = NEW.extractor AND (OLD.type IS DISTINCT FROM NEW.type OR OLD.agent_id IS DISTINCT FROM NEW.agent_id OR OLD.metadata IS DISTINCT FROM NEW.metadata OR OLD.created_at IS DISTINCT FROM NEW.created_at OR OLD.event_date IS DISTINCT FROM NEW.event_date OR OLD.contributor_id IS DISTINCT FROM NEW.contributor_id))",
                owner="COALESCE(OLD.contributor_id, OLD.subject_id)",
            ),
        ),
        migrations.AddConstraint(
            model_name="memoryversion",
            constraint=memory.tenancy.constraints.KeptUnderHold(
                name="hold_version", owner="COALESCE(OLD.contributor_id, OLD.subject_id)"
            ),
        ),
        migrations.AddConstraint(
            model_name="message",
            constraint=memory.tenancy.constraints.KeptUnderHold(
                name="hold_message",
                overwritten="OLD.content IS DISTINCT FROM NEW.content OR OLD.metadata IS DISTINCT FROM NEW.metadata",
                owner="COALESCE(OLD.contributor_id, OLD.subject_id)",
            ),
        ),
        migrations.AddConstraint(
            model_name="session",
            constraint=memory.tenancy.constraints.KeptUnderHold(
                name="hold_session", owner="COALESCE(OLD.contributor_id, OLD.subject_id)"
            ),
        ),
        migrations.AddConstraint(
            model_name="subject",
            constraint=memory.tenancy.constraints.KeptUnderHold(name="hold_subject", owner="OLD.id"),
        ),
        migrations.AddField(
            model_name="notedchange",
            name="tenant",
            field=memory.tenancy.tables.TenantColumn(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="memory.tenant",
            ),
        ),
        migrations.AddIndex(
            model_name="notedchange",
            index=models.Index(fields=["tenant", "number"], name="change_in_order"),
        ),
        migrations.AddIndex(
            model_name="notedchange",
            index=models.Index(condition=models.Q(("written", False)), fields=["tenant"], name="change_unwritten"),
        ),
        migrations.AddConstraint(
            model_name="notedchange",
            constraint=models.UniqueConstraint(fields=("tenant", "id"), name="memory_notedchange_in_tenant"),
        ),
        migrations.AddConstraint(
            model_name="notedchange",
            constraint=memory.tenancy.constraints.OwnedByTenant(name="memory_notedchange_tenant"),
        ),
        migrations.AddConstraint(
            model_name="notedchange",
            constraint=memory.tenancy.constraints.RowSecurity(name="memory_notedchange_isolation"),
        ),
    ]
