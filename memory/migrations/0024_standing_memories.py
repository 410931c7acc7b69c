from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0023_large_scopes"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(
                    ("pinned", True),
                    ("category__in", ["health", "instruction"]),
                    ("content__iregex", "all?[eé]rg|ana(ph|f)[yi]l"),
                    _connector="OR",
                ),
                fields=["tenant", "subject"],
                name="memory_standing",
            ),
        ),
    ]
