from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("graphapp", "0004_holds"),
    ]

    operations = [
        migrations.AddField(
            model_name="assertion",
            name="restates",
            field=models.BooleanField(null=True),
        ),
        migrations.AddField(
            model_name="edge",
            name="former_pins",
            field=models.JSONField(db_default=[], default=list),
        ),
    ]
