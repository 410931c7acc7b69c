import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
import pgvector.django.halfvec
from django.db import migrations, models

import memory.privacy.fields
import memory.tenancy.constraints
import memory.tenancy.tables


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("memory", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Node",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("type", models.TextField()),
                (
                    "former_types",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), default=list, size=None),
                ),
                ("name", models.TextField()),
                (
                    "aliases",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), default=list, size=None),
                ),
                (
                    "keys",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), default=list, size=None),
                ),
                (
                    "loose_keys",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), default=list, size=None),
                ),
                (
                    "terms",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), default=list, size=None),
                ),
                ("properties", memory.privacy.fields.ScrubbedJsonField(default=dict)),
                ("confidence", models.FloatField(default=0)),
                ("mentions", models.IntegerField(default=0)),
                ("embedded_with", models.TextField(default="")),
                ("rejected_at", models.DateTimeField(null=True)),
                ("changed_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("review_at", models.DateTimeField(null=True)),
                (
                    "person",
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
        migrations.CreateModel(
            name="Edge",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("type", models.TextField()),
                ("properties", memory.privacy.fields.ScrubbedJsonField(default=dict)),
                ("support", models.FloatField()),
                ("confidence", models.FloatField()),
                ("mentions", models.IntegerField()),
                ("pinned", models.BooleanField(default=False)),
                ("valid_from", models.DateTimeField()),
                ("valid_to", models.DateTimeField(null=True)),
                ("earlier", models.JSONField(default=list)),
                ("last_said_at", models.DateTimeField()),
                ("review_at", models.DateTimeField(null=True)),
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
                (
                    "from_node",
                    memory.tenancy.tables.Link(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="graphapp.node",
                    ),
                ),
                (
                    "to_node",
                    memory.tenancy.tables.Link(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="graphapp.node",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Assertion",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("type", models.TextField()),
                ("holds", models.BooleanField(default=True)),
                ("from_name", models.TextField(default="")),
                ("to_name", models.TextField(default="")),
                ("confidence", models.FloatField()),
                ("pinned", models.BooleanField(default=False)),
                ("extractor", models.TextField()),
                ("speaker", models.TextField(default="")),
                ("start", models.IntegerField(default=0)),
                ("end", models.IntegerField(default=0)),
                ("said_at", models.DateTimeField()),
                ("sequence", models.BigIntegerField(default=0)),
                ("position", models.IntegerField(default=0)),
                ("rejected_at", models.DateTimeField(null=True)),
                ("related", models.BooleanField(default=False)),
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
                (
                    "from_node",
                    memory.tenancy.tables.Link(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="graphapp.node",
                    ),
                ),
                (
                    "to_node",
                    memory.tenancy.tables.Link(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="graphapp.node",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="NodeVector",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("model", models.TextField()),
                ("vector", pgvector.django.halfvec.HalfVectorField()),
                (
                    "node",
                    memory.tenancy.tables.Link(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="graphapp.node",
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
            name="GraphSettings",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("llm_extraction", models.BooleanField(default=False)),
                ("llm_model", models.TextField(default="")),
                (
                    "node_types",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), default=list, size=None),
                ),
                ("edge_types", models.JSONField(default=list)),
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
                    models.UniqueConstraint(fields=("tenant",), name="one_graph_settings"),
                    models.UniqueConstraint(fields=("tenant", "id"), name="graphapp_graphsettings_in_tenant"),
                    memory.tenancy.constraints.OwnedByTenant(name="graphapp_graphsettings_tenant"),
                    memory.tenancy.constraints.RowSecurity(name="graphapp_graphsettings_isolation"),
                ],
            },
        ),
        migrations.AddIndex(
            model_name="node",
            index=models.Index(
                condition=models.Q(("review_at__isnull", False)),
                fields=["tenant", "review_at", "subject"],
                name="node_due",
            ),
        ),
        migrations.AddIndex(
            model_name="node",
            index=models.Index(fields=["tenant", "embedded_with", "subject"], name="node_by_model"),
        ),
        migrations.AddIndex(
            model_name="node",
            index=models.Index(fields=["tenant", "subject"], name="graphapp_no_tenant__32858c_idx"),
        ),
        migrations.AddIndex(
            model_name="node",
            index=models.Index(
                condition=models.Q(("person__isnull", False)),
                fields=["tenant", "person"],
                name="graphapp_no_tenant__e22106_idx",
            ),
        ),
        migrations.AddConstraint(
            model_name="node",
            constraint=models.UniqueConstraint(
                condition=models.Q(("person__isnull", False)),
                fields=("tenant", "subject", "person"),
                name="one_own_node",
            ),
        ),
        migrations.AddConstraint(
            model_name="node",
            constraint=models.UniqueConstraint(fields=("tenant", "id"), name="graphapp_node_in_tenant"),
        ),
        migrations.AddConstraint(
            model_name="node",
            constraint=memory.tenancy.constraints.OwnedByTenant(name="graphapp_node_tenant"),
        ),
        migrations.AddConstraint(
            model_name="node",
            constraint=memory.tenancy.constraints.RowSecurity(name="graphapp_node_isolation"),
        ),
        migrations.AddConstraint(
            model_name="node",
            constraint=memory.tenancy.constraints.SameTenant(
                column="subject_id", name="graphapp_node_subject_link", on_delete="cascade", target="memory_subject"
            ),
        ),
        migrations.AddConstraint(
            model_name="node",
            constraint=memory.tenancy.constraints.SameTenant(
                column="person_id", name="graphapp_node_person_link", on_delete="cascade", target="memory_subject"
            ),
        ),
        migrations.AddIndex(
            model_name="edge",
            index=models.Index(
                condition=models.Q(("review_at__isnull", False)),
                fields=["tenant", "review_at", "subject"],
                name="edge_due",
            ),
        ),
        migrations.AddIndex(
            model_name="edge",
            index=models.Index(fields=["tenant", "subject"], name="graphapp_ed_tenant__278ee7_idx"),
        ),
        migrations.AddIndex(
            model_name="edge",
            index=models.Index(fields=["tenant", "to_node"], name="graphapp_ed_tenant__72082b_idx"),
        ),
        migrations.AddConstraint(
            model_name="edge",
            constraint=models.UniqueConstraint(
                fields=("tenant", "from_node", "type", "to_node"), name="one_edge_per_fact"
            ),
        ),
        migrations.AddConstraint(
            model_name="edge",
            constraint=models.UniqueConstraint(fields=("tenant", "id"), name="graphapp_edge_in_tenant"),
        ),
        migrations.AddConstraint(
            model_name="edge",
            constraint=memory.tenancy.constraints.OwnedByTenant(name="graphapp_edge_tenant"),
        ),
        migrations.AddConstraint(
            model_name="edge",
            constraint=memory.tenancy.constraints.RowSecurity(name="graphapp_edge_isolation"),
        ),
        migrations.AddConstraint(
            model_name="edge",
            constraint=memory.tenancy.constraints.SameTenant(
                column="subject_id", name="graphapp_edge_subject_link", on_delete="cascade", target="memory_subject"
            ),
        ),
        migrations.AddConstraint(
            model_name="edge",
            constraint=memory.tenancy.constraints.SameTenant(
                column="from_node_id", name="graphapp_edge_from_node_link", on_delete="cascade", target="graphapp_node"
            ),
        ),
        migrations.AddConstraint(
            model_name="edge",
            constraint=memory.tenancy.constraints.SameTenant(
                column="to_node_id", name="graphapp_edge_to_node_link", on_delete="cascade", target="graphapp_node"
            ),
        ),
        migrations.AddIndex(
            model_name="assertion",
            index=models.Index(fields=["tenant", "from_node", "type", "to_node"], name="assertion_by_fact"),
        ),
        migrations.AddIndex(
            model_name="assertion",
            index=models.Index(
                condition=models.Q(("related", False)), fields=["tenant", "subject"], name="assertion_unrelated"
            ),
        ),
        migrations.AddIndex(
            model_name="assertion",
            index=models.Index(fields=["tenant", "subject"], name="graphapp_as_tenant__7117f0_idx"),
        ),
        migrations.AddIndex(
            model_name="assertion",
            index=models.Index(
                condition=models.Q(("contributor__isnull", False)),
                fields=["tenant", "contributor"],
                name="graphapp_as_tenant__b032a6_idx",
            ),
        ),
        migrations.AddIndex(
            model_name="assertion",
            index=models.Index(
                condition=models.Q(("to_node__isnull", False)),
                fields=["tenant", "to_node"],
                name="graphapp_as_tenant__602a2f_idx",
            ),
        ),
        migrations.AddIndex(
            model_name="assertion",
            index=models.Index(
                condition=models.Q(("message__isnull", False)),
                fields=["tenant", "message"],
                name="graphapp_as_tenant__8252aa_idx",
            ),
        ),
        migrations.AddIndex(
            model_name="assertion",
            index=models.Index(
                condition=models.Q(("memory__isnull", False)),
                fields=["tenant", "memory"],
                name="graphapp_as_tenant__fe1a8c_idx",
            ),
        ),
        migrations.AddConstraint(
            model_name="assertion",
            constraint=models.UniqueConstraint(fields=("tenant", "id"), name="graphapp_assertion_in_tenant"),
        ),
        migrations.AddConstraint(
            model_name="assertion",
            constraint=memory.tenancy.constraints.OwnedByTenant(name="graphapp_assertion_tenant"),
        ),
        migrations.AddConstraint(
            model_name="assertion",
            constraint=memory.tenancy.constraints.RowSecurity(name="graphapp_assertion_isolation"),
        ),
        migrations.AddConstraint(
            model_name="assertion",
            constraint=memory.tenancy.constraints.SameTenant(
                column="subject_id",
                name="graphapp_assertion_subject_link",
                on_delete="cascade",
                target="memory_subject",
            ),
        ),
        migrations.AddConstraint(
            model_name="assertion",
            constraint=memory.tenancy.constraints.SameTenant(
                column="contributor_id",
                name="graphapp_assertion_contributor_link",
                on_delete="cascade",
                target="memory_subject",
            ),
        ),
        migrations.AddConstraint(
            model_name="assertion",
            constraint=memory.tenancy.constraints.SameTenant(
                column="from_node_id",
                name="graphapp_assertion_from_node_link",
                on_delete="cascade",
                target="graphapp_node",
            ),
        ),
        migrations.AddConstraint(
            model_name="assertion",
            constraint=memory.tenancy.constraints.SameTenant(
                column="to_node_id", name="graphapp_assertion_to_node_link", on_delete="cascade", target="graphapp_node"
            ),
        ),
        migrations.AddConstraint(
            model_name="assertion",
            constraint=memory.tenancy.constraints.SameTenant(
                column="message_id",
                name="graphapp_assertion_message_link",
                on_delete="set null",
                target="memory_message",
            ),
        ),
        migrations.AddConstraint(
            model_name="assertion",
            constraint=memory.tenancy.constraints.SameTenant(
                column="memory_id", name="graphapp_assertion_memory_link", on_delete="set null", target="memory_memory"
            ),
        ),
        migrations.AddIndex(
            model_name="nodevector",
            index=models.Index(fields=["tenant", "subject"], name="graphapp_no_tenant__ef43c6_idx"),
        ),
        migrations.AddIndex(
            model_name="nodevector",
            index=models.Index(fields=["tenant", "node"], name="graphapp_no_tenant__7c1b8e_idx"),
        ),
        migrations.AddConstraint(
            model_name="nodevector",
            constraint=models.UniqueConstraint(fields=("tenant", "id"), name="graphapp_nodevector_in_tenant"),
        ),
        migrations.AddConstraint(
            model_name="nodevector",
            constraint=memory.tenancy.constraints.OwnedByTenant(name="graphapp_nodevector_tenant"),
        ),
        migrations.AddConstraint(
            model_name="nodevector",
            constraint=memory.tenancy.constraints.RowSecurity(name="graphapp_nodevector_isolation"),
        ),
        migrations.AddConstraint(
            model_name="nodevector",
            constraint=memory.tenancy.constraints.SameTenant(
                column="subject_id",
                name="graphapp_nodevector_subject_link",
                on_delete="cascade",
                target="memory_subject",
            ),
        ),
        migrations.AddConstraint(
            model_name="nodevector",
            constraint=memory.tenancy.constraints.SameTenant(
                column="node_id", name="graphapp_nodevector_node_link", on_delete="cascade", target="graphapp_node"
            ),
        ),
    ]
