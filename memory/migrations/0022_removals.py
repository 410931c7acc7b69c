import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import memory.tenancy.constraints
import memory.tenancy.tables


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0021_reminders"),
    ]

    operations = [
        migrations.CreateModel(
            name="Removal",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("follows", models.BigIntegerField()),
                ("revision", models.BigIntegerField()),
                ("passage_ids", django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), size=None)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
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
            options={
                "indexes": [models.Index(fields=["tenant", "subject", "revision"], name="removal_by_revision")],
                "constraints": [
                    models.UniqueConstraint(fields=("tenant", "id"), name="memory_removal_in_tenant"),
                    memory.tenancy.constraints.OwnedByTenant(name="memory_removal_tenant"),
                    memory.tenancy.constraints.RowSecurity(name="memory_removal_isolation"),
                    memory.tenancy.constraints.SameTenant(
                        column="subject_id",
                        name="memory_removal_subject_link",
                        on_delete="cascade",
                        target="memory_subject",
                    ),
                ],
            },
        ),
    ]
