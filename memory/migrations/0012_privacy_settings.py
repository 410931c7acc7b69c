from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0011_assistant_passages"),
    ]

    # Existing tenants keep their requests' notes until they choose a period.
    operations = [
        migrations.AddField("tenant", "numbered_placeholders", models.BooleanField(default=False)),
        migrations.AddField("tenant", "privacy_notice", models.JSONField(default=dict)),
        migrations.AddField("tenant", "request_note_days", models.PositiveIntegerField(null=True)),
        migrations.AlterField("tenant", "request_note_days", models.PositiveIntegerField(null=True, default=365)),
    ]
