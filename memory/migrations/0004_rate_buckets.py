from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0003_providers_and_quotas"),
    ]

    operations = [
        migrations.CreateModel(
            name="RateBucket",
            fields=[
                ("caller", models.TextField(primary_key=True, serialize=False)),
                ("tokens", models.FloatField()),
                ("counted_at", models.FloatField()),
                ("loans", models.JSONField()),
                ("last_drawn", models.IntegerField()),
            ],
        ),
        migrations.RunSQL("ALTER TABLE memory_ratebucket SET UNLOGGED", migrations.RunSQL.noop),
    ]
