import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
import pgvector.django.halfvec
import pgvector.django.indexes
from django.db import migrations, models

import memory.tenancy.constraints
import memory.tenancy.tables

# The keys are those of `memory.recall.large.clues`. `terms` holds unsigned integers of four bytes, the lowest first.
LIST_POSTINGS = """
CREATE FUNCTION shirube_list_postings(number integer, terms bytea, speaker bigint, said_at timestamptz, first_day integer)
RETURNS TABLE (key bigint, block integer) LANGUAGE sql IMMUTABLE AS $$
    SELECT key, number / 8192 FROM (
        SELECT get_byte(terms, place) + 256 * get_byte(terms, place + 1) + 65536 * get_byte(terms, place + 2)
            + 16777216::bigint * get_byte(terms, place + 3)
        FROM generate_series(0, length(terms) - 4, 4) place
        UNION SELECT 4294967296 + speaker WHERE speaker <> 0
        UNION SELECT 2 * 4294967296 + ((said_at AT TIME ZONE 'UTC')::date - DATE '0001-01-01' + 1)
        UNION SELECT 3 * 4294967296 + first_day WHERE first_day <> 0
    ) keys (key)
$$
"""

# A trigger, because passages also go by cascade. It runs once for a statement, so that a posting is rewritten once.
# 128 is `Trait.ASIDE`.
UNINDEX = """
CREATE FUNCTION shirube_unindex_passages() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    lost record;
    gone record;
    kept record;
    scope uuid;
BEGIN
    -- A tenant that is being deleted loses its whole index by cascade.
    FOR lost IN
        SELECT tenant_id, count(*) AS passages, count(message_id) AS message_passages,
               count(*) FILTER (WHERE traits & 128 > 0) AS asides, sum(length(terms) / 4) AS keywords
        FROM deleted WHERE number IS NOT NULL AND tenant_id IN (SELECT id FROM memory_tenant) GROUP BY tenant_id
    LOOP
        UPDATE memory_largescope own SET passages = own.passages - lost.passages,
            message_passages = own.message_passages - lost.message_passages,
            asides = own.asides - lost.asides, keywords = own.keywords - lost.keywords
        WHERE tenant_id = lost.tenant_id RETURNING id INTO scope;
        FOR gone IN
            SELECT key, block, array_agg(number) AS numbers
            FROM deleted, shirube_list_postings(number, terms, speaker, said_at, first_day)
            WHERE number IS NOT NULL AND tenant_id = lost.tenant_id GROUP BY key, block
        LOOP
            UPDATE memory_posting SET numbers = ARRAY(SELECT unnest(numbers) EXCEPT SELECT unnest(gone.numbers))
            WHERE tenant_id = lost.tenant_id AND scope_id = scope AND key = gone.key AND block = gone.block
            RETURNING id, numbers = '{}' AS is_empty INTO kept;
            IF kept.is_empty THEN
                DELETE FROM memory_posting WHERE id = kept.id;
            END IF;
        END LOOP;
    END LOOP;
    RETURN NULL;
END $$;
CREATE TRIGGER unindex AFTER DELETE ON memory_passage REFERENCING OLD TABLE AS deleted
    FOR EACH STATEMENT EXECUTE FUNCTION shirube_unindex_passages();
-- A cascade runs it as the tables' owner, so no temporary table may pose as one of them.
DO $$ BEGIN
    EXECUTE format('ALTER FUNCTION shirube_unindex_passages SET search_path = %I, pg_temp', current_schema());
END $$;
"""

