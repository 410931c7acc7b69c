from django.db import migrations

import memory.tenancy.constraints


class Migration(migrations.Migration):
    dependencies = [
        ("graphapp", "0005_pins"),
        ("memory", "0021_reminders"),
    ]

    operations = [
        migrations.AddConstraint(
            model_name="edge",
            constraint=memory.tenancy.constraints.RemindsWorkers(name="remind_of_edge", workers="maintain"),
        ),
        migrations.AddConstraint(
            model_name="node",
            constraint=memory.tenancy.constraints.RemindsWorkers(name="remind_of_node", workers="maintain"),
        ),
    ]
