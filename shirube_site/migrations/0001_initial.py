import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import memory.privacy.fields
import memory.tenancy.constraints
import memory.tenancy.tables


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("memory", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Agent",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("name", memory.privacy.fields.ScrubbedTextField()),
                ("instructions", memory.privacy.fields.ScrubbedTextField()),
                ("model", memory.privacy.fields.ScrubbedTextField(default="")),
                ("graph", models.BooleanField(default=False)),
                ("memory", models.BooleanField(default=False)),
                ("sessions", models.BooleanField(default=False)),
                ("tools", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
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
                    models.UniqueConstraint(fields=("tenant", "name"), name="one_agent_per_name"),
                    models.UniqueConstraint(fields=("tenant", "id"), name="shirube_site_agent_in_tenant"),
                    memory.tenancy.constraints.OwnedByTenant(name="shirube_site_agent_tenant"),
                    memory.tenancy.constraints.RowSecurity(name="shirube_site_agent_isolation"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("name", memory.privacy.fields.ScrubbedTextField()),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("owner", "Owner"),
                            ("operator", "Operator"),
                            ("compliance", "Compliance"),
                            ("viewer", "Viewer"),
                        ],
                        max_length=10,
                    ),
                ),
                ("token_hash", models.TextField()),
                ("expires_at", models.DateTimeField()),
                (
                    "invited_by",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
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
                "constraints": [
                    models.UniqueConstraint(fields=("tenant", "token_hash"), name="one_invitation_per_token"),
                    models.UniqueConstraint(fields=("tenant", "id"), name="shirube_site_invitation_in_tenant"),
                    memory.tenancy.constraints.OwnedByTenant(name="shirube_site_invitation_tenant"),
                    memory.tenancy.constraints.RowSecurity(name="shirube_site_invitation_isolation"),
                ],
            },
        ),
    ]
