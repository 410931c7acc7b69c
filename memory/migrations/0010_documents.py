import uuid

import django.db.models.deletion
from django.db import migrations, models

import memory.privacy.fields
import memory.tenancy.constraints
import memory.tenancy.tables


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0009_context_settings"),
    ]

    operations = [
        migrations.AddField(
            model_name="memory",
            name="position",
            field=models.IntegerField(null=True),
        ),
        migrations.CreateModel(
            name="Document",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("name", memory.privacy.fields.ScrubbedTextField()),
                ("name_hash", models.TextField()),
                ("metadata", memory.privacy.fields.ScrubbedJsonField(default=dict)),
                ("created_at", models.DateTimeField()),
                ("updated_at", models.DateTimeField()),
                (
                    "contributor",
                    memory.tenancy.tables.Link(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="memory.subject",
                    ),
                ),
                (
                    "subject",
                    memory.tenancy.tables.Link(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="memory.subject",
                    ),
                ),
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
        ),
        migrations.AddField(
            model_name="memory",
            name="document",
            field=memory.tenancy.tables.Link(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="memory.document",
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("document__isnull", False)),
                fields=["tenant", "document"],
                name="memory_memo_tenant__baccd0_idx",
            ),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=memory.tenancy.constraints.SameTenant(
                column="document_id", name="memory_memory_document_link", on_delete="cascade", target="memory_document"
            ),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(
                condition=models.Q(("contributor__isnull", False)),
                fields=["tenant", "contributor"],
                name="memory_docu_tenant__b2bd38_idx",
            ),
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=models.UniqueConstraint(fields=("tenant", "subject", "name_hash"), name="one_document_per_name"),
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=models.UniqueConstraint(fields=("tenant", "id"), name="memory_document_in_tenant"),
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=memory.tenancy.constraints.OwnedByTenant(name="memory_document_tenant"),
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=memory.tenancy.constraints.RowSecurity(name="memory_document_isolation"),
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=memory.tenancy.constraints.SameTenant(
                column="subject_id", name="memory_document_subject_link", on_delete="cascade", target="memory_subject"
            ),
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=memory.tenancy.constraints.SameTenant(
                column="contributor_id",
                name="memory_document_contributor_link",
                on_delete="cascade",
                target="memory_subject",
            ),
        ),
    ]
