from django.db import migrations

import memory.tenancy.constraints


class Migration(migrations.Migration):
    dependencies = [
        ("checkpoints", "0002_holds"),
        ("memory", "0021_reminders"),
    ]

    operations = [
        migrations.AddConstraint(
            model_name="checkpoint",
            constraint=memory.tenancy.constraints.RemindsWorkers(name="remind_of_checkpoint", workers="housekeeping"),
        ),
        migrations.AddConstraint(
            model_name="pendingwrite",
            constraint=memory.tenancy.constraints.RemindsWorkers(name="remind_of_write", workers="housekeeping"),
        ),
    ]
