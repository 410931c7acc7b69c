from django.db import migrations

# 64 is `Trait.BY_ASSISTANT`.
MARK = """
UPDATE memory_passage SET traits = traits | 64
FROM memory_message message WHERE message.id = message_id AND message.role = 'assistant'
"""


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0010_documents"),
    ]

    operations = [migrations.RunSQL(MARK, migrations.RunSQL.noop)]
