from django.contrib.postgres.fields import ArrayField
from django.db import migrations, models

import memory.tenancy.models


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0005_job_lines"),
    ]

    # Each column is added with the value that existing tenants get, and then given the default for new ones.
    operations = [
        migrations.AddField("tenant", "infer_memories", models.BooleanField(default=False)),
        migrations.AlterField("tenant", "infer_memories", models.BooleanField(default=True)),
        migrations.AddField("tenant", "skip_categories", ArrayField(models.TextField(), default=list)),
        migrations.AlterField(
            "tenant",
            "skip_categories",
            ArrayField(models.TextField(), default=memory.tenancy.models.skipped_by_default),
        ),
    ]
