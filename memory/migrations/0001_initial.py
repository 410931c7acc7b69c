import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
import django.db.models.functions.datetime
import django.db.models.manager
import django.utils.timezone
import pgvector.django.halfvec
from django.conf import settings
from django.db import migrations, models

import memory.privacy.fields
import memory.tenancy.constraints
import memory.tenancy.tables


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                ("worker", models.TextField(primary_key=True, serialize=False)),
                ("seen_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="PrivacyRequest",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("kind", models.CharField(choices=[("erasure", "Erasure"), ("access", "Access")], max_length=7)),
                ("law", models.CharField(choices=[("gdpr", "Gdpr"), ("lgpd", "Lgpd")], max_length=4)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("received", "Received"),
                            ("verified", "Verified"),
                            ("approved", "Approved"),
                            ("running", "Running"),
                            ("completed", "Completed"),
                            ("failed", "Failed"),
                            ("denied", "Denied"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="received",
                        max_length=9,
                    ),
                ),
                ("subject", models.UUIDField(null=True)),
                ("id_hash", models.TextField(default="")),
                (
                    "identifier_hashes",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), default=list, size=None),
                ),
                ("received_on", models.DateField()),
                ("extension_months", models.PositiveSmallIntegerField(default=0)),
                ("due_on", models.DateField()),
                ("counts", models.JSONField(null=True)),
                ("remaining", models.IntegerField(null=True)),
                ("error", models.TextField(default="")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("closed_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Session",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("id_hash", models.TextField()),
                ("sealed_id", models.TextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("last_active_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("resumed_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("ended_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Subject",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("id_hash", models.TextField(null=True)),
                ("sealed_id", models.TextField(default="")),
                ("sealed_audit_secret", models.TextField()),
                (
                    "former_ids",
                    django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), default=list, size=None),
                ),
                (
                    "former_id_hashes",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), default=list, size=None),
                ),
                ("revision", models.BigIntegerField(default=0)),
                ("purged_revision", models.BigIntegerField(default=0)),
                ("held_since", models.DateTimeField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("last_active_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Installation",
            fields=[
                ("id", models.SmallIntegerField(default=1, primary_key=True, serialize=False)),
                ("data_key_fingerprint", models.TextField()),
            ],
            options={
                "constraints": [models.CheckConstraint(condition=models.Q(("id", 1)), name="one_installation")],
            },
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("content", memory.privacy.fields.ScrubbedTextField()),
                ("agent_id", memory.privacy.fields.ScrubbedTextField(default="")),
                ("metadata", memory.privacy.fields.ScrubbedJsonField(default=dict)),
                ("created_at", models.DateTimeField()),
                ("sequence", models.BigIntegerField()),
                ("stored_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField(null=True)),
                ("feeds_graph", models.BooleanField(default=True)),
                (
                    "role",
                    models.CharField(
                        choices=[("user", "User"), ("assistant", "Assistant"), ("system", "System"), ("tool", "Tool")],
                        max_length=9,
                    ),
                ),
                ("name", memory.privacy.fields.ScrubbedTextField(default="")),
                ("inferred_from", models.BooleanField(default=False)),
                (
                    "session",
                    memory.tenancy.tables.Link(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="memory.session",
                    ),
                ),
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
            ],
        ),
        migrations.AddField(
            model_name="session",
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
            model_name="session",
            name="subject",
            field=memory.tenancy.tables.Link(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="memory.subject",
            ),
        ),
        migrations.CreateModel(
            name="Memory",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("content", memory.privacy.fields.ScrubbedTextField()),
                ("agent_id", memory.privacy.fields.ScrubbedTextField(default="")),
                ("metadata", memory.privacy.fields.ScrubbedJsonField(default=dict)),
                ("created_at", models.DateTimeField()),
                ("sequence", models.BigIntegerField()),
                ("stored_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField(null=True)),
                ("feeds_graph", models.BooleanField(default=True)),
                (
                    "type",
                    models.CharField(
                        choices=[("long_term", "Long Term"), ("episodic", "Episodic"), ("semantic", "Semantic")],
                        max_length=9,
                    ),
                ),
                ("fingerprint", models.TextField()),
                ("extractor", models.TextField(default="")),
                ("updated_at", models.DateTimeField(null=True)),
                ("restated_at", models.DateTimeField(null=True)),
                ("access_count", models.BigIntegerField(default=0)),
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
            ],
        ),
        migrations.CreateModel(
            name="Tenant",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=100, unique=True)),
                (
                    "language",
                    models.CharField(choices=[("en", "English"), ("pt", "Portuguese")], default="en", max_length=2),
                ),
                ("embedding_model", models.TextField(default="english")),
                ("next_embedding_model", models.TextField(default="")),
                ("graph_paused", models.BooleanField(default=False)),
                ("scrub_model_input", models.BooleanField(default=False)),
                ("require_second_approver", models.BooleanField(default=False)),
                ("sealed_scrub_policy", models.TextField(default="")),
                ("session_idle_hours", models.PositiveIntegerField(default=24)),
                ("episodic_days", models.PositiveIntegerField(default=90, null=True)),
                ("long_term_days", models.PositiveIntegerField(null=True)),
                ("semantic_days", models.PositiveIntegerField(null=True)),
                ("audit_days", models.PositiveIntegerField(default=1825, null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("audit_days__gte", 30)), name="audit_kept_long_enough")
                ],
            },
        ),
        migrations.AddField(
            model_name="subject",
            name="tenant",
            field=memory.tenancy.tables.TenantColumn(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="memory.tenant",
            ),
        ),
        migrations.CreateModel(
            name="StageStats",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("stage", models.TextField()),
                ("processed", models.BigIntegerField(default=0)),
                ("failed", models.BigIntegerField(default=0)),
                ("retried", models.BigIntegerField(default=0)),
                ("fallbacks", models.BigIntegerField(default=0)),
                ("dropped", models.BigIntegerField(default=0)),
                ("last_run_at", models.DateTimeField(null=True)),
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
            model_name="session",
            name="tenant",
            field=memory.tenancy.tables.TenantColumn(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="memory.tenant",
            ),
        ),
        migrations.CreateModel(
            name="PrivacyStep",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("step", models.TextField()),
                ("actor", models.TextField()),
                ("note", memory.privacy.fields.ScrubbedTextField(default="")),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "request",
                    memory.tenancy.tables.Link(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="steps",
                        to="memory.privacyrequest",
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
                "ordering": ["at"],
            },
        ),
        migrations.AddField(
            model_name="privacyrequest",
            name="tenant",
            field=memory.tenancy.tables.TenantColumn(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="memory.tenant",
            ),
        ),
        migrations.CreateModel(
            name="Passage",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("revision", models.BigIntegerField()),
                ("thread", models.UUIDField(null=True)),
                ("said_at", models.DateTimeField()),
                ("sequence", models.BigIntegerField()),
                ("start", models.IntegerField()),
                ("end", models.IntegerField()),
                ("terms", models.BinaryField()),
                ("speaker", models.BigIntegerField()),
                ("traits", models.SmallIntegerField()),
                ("first_day", models.IntegerField()),
                ("last_day", models.IntegerField()),
                ("model", models.TextField(default="")),
                ("vector", pgvector.django.halfvec.HalfVectorField(null=True)),
                ("next_model", models.TextField(default="")),
                ("next_vector", pgvector.django.halfvec.HalfVectorField(null=True)),
                (
                    "memory",
                    memory.tenancy.tables.Link(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="memory.memory",
                    ),
                ),
                (
                    "message",
                    memory.tenancy.tables.Link(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="memory.message",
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
            model_name="message",
            name="tenant",
            field=memory.tenancy.tables.TenantColumn(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="memory.tenant",
            ),
        ),
        migrations.CreateModel(
            name="MemoryVersion",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                (
                    "type",
                    models.CharField(
                        choices=[("long_term", "Long Term"), ("episodic", "Episodic"), ("semantic", "Semantic")],
                        max_length=9,
                    ),
                ),
                ("content", models.TextField()),
                ("agent_id", models.TextField()),
                ("metadata", models.JSONField()),
                ("written_at", models.DateTimeField()),
                (
                    "memory",
                    memory.tenancy.tables.Link(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="memory.memory",
                    ),
                ),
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
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="memory",
            name="tenant",
            field=memory.tenancy.tables.TenantColumn(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="memory.tenant",
            ),
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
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
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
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
            managers=[
                ("across_tenants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("ticket", models.UUIDField()),
                ("source_ids", django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), size=None)),
                (
                    "left_ids",
                    django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), default=list, size=None),
                ),
                ("stage", models.TextField()),
                (
                    "status",
                    models.CharField(
                        choices=[("queued", "Queued"), ("running", "Running"), ("done", "Done"), ("dead", "Dead")],
                        default="queued",
                        max_length=7,
                    ),
                ),
                ("priority", models.SmallIntegerField(choices=[(0, "Live"), (1, "Bulk")], default=0)),
                ("tries", models.SmallIntegerField(default=0)),
                ("error", models.TextField(default="")),
                ("fallback", models.TextField(default="")),
                ("redone", models.BooleanField(default=False)),
                ("lease", models.UUIDField(null=True)),
                ("available_at", models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
                ("created_at", models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
                ("finished_at", models.DateTimeField(null=True)),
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
            managers=[
                ("across_tenants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Inference",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("fingerprint", models.TextField()),
                ("dismissed_at", models.DateTimeField(null=True)),
                (
                    "memory",
                    memory.tenancy.tables.Link(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="memory.memory",
                    ),
                ),
                (
                    "message",
                    memory.tenancy.tables.Link(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="memory.message",
                    ),
                ),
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
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Identifier",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("value_hash", models.TextField()),
                ("registered", models.BooleanField()),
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
        migrations.CreateModel(
            name="IdempotencyRecord",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("key_hash", models.TextField()),
                ("request_hash", models.TextField()),
                ("status", models.PositiveSmallIntegerField(default=0)),
                ("sealed_response", models.TextField(default="")),
                ("quotes_text", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "subject",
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
        migrations.CreateModel(
            name="Endorsement",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("metadata", memory.privacy.fields.ScrubbedJsonField(default=dict)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "memory",
                    memory.tenancy.tables.Link(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="memory.memory",
                    ),
                ),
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
        migrations.CreateModel(
            name="AuditEvent",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("timestamp", models.DateTimeField(default=django.utils.timezone.now)),
                ("actor", models.TextField()),
                ("subject", models.UUIDField(null=True)),
                ("agent_id", memory.privacy.fields.ScrubbedTextField(default="")),
                ("action", models.TextField()),
                ("entities_found", models.JSONField(default=list)),
                ("original_hash", models.TextField(default="")),
                ("details", models.JSONField(default=dict)),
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
        migrations.CreateModel(
            name="ApiKey",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=100)),
                ("prefix", models.CharField(max_length=12)),
                ("secret_hash", models.TextField(unique=True)),
                ("scopes", django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField(null=True)),
                ("revoked_at", models.DateTimeField(null=True)),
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
            },
            managers=[
                ("across_tenants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="TokenUse",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("day", models.DateField()),
                ("purpose", models.TextField(choices=[("extraction", "Extraction"), ("runs", "Runs")])),
                ("model", models.TextField()),
                ("calls", models.BigIntegerField(default=0)),
                ("prompt_tokens", models.BigIntegerField(default=0)),
                ("completion_tokens", models.BigIntegerField(default=0)),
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
        migrations.CreateModel(
            name="Tombstone",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("id_hash", models.TextField()),
                ("erased_at", models.DateTimeField()),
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
        migrations.AddIndex(
            model_name="subject",
            index=models.Index(fields=["tenant", "created_at"], name="subject_by_age"),
        ),
        migrations.AddConstraint(
            model_name="subject",
            constraint=models.UniqueConstraint(fields=("tenant", "id_hash"), name="one_subject_per_user_id"),
        ),
        migrations.AddConstraint(
            model_name="subject",
            constraint=models.UniqueConstraint(fields=("tenant", "id"), name="memory_subject_in_tenant"),
        ),
        migrations.AddConstraint(
            model_name="subject",
            constraint=memory.tenancy.constraints.OwnedByTenant(name="memory_subject_tenant"),
        ),
        migrations.AddConstraint(
            model_name="subject",
            constraint=memory.tenancy.constraints.RowSecurity(name="memory_subject_isolation"),
        ),
        migrations.AddConstraint(
            model_name="stagestats",
            constraint=models.UniqueConstraint(fields=("tenant", "stage"), name="one_tally_per_stage"),
        ),
        migrations.AddConstraint(
            model_name="stagestats",
            constraint=models.UniqueConstraint(fields=("tenant", "id"), name="memory_stagestats_in_tenant"),
        ),
        migrations.AddConstraint(
            model_name="stagestats",
            constraint=memory.tenancy.constraints.OwnedByTenant(name="memory_stagestats_tenant"),
        ),
        migrations.AddIndex(
            model_name="session",
            index=models.Index(
                condition=models.Q(("contributor__isnull", False)),
                fields=["tenant", "contributor"],
                name="memory_sess_tenant__ca2d86_idx",
            ),
        ),
        migrations.AddConstraint(
            model_name="session",
            constraint=models.UniqueConstraint(
                fields=("tenant", "subject", "id_hash", "contributor"),
                name="one_session_per_client_id",
                nulls_distinct=False,
            ),
        ),
        migrations.AddConstraint(
            model_name="session",
            constraint=models.UniqueConstraint(fields=("tenant", "id"), name="memory_session_in_tenant"),
        ),
        migrations.AddConstraint(
            model_name="session",
            constraint=memory.tenancy.constraints.OwnedByTenant(name="memory_session_tenant"),
        ),
        migrations.AddConstraint(
            model_name="session",
            constraint=memory.tenancy.constraints.RowSecurity(name="memory_session_isolation"),
        ),
        migrations.AddConstraint(
            model_name="session",
            constraint=memory.tenancy.constraints.SameTenant(
                column="subject_id", name="memory_session_subject_link", on_delete="cascade", target="memory_subject"
            ),
        ),
        migrations.AddConstraint(
            model_name="session",
            constraint=memory.tenancy.constraints.SameTenant(
                column="contributor_id",
                name="memory_session_contributor_link",
                on_delete="cascade",
                target="memory_subject",
            ),
        ),
        migrations.AddIndex(
            model_name="privacystep",
            index=models.Index(fields=["tenant", "request"], name="memory_priv_tenant__86fcc7_idx"),
        ),
        migrations.AddConstraint(
            model_name="privacystep",
            constraint=models.UniqueConstraint(fields=("tenant", "id"), name="memory_privacystep_in_tenant"),
        ),
        migrations.AddConstraint(
            model_name="privacystep",
            constraint=memory.tenancy.constraints.OwnedByTenant(name="memory_privacystep_tenant"),
        ),
        migrations.AddConstraint(
            model_name="privacystep",
            constraint=memory.tenancy.constraints.RowSecurity(name="memory_privacystep_isolation"),
        ),
        migrations.AddConstraint(
            model_name="privacystep",
            constraint=memory.tenancy.constraints.SameTenant(
                column="request_id",
                name="memory_privacystep_request_link",
                on_delete="cascade",
                target="memory_privacyrequest",
            ),
        ),
        migrations.AddIndex(
            model_name="privacyrequest",
            index=models.Index(fields=["tenant", "status", "due_on"], name="request_by_status"),
        ),
        migrations.AddIndex(
            model_name="privacyrequest",
            index=models.Index(fields=["tenant", "subject"], name="request_by_subject"),
        ),
        migrations.AddIndex(
            model_name="privacyrequest",
            index=models.Index(fields=["tenant", "id_hash"], name="request_by_user_id"),
        ),
        migrations.AddConstraint(
            model_name="privacyrequest",
            constraint=models.UniqueConstraint(fields=("tenant", "id"), name="memory_privacyrequest_in_tenant"),
        ),
        migrations.AddConstraint(
            model_name="privacyrequest",
            constraint=memory.tenancy.constraints.OwnedByTenant(name="memory_privacyrequest_tenant"),
        ),
        migrations.AddConstraint(
            model_name="privacyrequest",
            constraint=memory.tenancy.constraints.RowSecurity(name="memory_privacyrequest_isolation"),
        ),
        migrations.AddIndex(
            model_name="passage",
            index=models.Index(fields=["tenant", "subject", "revision"], name="passage_by_revision"),
        ),
        migrations.AddIndex(
            model_name="passage",
            index=models.Index(
                condition=models.Q(("message__isnull", False)),
                fields=["tenant", "message"],
                name="memory_pass_tenant__d4412e_idx",
            ),
        ),
        migrations.AddIndex(
            model_name="passage",
            index=models.Index(
                condition=models.Q(("memory__isnull", False)),
                fields=["tenant", "memory"],
                name="memory_pass_tenant__693ff8_idx",
            ),
        ),
        migrations.AddConstraint(
            model_name="passage",
            constraint=models.UniqueConstraint(fields=("tenant", "id"), name="memory_passage_in_tenant"),
        ),
        migrations.AddConstraint(
            model_name="passage",
            constraint=memory.tenancy.constraints.OwnedByTenant(name="memory_passage_tenant"),
        ),
        migrations.AddConstraint(
            model_name="passage",
            constraint=memory.tenancy.constraints.RowSecurity(name="memory_passage_isolation"),
        ),
        migrations.AddConstraint(
            model_name="passage",
            constraint=memory.tenancy.constraints.SameTenant(
                column="subject_id", name="memory_passage_subject_link", on_delete="cascade", target="memory_subject"
            ),
        ),
        migrations.AddConstraint(
            model_name="passage",
            constraint=memory.tenancy.constraints.SameTenant(
                column="message_id", name="memory_passage_message_link", on_delete="cascade", target="memory_message"
            ),
        ),
        migrations.AddConstraint(
            model_name="passage",
            constraint=memory.tenancy.constraints.SameTenant(
                column="memory_id", name="memory_passage_memory_link", on_delete="cascade", target="memory_memory"
            ),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(fields=["tenant", "session", "created_at", "sequence"], name="message_in_order"),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(fields=["tenant", "expires_at"], name="message_by_expiry"),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(fields=["tenant", "subject"], name="memory_mess_tenant__910af8_idx"),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(
                condition=models.Q(("contributor__isnull", False)),
                fields=["tenant", "contributor"],
                name="memory_mess_tenant__aaf1a8_idx",
            ),
        ),
        migrations.AddConstraint(
            model_name="message",
            constraint=models.UniqueConstraint(fields=("tenant", "id"), name="memory_message_in_tenant"),
        ),
        migrations.AddConstraint(
            model_name="message",
            constraint=memory.tenancy.constraints.OwnedByTenant(name="memory_message_tenant"),
        ),
        migrations.AddConstraint(
            model_name="message",
            constraint=memory.tenancy.constraints.RowSecurity(name="memory_message_isolation"),
        ),
        migrations.AddConstraint(
            model_name="message",
            constraint=memory.tenancy.constraints.SameTenant(
                column="subject_id", name="memory_message_subject_link", on_delete="cascade", target="memory_subject"
            ),
        ),
        migrations.AddConstraint(
            model_name="message",
            constraint=memory.tenancy.constraints.SameTenant(
                column="contributor_id",
                name="memory_message_contributor_link",
                on_delete="cascade",
                target="memory_subject",
            ),
        ),
        migrations.AddConstraint(
            model_name="message",
            constraint=memory.tenancy.constraints.SameTenant(
                column="session_id", name="memory_message_session_link", on_delete="cascade", target="memory_session"
            ),
        ),
        migrations.AddIndex(
            model_name="memoryversion",
            index=models.Index(fields=["tenant", "subject"], name="memory_memo_tenant__7aeffd_idx"),
        ),
        migrations.AddIndex(
            model_name="memoryversion",
            index=models.Index(
                condition=models.Q(("contributor__isnull", False)),
                fields=["tenant", "contributor"],
                name="memory_memo_tenant__159551_idx",
            ),
        ),
        migrations.AddIndex(
            model_name="memoryversion",
            index=models.Index(fields=["tenant", "memory"], name="memory_memo_tenant__5ac8b2_idx"),
        ),
        migrations.AddConstraint(
            model_name="memoryversion",
            constraint=models.UniqueConstraint(fields=("tenant", "id"), name="memory_memoryversion_in_tenant"),
        ),
        migrations.AddConstraint(
            model_name="memoryversion",
            constraint=memory.tenancy.constraints.OwnedByTenant(name="memory_memoryversion_tenant"),
        ),
        migrations.AddConstraint(
            model_name="memoryversion",
            constraint=memory.tenancy.constraints.RowSecurity(name="memory_memoryversion_isolation"),
        ),
        migrations.AddConstraint(
            model_name="memoryversion",
            constraint=memory.tenancy.constraints.SameTenant(
                column="subject_id",
                name="memory_memoryversion_subject_link",
                on_delete="cascade",
                target="memory_subject",
            ),
        ),
        migrations.AddConstraint(
            model_name="memoryversion",
            constraint=memory.tenancy.constraints.SameTenant(
                column="contributor_id",
                name="memory_memoryversion_contributor_link",
                on_delete="cascade",
                target="memory_subject",
            ),
        ),
        migrations.AddConstraint(
            model_name="memoryversion",
            constraint=memory.tenancy.constraints.SameTenant(
                column="memory_id", name="memory_memoryversion_memory_link", on_delete="cascade", target="memory_memory"
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(fields=["tenant", "subject", "created_at"], name="memory_by_age"),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(fields=["tenant", "expires_at"], name="memory_by_expiry"),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("contributor__isnull", False)),
                fields=["tenant", "contributor"],
                name="memory_memo_tenant__b63a5e_idx",
            ),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=models.UniqueConstraint(fields=("tenant", "subject", "fingerprint"), name="no_repeated_memory"),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=models.UniqueConstraint(fields=("tenant", "id"), name="memory_memory_in_tenant"),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=memory.tenancy.constraints.OwnedByTenant(name="memory_memory_tenant"),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=memory.tenancy.constraints.RowSecurity(name="memory_memory_isolation"),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=memory.tenancy.constraints.SameTenant(
                column="subject_id", name="memory_memory_subject_link", on_delete="cascade", target="memory_subject"
            ),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=memory.tenancy.constraints.SameTenant(
                column="contributor_id",
                name="memory_memory_contributor_link",
                on_delete="cascade",
                target="memory_subject",
            ),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("tenant", "user"), name="one_role_per_tenant"),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("tenant", "id"), name="memory_member_in_tenant"),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=memory.tenancy.constraints.OwnedByTenant(name="memory_member_tenant"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["tenant", "ticket"], name="job_by_ticket"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["tenant", "status", "finished_at"], name="job_by_status"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("status__in", ["queued", "running"])),
                fields=["stage", "tenant", "priority", "created_at"],
                name="job_pending",
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("status__in", ["queued", "running"])),
                fields=["tenant", "subject", "stage", "priority", "created_at"],
                name="job_pending_by_subject",
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["tenant", "subject"], name="memory_job_tenant__8c1646_idx"),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.UniqueConstraint(fields=("tenant", "id"), name="memory_job_in_tenant"),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=memory.tenancy.constraints.OwnedByTenant(name="memory_job_tenant"),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=memory.tenancy.constraints.SameTenant(
                column="subject_id", name="memory_job_subject_link", on_delete="cascade", target="memory_subject"
            ),
        ),
        migrations.AddIndex(
            model_name="inference",
            index=models.Index(fields=["tenant", "subject"], name="memory_infe_tenant__90726d_idx"),
        ),
        migrations.AddIndex(
            model_name="inference",
            index=models.Index(
                condition=models.Q(("contributor__isnull", False)),
                fields=["tenant", "contributor"],
                name="memory_infe_tenant__f78903_idx",
            ),
        ),
        migrations.AddIndex(
            model_name="inference",
            index=models.Index(
                condition=models.Q(("message__isnull", False)),
                fields=["tenant", "message"],
                name="memory_infe_tenant__c0bd7e_idx",
            ),
        ),
        migrations.AddIndex(
            model_name="inference",
            index=models.Index(
                condition=models.Q(("memory__isnull", False)),
                fields=["tenant", "memory"],
                name="memory_infe_tenant__eae10a_idx",
            ),
        ),
        migrations.AddConstraint(
            model_name="inference",
            constraint=models.UniqueConstraint(fields=("tenant", "id"), name="memory_inference_in_tenant"),
        ),
        migrations.AddConstraint(
            model_name="inference",
            constraint=memory.tenancy.constraints.OwnedByTenant(name="memory_inference_tenant"),
        ),
        migrations.AddConstraint(
            model_name="inference",
            constraint=memory.tenancy.constraints.RowSecurity(name="memory_inference_isolation"),
        ),
        migrations.AddConstraint(
            model_name="inference",
            constraint=memory.tenancy.constraints.SameTenant(
                column="subject_id", name="memory_inference_subject_link", on_delete="cascade", target="memory_subject"
            ),
        ),
        migrations.AddConstraint(
            model_name="inference",
            constraint=memory.tenancy.constraints.SameTenant(
                column="contributor_id",
                name="memory_inference_contributor_link",
                on_delete="cascade",
                target="memory_subject",
            ),
        ),
        migrations.AddConstraint(
            model_name="inference",
            constraint=memory.tenancy.constraints.SameTenant(
                column="message_id", name="memory_inference_message_link", on_delete="set null", target="memory_message"
            ),
        ),
        migrations.AddConstraint(
            model_name="inference",
            constraint=memory.tenancy.constraints.SameTenant(
                column="memory_id", name="memory_inference_memory_link", on_delete="set null", target="memory_memory"
            ),
        ),
        migrations.AddIndex(
            model_name="identifier",
            index=models.Index(fields=["tenant", "subject"], name="memory_iden_tenant__e6cb7d_idx"),
        ),
        migrations.AddConstraint(
            model_name="identifier",
            constraint=models.UniqueConstraint(fields=("tenant", "value_hash", "subject"), name="one_identifier_each"),
        ),
        migrations.AddConstraint(
            model_name="identifier",
            constraint=models.UniqueConstraint(fields=("tenant", "id"), name="memory_identifier_in_tenant"),
        ),
        migrations.AddConstraint(
            model_name="identifier",
            constraint=memory.tenancy.constraints.OwnedByTenant(name="memory_identifier_tenant"),
        ),
        migrations.AddConstraint(
            model_name="identifier",
            constraint=memory.tenancy.constraints.RowSecurity(name="memory_identifier_isolation"),
        ),
        migrations.AddConstraint(
            model_name="identifier",
            constraint=memory.tenancy.constraints.SameTenant(
                column="subject_id", name="memory_identifier_subject_link", on_delete="cascade", target="memory_subject"
            ),
        ),
        migrations.AddIndex(
            model_name="idempotencyrecord",
            index=models.Index(fields=["tenant", "created_at"], name="idempotency_by_age"),
        ),
        migrations.AddIndex(
            model_name="idempotencyrecord",
            index=models.Index(
                condition=models.Q(("subject__isnull", False)),
                fields=["tenant", "subject"],
                name="memory_idem_tenant__e8ff60_idx",
            ),
        ),
        migrations.AddConstraint(
            model_name="idempotencyrecord",
            constraint=models.UniqueConstraint(fields=("tenant", "key_hash"), name="one_response_per_key"),
        ),
        migrations.AddConstraint(
            model_name="idempotencyrecord",
            constraint=models.UniqueConstraint(fields=("tenant", "id"), name="memory_idempotencyrecord_in_tenant"),
        ),
        migrations.AddConstraint(
            model_name="idempotencyrecord",
            constraint=memory.tenancy.constraints.OwnedByTenant(name="memory_idempotencyrecord_tenant"),
        ),
        migrations.AddConstraint(
            model_name="idempotencyrecord",
            constraint=memory.tenancy.constraints.RowSecurity(name="memory_idempotencyrecord_isolation"),
        ),
        migrations.AddConstraint(
            model_name="idempotencyrecord",
            constraint=memory.tenancy.constraints.SameTenant(
                column="subject_id",
                name="memory_idempotencyrecord_subject_link",
                on_delete="cascade",
                target="memory_subject",
            ),
        ),
        migrations.AddIndex(
            model_name="endorsement",
            index=models.Index(
                condition=models.Q(("contributor__isnull", False)),
                fields=["tenant", "contributor"],
                name="memory_endo_tenant__2d36ce_idx",
            ),
        ),
        migrations.AddConstraint(
            model_name="endorsement",
            constraint=models.UniqueConstraint(
                fields=("tenant", "memory", "contributor"), name="one_endorsement_each", nulls_distinct=False
            ),
        ),
        migrations.AddConstraint(
            model_name="endorsement",
            constraint=models.UniqueConstraint(fields=("tenant", "id"), name="memory_endorsement_in_tenant"),
        ),
        migrations.AddConstraint(
            model_name="endorsement",
            constraint=memory.tenancy.constraints.OwnedByTenant(name="memory_endorsement_tenant"),
        ),
        migrations.AddConstraint(
            model_name="endorsement",
            constraint=memory.tenancy.constraints.RowSecurity(name="memory_endorsement_isolation"),
        ),
        migrations.AddConstraint(
            model_name="endorsement",
            constraint=memory.tenancy.constraints.SameTenant(
                column="memory_id", name="memory_endorsement_memory_link", on_delete="cascade", target="memory_memory"
            ),
        ),
        migrations.AddConstraint(
            model_name="endorsement",
            constraint=memory.tenancy.constraints.SameTenant(
                column="contributor_id",
                name="memory_endorsement_contributor_link",
                on_delete="cascade",
                target="memory_subject",
            ),
        ),
        migrations.AddIndex(
            model_name="auditevent",
            index=models.Index(fields=["tenant", "timestamp"], name="audit_by_time"),
        ),
        migrations.AddIndex(
            model_name="auditevent",
            index=models.Index(fields=["tenant", "subject", "timestamp"], name="audit_by_subject"),
        ),
        migrations.AddConstraint(
            model_name="auditevent",
            constraint=models.UniqueConstraint(fields=("tenant", "id"), name="memory_auditevent_in_tenant"),
        ),
        migrations.AddConstraint(
            model_name="auditevent",
            constraint=memory.tenancy.constraints.OwnedByTenant(name="memory_auditevent_tenant"),
        ),
        migrations.AddConstraint(
            model_name="auditevent",
            constraint=memory.tenancy.constraints.RowSecurity(name="memory_auditevent_isolation"),
        ),
        migrations.AddConstraint(
            model_name="apikey",
            constraint=models.UniqueConstraint(fields=("tenant", "id"), name="memory_apikey_in_tenant"),
        ),
        migrations.AddConstraint(
            model_name="apikey",
            constraint=memory.tenancy.constraints.OwnedByTenant(name="memory_apikey_tenant"),
        ),
        migrations.AddConstraint(
            model_name="tokenuse",
            constraint=models.UniqueConstraint(fields=("tenant", "day", "purpose", "model"), name="one_use_per_day"),
        ),
        migrations.AddConstraint(
            model_name="tokenuse",
            constraint=models.UniqueConstraint(fields=("tenant", "id"), name="memory_tokenuse_in_tenant"),
        ),
        migrations.AddConstraint(
            model_name="tokenuse",
            constraint=memory.tenancy.constraints.OwnedByTenant(name="memory_tokenuse_tenant"),
        ),
        migrations.AddConstraint(
            model_name="tokenuse",
            constraint=memory.tenancy.constraints.RowSecurity(name="memory_tokenuse_isolation"),
        ),
        migrations.AddConstraint(
            model_name="tombstone",
            constraint=models.UniqueConstraint(fields=("tenant", "id_hash"), name="one_tombstone_per_user_id"),
        ),
        migrations.AddConstraint(
            model_name="tombstone",
            constraint=models.UniqueConstraint(fields=("tenant", "id"), name="memory_tombstone_in_tenant"),
        ),
        migrations.AddConstraint(
            model_name="tombstone",
            constraint=memory.tenancy.constraints.OwnedByTenant(name="memory_tombstone_tenant"),
        ),
        migrations.AddConstraint(
            model_name="tombstone",
            constraint=memory.tenancy.constraints.RowSecurity(name="memory_tombstone_isolation"),
        ),
    ]
