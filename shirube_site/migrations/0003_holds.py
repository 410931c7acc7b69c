import django.contrib.postgres.fields
from django.db import migrations, models

import memory.tenancy.constraints


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0013_holds"),
        ("shirube_site", "0002_runs_and_providers"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="grounds",
            field=django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), null=True, size=None),
        ),
        migrations.AddField(
            model_name="run",
            name="withdrawn",
            field=django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), default=list, size=None),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                condition=models.Q(("withdrawn", []), _negated=True), fields=["tenant"], name="run_awaiting_removal"
            ),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=memory.tenancy.constraints.KeptUnderHold(
                name="hold_run",
                overwritten="OLD.text_removed_at IS DISTINCT FROM NEW.text_removed_at",
                owner="OLD.subject_id",
            ),
        ),
    ]
