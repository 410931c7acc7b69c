from django.db import migrations

import memory.tenancy.constraints


class Migration(migrations.Migration):
    dependencies = [
        ("checkpoints", "0001_initial"),
        ("memory", "0013_holds"),
    ]

    operations = [
        migrations.AddConstraint(
            model_name="checkpoint",
            constraint=memory.tenancy.constraints.KeptUnderHold(
                name="hold_checkpoint",
                overwritten="OLD.channel_values IS DISTINCT FROM NEW.channel_values OR OLD.metadata IS DISTINCT FROM NEW.metadata",
                owner="OLD.subject_id",
            ),
        ),
        migrations.AddConstraint(
            model_name="pendingwrite",
            constraint=memory.tenancy.constraints.KeptUnderHold(name="hold_pending_write", owner="OLD.subject_id"),
        ),
    ]