# Numbers hardly compress, and trying would slow every write of a long posting.
STORAGE = "ALTER TABLE memory_posting ALTER numbers SET STORAGE EXTERNAL"
# Statistics from before a tenant's first rows would say that it has one, and any index on the tenant would then do.
NO_TENANT_STATISTICS = """
ALTER TABLE memory_posting ALTER tenant_id SET STATISTICS 0;
ALTER TABLE memory_indexedvector ALTER tenant_id SET STATISTICS 0;
"""


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0022_removals"),
    ]

    operations = [
        migrations.CreateModel(
            name="IndexedVector",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("number", models.IntegerField()),
                ("shard", models.SmallIntegerField()),
                ("model", models.TextField()),
                ("vector", pgvector.django.halfvec.HalfVectorField(dimensions=384)),
            ],
        ),
        migrations.CreateModel(
            name="LargeScope",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("shard", models.SmallIntegerField()),
                ("revision", models.BigIntegerField(default=0)),
                ("last_number", models.IntegerField(default=0)),
                ("passages", models.IntegerField(default=0)),
                ("message_passages", models.IntegerField(default=0)),
                ("asides", models.IntegerField(default=0)),
                ("keywords", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Posting",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("key", models.BigIntegerField()),
                ("block", models.IntegerField()),
                ("numbers", django.contrib.postgres.fields.ArrayField(base_field=models.IntegerField(), size=None)),
            ],
        ),
        migrations.AddField(
            model_name="passage",
            name="number",
            field=models.IntegerField(null=True),
        ),
        migrations.AddField(
            model_name="subject",
            name="is_large",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("pinned", True)), fields=["tenant", "subject"], name="memory_pinned"
            ),
        ),
        migrations.AddConstraint(
            model_name="passage",
            constraint=models.UniqueConstraint(
                condition=models.Q(("number__isnull", False)), fields=("tenant", "number"), name="passage_by_number"
            ),
        ),
        migrations.AddField(
            model_name="indexedvector",
            name="passage",
            field=memory.tenancy.tables.Link(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="memory.passage",
            ),
        ),
        migrations.AddField(
            model_name="indexedvector",
            name="tenant",
            field=memory.tenancy.tables.TenantColumn(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="memory.tenant",
            ),
        ),
        migrations.AddField(
            model_name="largescope",
            name="subject",
            field=memory.tenancy.tables.Link(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="memory.subject",
            ),
        ),
        migrations.AddField(
            model_name="largescope",
            name="tenant",
            field=memory.tenancy.tables.TenantColumn(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="memory.tenant",
            ),
        ),
        migrations.AddField(
            model_name="posting",
            name="scope",
            field=memory.tenancy.tables.Link(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="memory.largescope",
            ),
        ),
        migrations.AddField(
            model_name="posting",
            name="tenant",
            field=memory.tenancy.tables.TenantColumn(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="memory.tenant",
            ),
        ),
        *(
            migrations.AddIndex(
                model_name="indexedvector",
                index=pgvector.django.indexes.HnswIndex(
                    condition=models.Q(("shard", shard)),
                    fields=["vector"],
                    name=f"nearest_in_shard_{shard}",
                    opclasses=["halfvec_ip_ops"],
                ),
            )
            for shard in range(16)
        ),
        migrations.AddConstraint(
            model_name="indexedvector",
            constraint=models.UniqueConstraint(fields=("tenant", "passage", "model"), name="one_vector_per_model"),
        ),
        migrations.AddConstraint(
            model_name="indexedvector",
            constraint=models.UniqueConstraint(fields=("tenant", "id"), name="memory_indexedvector_in_tenant"),
        ),
        migrations.AddConstraint(
            model_name="indexedvector",
            constraint=memory.tenancy.constraints.OwnedByTenant(name="memory_indexedvector_tenant"),
        ),
        migrations.AddConstraint(
            model_name="indexedvector",
            constraint=memory.tenancy.constraints.RowSecurity(name="memory_indexedvector_isolation"),
        ),
        migrations.AddConstraint(
            model_name="indexedvector",
            constraint=memory.tenancy.constraints.SameTenant(
                column="passage_id",
                name="memory_indexedvector_passage_link",
                on_delete="cascade",
                target="memory_passage",
            ),
        ),
        migrations.AddConstraint(
            model_name="largescope",
            constraint=models.UniqueConstraint(fields=("tenant", "subject"), name="one_large_scope"),
        ),
        migrations.AddConstraint(
            model_name="largescope",
            constraint=models.UniqueConstraint(fields=("tenant", "id"), name="memory_largescope_in_tenant"),
        ),
        migrations.AddConstraint(
            model_name="largescope",
            constraint=memory.tenancy.constraints.OwnedByTenant(name="memory_largescope_tenant"),
        ),
        migrations.AddConstraint(
            model_name="largescope",
            constraint=memory.tenancy.constraints.RowSecurity(name="memory_largescope_isolation"),
        ),
        migrations.AddConstraint(
            model_name="largescope",
            constraint=memory.tenancy.constraints.SameTenant(
                column="subject_id", name="memory_largescope_subject_link", on_delete="cascade", target="memory_subject"
            ),
        ),
        migrations.AddConstraint(
            model_name="posting",
            constraint=models.UniqueConstraint(fields=("tenant", "scope", "key", "block"), name="one_posting_per_key"),
        ),
        migrations.AddConstraint(
            model_name="posting",
            constraint=models.UniqueConstraint(fields=("tenant", "id"), name="memory_posting_in_tenant"),
        ),
        migrations.AddConstraint(
            model_name="posting",
            constraint=memory.tenancy.constraints.OwnedByTenant(name="memory_posting_tenant"),
        ),
        migrations.AddConstraint(
            model_name="posting",
            constraint=memory.tenancy.constraints.RowSecurity(name="memory_posting_isolation"),
        ),
        migrations.AddConstraint(
            model_name="posting",
            constraint=memory.tenancy.constraints.SameTenant(
                column="scope_id", name="memory_posting_scope_link", on_delete="cascade", target="memory_largescope"
            ),
        ),
        migrations.RunSQL(STORAGE, migrations.RunSQL.noop),
        migrations.RunSQL(NO_TENANT_STATISTICS, migrations.RunSQL.noop),
        migrations.RunSQL([LIST_POSTINGS], "DROP FUNCTION shirube_list_postings"),
        migrations.RunSQL([UNINDEX], "DROP FUNCTION shirube_unindex_passages CASCADE"),
    ]
