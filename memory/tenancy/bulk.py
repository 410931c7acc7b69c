from collections.abc import Sequence
from typing import Any

from django.db import connection

from memory.tenancy.tables import TenantModel


def update_rows(rows: Sequence[TenantModel], names: Sequence[str]) -> None:
    """Like Django's `bulk_update`, which spends milliseconds on each row building CASE expressions."""
    if not rows:
        return
    meta = rows[0]._meta
    fields: list[Any] = [meta.get_field(name) for name in names]
    assignments = ", ".join(f"{connection.ops.quote_name(field.column)} = %s" for field in fields)
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE {meta.db_table} SET {assignments} WHERE id = %s",
            [
                [*(field.get_db_prep_save(getattr(row, field.attname), connection) for field in fields), row.id]
                for row in rows
            ],
        )
