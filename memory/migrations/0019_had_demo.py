from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("memory", "0018_key_makers_and_sign_on")]

    operations = [
        migrations.AddField(model_name="installation", name="had_demo", field=models.BooleanField(db_default=False)),
        migrations.RunSQL(
            "UPDATE memory_installation SET had_demo = EXISTS (SELECT FROM memory_tenant WHERE name = 'demo')",
            migrations.RunSQL.noop,
        ),
    ]
