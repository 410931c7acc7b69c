from django.db import migrations

import memory.tenancy.constraints


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0021_reminders"),
        ("shirube_site", "0007_responses"),
    ]

    operations = [
        migrations.AddConstraint(
            model_name="run",
            constraint=memory.tenancy.constraints.RemindsWorkers(name="remind_of_run", workers="housekeeping"),
        ),
    ]
