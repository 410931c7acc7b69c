from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0004_rate_buckets"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="job",
            name="job_pending_by_subject",
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("status__in", ["queued", "running"])),
                fields=["stage", "tenant", "priority", "subject", "created_at"],
                name="job_pending_in_line",
            ),
        ),
    ]
