from django.db import migrations, models

import memory.privacy.fields


class Migration(migrations.Migration):
    dependencies = [
        ("shirube_site", "0005_reset_links"),
    ]

    operations = [
        migrations.AddField(
            model_name="agent",
            name="options",
            field=memory.privacy.fields.ScrubbedJsonField(db_default={}, default=dict),
        ),
        migrations.AddField(
            model_name="run",
            name="other_tokens",
            field=models.BigIntegerField(db_default=0, default=0),
        ),
    ]
