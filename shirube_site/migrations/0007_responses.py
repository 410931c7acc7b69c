from django.db import migrations, models

import memory.privacy.fields

WAYS_IN = [("runs", "Runs"), ("chat_completions", "Chat"), ("responses", "Responses"), ("playground", "Playground")]


class Migration(migrations.Migration):
    dependencies = [("shirube_site", "0006_agent_options")]

    operations = [
        migrations.AddField(model_name="run", name="thread", field=models.JSONField(null=True)),
        migrations.AddField(model_name="run", name="turns", field=memory.privacy.fields.ScrubbedJsonField(null=True)),
        migrations.AlterField(model_name="run", name="via", field=models.TextField(choices=WAYS_IN)),
    ]
