import django.contrib.postgres.fields
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0016_placeholder_numbers"),
    ]

    operations = [
        migrations.CreateModel(
            name="Setback",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("worker", models.TextField()),
                ("task", models.TextField()),
                ("affects", models.TextField()),
                ("error", models.TextField()),
                ("seen_at", models.DateTimeField()),
            ],
        ),
        migrations.AddField(
            model_name="job",
            name="fallback_ids",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.UUIDField(), db_default=[], default=list, size=None
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="redone_by",
            field=models.UUIDField(null=True),
        ),
        migrations.AddField(
            model_name="stagestats",
            name="by_minute",
            field=models.JSONField(db_default={}, default=dict),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("fallback", ""), _negated=True),
                fields=["tenant", "subject"],
                name="job_fallen_back",
            ),
        ),
        migrations.AddConstraint(
            model_name="setback",
            constraint=models.UniqueConstraint(fields=("worker", "task", "affects"), name="one_setback_per_task"),
        ),
        # Earlier releases did not note which of a job's sources fell back.
        migrations.RunSQL(
            "UPDATE memory_job SET fallback_ids = source_ids WHERE fallback <> ''", migrations.RunSQL.noop
        ),
    ]
