import uuid

import django.db.models.deletion
from django.db import migrations, models

import memory.tenancy.constraints
import memory.tenancy.tables


class Migration(migrations.Migration):
    dependencies = [
        ("graphapp", "0003_llm_instructions"),
        ("memory", "0013_holds"),
    ]

    operations = [
        migrations.CreateModel(
            name="Annotation",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("name", models.TextField()),
                ("value", models.JSONField(null=True)),
                ("position", models.IntegerField()),
            ],
        ),
        migrations.AddField(
            model_name="assertion",
            name="rejected_by",
            field=memory.tenancy.tables.Link(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="memory.subject",
            ),
        ),
        migrations.AddIndex(
            model_name="assertion",
            index=models.Index(
                condition=models.Q(("rejected_by__isnull", False)),
                fields=["tenant", "rejected_by"],
                name="graphapp_as_tenant__de7861_idx",
            ),
        ),
        migrations.AddConstraint(
            model_name="assertion",
            constraint=memory.tenancy.constraints.KeptUnderHold(
                deleted="OLD.type <> 'NAMED' OR pg_trigger_depth() = 0",
                name="hold_assertion",
                overwritten="OLD.pinned > NEW.pinned OR (OLD.rejected_at IS NULL AND NEW.rejected_at IS NOT NULL)",
                owner="COALESCE(OLD.contributor_id, OLD.subject_id)",
            ),
        ),
        migrations.AddConstraint(
            model_name="assertion",
            constraint=memory.tenancy.constraints.SameTenant(
                column="rejected_by_id",
                name="graphapp_assertion_rejected_by_link",
                on_delete="set null",
                target="memory_subject",
            ),
        ),
        migrations.AddField(
            model_name="annotation",
            name="contributor",
            field=memory.tenancy.tables.Link(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="memory.subject",
            ),
        ),
        migrations.AddField(
            model_name="annotation",
            name="edge",
            field=memory.tenancy.tables.Link(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="graphapp.edge",
            ),
        ),
        migrations.AddField(
            model_name="annotation",
            name="node",
            field=memory.tenancy.tables.Link(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="graphapp.node",
            ),
        ),
        migrations.AddField(
            model_name="annotation",
            name="subject",
            field=memory.tenancy.tables.Link(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="memory.subject",
            ),
        ),
        migrations.AddField(
            model_name="annotation",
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
            model_name="annotation",
            index=models.Index(fields=["tenant", "subject"], name="graphapp_an_tenant__9fc503_idx"),
        ),
        migrations.AddIndex(
            model_name="annotation",
            index=models.Index(
                condition=models.Q(("contributor__isnull", False)),
                fields=["tenant", "contributor"],
                name="graphapp_an_tenant__b92431_idx",
            ),
        ),
        migrations.AddIndex(
            model_name="annotation",
            index=models.Index(
                condition=models.Q(("node__isnull", False)),
                fields=["tenant", "node"],
                name="graphapp_an_tenant__d810f1_idx",
            ),
        ),
        migrations.AddIndex(
            model_name="annotation",
            index=models.Index(
                condition=models.Q(("edge__isnull", False)),
                fields=["tenant", "edge"],
                name="graphapp_an_tenant__e64b88_idx",
            ),
        ),
        migrations.AddConstraint(
            model_name="annotation",
            constraint=memory.tenancy.constraints.KeptUnderHold(
                name="hold_annotation", owner="COALESCE(OLD.contributor_id, OLD.subject_id)"
            ),
        ),
        migrations.AddConstraint(
            model_name="annotation",
            constraint=models.UniqueConstraint(fields=("tenant", "id"), name="graphapp_annotation_in_tenant"),
        ),
        migrations.AddConstraint(
            model_name="annotation",
            constraint=memory.tenancy.constraints.OwnedByTenant(name="graphapp_annotation_tenant"),
        ),
        migrations.AddConstraint(
            model_name="annotation",
            constraint=memory.tenancy.constraints.RowSecurity(name="graphapp_annotation_isolation"),
        ),
        migrations.AddConstraint(
            model_name="annotation",
            constraint=memory.tenancy.constraints.SameTenant(
                column="subject_id",
                name="graphapp_annotation_subject_link",
                on_delete="cascade",
                target="memory_subject",
            ),
        ),
        migrations.AddConstraint(
            model_name="annotation",
            constraint=memory.tenancy.constraints.SameTenant(
                column="contributor_id",
                name="graphapp_annotation_contributor_link",
                on_delete="cascade",
                target="memory_subject",
            ),
        ),
        migrations.AddConstraint(
            model_name="annotation",
            constraint=memory.tenancy.constraints.SameTenant(
                column="node_id", name="graphapp_annotation_node_link", on_delete="cascade", target="graphapp_node"
            ),
        ),
        migrations.AddConstraint(
            model_name="annotation",
            constraint=memory.tenancy.constraints.SameTenant(
                column="edge_id", name="graphapp_annotation_edge_link", on_delete="cascade", target="graphapp_edge"
            ),
        ),
    ]
