from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0008_session_summaries"),
    ]

    # The profile is added as off, which existing tenants get, and then given the default for new ones.
    operations = [
        migrations.AddField("tenant", "standing_profile", models.BooleanField(default=False)),
        migrations.AlterField("tenant", "standing_profile", models.BooleanField(default=True)),
        migrations.AddField("tenant", "timezone", models.TextField(default="UTC")),
    ]
