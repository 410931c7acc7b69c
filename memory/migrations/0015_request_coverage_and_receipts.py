import django.contrib.postgres.fields
from django.db import migrations, models

# Earlier releases showed a request that was extended after its first month as on time.
MARK_LATE_EXTENSIONS = """
UPDATE memory_privacyrequest request SET missed_on = (received_on + interval '1 month')::date
WHERE law = 'gdpr' AND (received_on + interval '1 month')::date < (
    SELECT (min(at) AT TIME ZONE 'UTC')::date FROM memory_privacystep
    WHERE tenant_id = request.tenant_id AND request_id = request.id AND step = 'extended'
)
"""

# Their reasons were in words alone, which erasure deletes.
CODE_REASONS = "UPDATE memory_privacystep SET reason_code = 'other' WHERE step IN ('denied', 'extended')"


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0014_audit_seals"),
    ]

    operations = [
        migrations.AddField(
            model_name="privacyrequest",
            name="accepts_changes",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="privacyrequest",
            name="cleared_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="privacyrequest",
            name="findings",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="privacyrequest",
            name="left_out",
            field=django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), default=list, size=None),
        ),
        migrations.AddField(
            model_name="privacyrequest",
            name="missed_on",
            field=models.DateField(null=True),
        ),
        migrations.AddField(
            model_name="privacyrequest",
            name="other_subjects",
            field=django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), default=list, size=None),
        ),
        migrations.AddField(
            model_name="privacyrequest",
            name="receipt",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="privacyrequest",
            name="remnants",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="privacyrequest",
            name="reviewed",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="privacyrequest",
            name="sealed_names",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="privacyrequest",
            name="similar",
            field=django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), default=list, size=None),
        ),
        migrations.AddField(
            model_name="privacyrequest",
            name="to_review",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="privacystep",
            name="changes",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="privacystep",
            name="reason_code",
            field=models.TextField(default=""),
        ),
        migrations.AddIndex(
            model_name="privacyrequest",
            index=models.Index(
                condition=models.Q(("other_subjects", []), _negated=True), fields=["tenant"], name="request_of_several"
            ),
        ),
        migrations.AddIndex(
            model_name="privacyrequest",
            index=models.Index(
                condition=models.Q(("cleared_at", None)), fields=["tenant", "closed_at"], name="request_to_clear"
            ),
        ),
        migrations.RunSQL(MARK_LATE_EXTENSIONS, migrations.RunSQL.noop),
        migrations.RunSQL(CODE_REASONS, migrations.RunSQL.noop),
    ]
