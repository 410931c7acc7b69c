import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import memory.tenancy.constraints
import memory.tenancy.tables


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0019_had_demo"),
    ]

    operations = [
        migrations.AddField(
            model_name="provider",
            name="options",
            field=models.JSONField(db_default={}, default=dict),
        ),
        migrations.AddField(
            model_name="tokenuse",
            name="other_tokens",
            field=models.BigIntegerField(db_default=0, default=0),
        ),
        migrations.CreateModel(
            name="Refusal",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("about", models.TextField()),
                ("reason", models.TextField()),
                ("seen_at", models.DateTimeField(default=django.utils.timezone.now)),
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
                "constraints": [
                    models.UniqueConstraint(fields=("tenant", "about"), name="one_refusal_per_call"),
                    models.UniqueConstraint(fields=("tenant", "id"), name="memory_refusal_in_tenant"),
                    memory.tenancy.constraints.OwnedByTenant(name="memory_refusal_tenant"),
                    memory.tenancy.constraints.RowSecurity(name="memory_refusal_isolation"),
                ],
            },
        ),
    ]
