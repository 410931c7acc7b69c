from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0007_memory_labels_and_links"),
    ]

    operations = [
        migrations.AddField(
            model_name="message",
            name="summarised",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="session",
            name="summary_due",
            field=models.BooleanField(default=False),
        ),
        migrations.AddIndex(
            model_name="session",
            index=models.Index(
                condition=models.Q(("summary_due", True)), fields=["tenant"], name="session_to_summarise"
            ),
        ),
    ]
