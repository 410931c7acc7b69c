from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("graphapp", "0002_details_and_dates"),
    ]

    operations = [
        migrations.AddField(
            model_name="graphsettings",
            name="llm_instructions",
            field=models.TextField(default=""),
        ),
    ]
