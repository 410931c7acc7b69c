import uuid

import django.db.models.deletion
import django.db.models.manager
from django.db import migrations, models

import memory.tenancy.constraints
import memory.tenancy.tables

# The arguments are workers' names. It waits for nobody, so it cannot be part of a deadlock between two writes. The lock
# keeps a reminder that it relies on from being replaced before the change commits. Without the lock, it relies on none.
REMIND_WORKERS = """
CREATE FUNCTION shirube_remind_workers() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    changed uuid;
    reminded text;
BEGIN
    IF TG_TABLE_NAME = 'memory_tenant' THEN changed := NEW.id; ELSE changed := NEW.tenant_id; END IF;
    FOREACH reminded IN ARRAY TG_ARGV LOOP
        IF pg_try_advisory_xact_lock_shared(hashtextextended('reminders/' || reminded || '/' || changed, 0)) THEN
            CONTINUE WHEN EXISTS (
                SELECT FROM memory_reminder
                WHERE tenant_id = changed AND worker = reminded AND due_at <= now() AND NOT routine
            );
        END IF;
        -- No row is found while the tenant itself is being deleted.
        INSERT INTO memory_reminder (id, tenant_id, worker, due_at)
        SELECT gen_random_uuid(), id, reminded, 'epoch' FROM memory_tenant WHERE id = changed;
    END LOOP;
    RETURN NULL;
END $$;
"""


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0020_request_options_and_refusals"),
    ]

    operations = [
        migrations.RunSQL([REMIND_WORKERS], "DROP FUNCTION shirube_remind_workers"),
        migrations.CreateModel(
            name="Reminder",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("worker", models.TextField()),
                ("due_at", models.DateTimeField()),
                ("routine", models.BooleanField(db_default=False)),
            ],
            options={
                "abstract": False,
            },
            managers=[
                ("across_tenants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.AddConstraint(
            model_name="auditevent",
            constraint=memory.tenancy.constraints.RemindsWorkers(name="remind_of_audit", workers="housekeeping"),
        ),
        migrations.AddConstraint(
            model_name="idempotencyrecord",
            constraint=memory.tenancy.constraints.RemindsWorkers(name="remind_of_record", workers="housekeeping"),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=memory.tenancy.constraints.RemindsWorkers(
                name="remind_of_done_job", when="NEW.status = 'done'", workers="housekeeping"
            ),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=memory.tenancy.constraints.RemindsWorkers(
                name="remind_of_dead_job", when="NEW.status = 'dead'", workers="embed"
            ),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=memory.tenancy.constraints.RemindsWorkers(name="remind_of_memory", workers="housekeeping"),
        ),
        migrations.AddConstraint(
            model_name="message",
            constraint=memory.tenancy.constraints.RemindsWorkers(name="remind_of_message", workers="housekeeping"),
        ),
        migrations.AddConstraint(
            model_name="notedchange",
            constraint=memory.tenancy.constraints.RemindsWorkers(name="remind_of_change", workers="housekeeping"),
        ),
        migrations.AddConstraint(
            model_name="privacyrequest",
            constraint=memory.tenancy.constraints.RemindsWorkers(name="remind_of_request", workers="housekeeping"),
        ),
        migrations.AddConstraint(
            model_name="refusal",
            constraint=memory.tenancy.constraints.RemindsWorkers(name="remind_of_refusal", workers="housekeeping"),
        ),
        migrations.AddConstraint(
            model_name="session",
            constraint=memory.tenancy.constraints.RemindsWorkers(
                name="remind_of_session", when="NEW.summary_due", workers="housekeeping"
            ),
        ),
        migrations.AddConstraint(
            model_name="subject",
            constraint=memory.tenancy.constraints.RemindsWorkers(
                name="remind_of_hold", on="UPDATE OF held_since", workers="housekeeping"
            ),
        ),
        migrations.AddConstraint(
            model_name="tenant",
            constraint=memory.tenancy.constraints.RemindsWorkers(
                name="remind_of_settings", on="UPDATE", workers="housekeeping embed maintain"
            ),
        ),
        migrations.AddConstraint(
            model_name="tokenuse",
            constraint=memory.tenancy.constraints.RemindsWorkers(name="remind_of_tokens", workers="housekeeping"),
        ),
        migrations.AddField(
            model_name="reminder",
            name="tenant",
            field=memory.tenancy.tables.TenantColumn(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="memory.tenant",
            ),
        ),
        migrations.AddConstraint(
            model_name="reminder",
            constraint=models.UniqueConstraint(fields=("tenant", "id"), name="memory_reminder_in_tenant"),
        ),
        migrations.AddConstraint(
            model_name="reminder",
            constraint=memory.tenancy.constraints.OwnedByTenant(name="memory_reminder_tenant"),
        ),
    ]
