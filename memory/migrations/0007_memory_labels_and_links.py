import django.db.models.deletion
from django.db import migrations, models

import memory.tenancy.constraints
import memory.tenancy.tables

FILL_SESSIONS = """
UPDATE memory_inference SET session_id = message.session_id FROM memory_message message WHERE message.id = message_id
"""


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0006_inference_settings"),
    ]

    operations = [
        migrations.AddField(
            model_name="inference",
            name="bundle",
            field=models.UUIDField(null=True),
        ),
        migrations.AddField(
            model_name="inference",
            name="session",
            field=memory.tenancy.tables.Link(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="memory.session",
            ),
        ),
        migrations.AddField(
            model_name="memory",
            name="category",
            field=models.TextField(default="other"),
        ),
        migrations.AddField(
            model_name="memory",
            name="event_date",
            field=models.DateField(null=True),
        ),
        migrations.AddField(
            model_name="memory",
            name="gist",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="memory",
            name="pinned",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="memory",
            name="replaced_by",
            field=memory.tenancy.tables.Link(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="memory.memory",
            ),
        ),
        migrations.AddField(
            model_name="memory",
            name="replacement_basis",
            field=models.TextField(default=""),
        ),
        migrations.AddIndex(
            model_name="inference",
            index=models.Index(
                condition=models.Q(("session__isnull", False)),
                fields=["tenant", "session"],
                name="memory_infe_tenant__511a55_idx",
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(fields=["tenant", "subject", "gist"], name="memory_by_gist"),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("replaced_by__isnull", False)),
                fields=["tenant", "replaced_by"],
                name="memory_memo_tenant__c77795_idx",
            ),
        ),
        migrations.AddConstraint(
            model_name="inference",
            constraint=memory.tenancy.constraints.SameTenant(
                column="session_id", name="memory_inference_session_link", on_delete="set null", target="memory_session"
            ),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=memory.tenancy.constraints.SameTenant(
                column="replaced_by_id",
                name="memory_memory_replaced_by_link",
                on_delete="set null",
                target="memory_memory",
            ),
        ),
        migrations.RunSQL(FILL_SESSIONS, migrations.RunSQL.noop),
    ]
