"""The database's side of isolation, legal holds and reminders, as constraints that `makemigrations` can track.

Released migrations name these classes, so the SQL that they write must not change.
"""

from typing import Any

from django.db import models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from memory.tenancy.scope import TENANT_SETTING


class SqlConstraint(models.BaseConstraint):
    """Runs at the end of its migration, when every table and key that it refers to exists."""

    def __init__(self, *, name: str, **options: str) -> None:
        super().__init__(name=name)
        self.options = options

    def statements(self, model: type[models.Model]) -> list[str]:
        raise NotImplementedError

    def constraint_sql(self, model: Any, schema_editor: Any) -> Any:
        schema_editor.deferred_sql.extend(self.statements(model))

    def create_sql(self, model: Any, schema_editor: Any) -> Any:
        schema_editor.deferred_sql.extend(self.statements(model))

    def remove_sql(self, model: Any, schema_editor: BaseDatabaseSchemaEditor | None) -> Any:
        return f"ALTER TABLE {model._meta.db_table} DROP CONSTRAINT {self.name}"

    def validate(self, *args: Any, **kwargs: Any) -> None:
        """Only the database can check these."""

    def deconstruct(self) -> Any:
        path, args, kwargs = super().deconstruct()
        return path, args, kwargs | self.options

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SqlConstraint) and self.deconstruct() == other.deconstruct()


class RowSecurity(SqlConstraint):
    """Forced row-level security. With no tenant set, the cast in the policy fails and the query with it."""

    def statements(self, model: type[models.Model]) -> list[str]:
        table = model._meta.db_table
        return [
            f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY",
            f"CREATE POLICY {self.name} ON {table} USING (tenant_id = current_setting('{TENANT_SETTING}')::uuid)",
        ]

    def remove_sql(self, model: Any, schema_editor: BaseDatabaseSchemaEditor | None) -> Any:
        return f"DROP POLICY {self.name} ON {model._meta.db_table}"


class OwnedByTenant(SqlConstraint):
    """The row goes when its tenant does."""

    def statements(self, model: type[models.Model]) -> list[str]:
        return [
            f"ALTER TABLE {model._meta.db_table} ADD CONSTRAINT {self.name} "
            "FOREIGN KEY (tenant_id) REFERENCES memory_tenant (id) ON DELETE CASCADE"
        ]


class SameTenant(SqlConstraint):
    """A foreign key that includes the tenant. A plain one would accept another tenant's row."""

    def statements(self, model: type[models.Model]) -> list[str]:
        column, target = self.options["column"], self.options["target"]
        action = "CASCADE" if self.options["on_delete"] == "cascade" else f"SET NULL ({column})"
        return [
            f"ALTER TABLE {model._meta.db_table} ADD CONSTRAINT {self.name} "
            f"FOREIGN KEY (tenant_id, {column}) REFERENCES {target} (tenant_id, id) ON DELETE {action}"
        ]


class KeptUnderHold(SqlConstraint):
    """The one guard of legal holds: the database refuses to delete or overwrite a row whose owner is held.

    It is on the tables of record, and not on those that are derived from them, such as vectors and edges. The options
    are SQL: `owner` gives the subject's id, and `overwritten` and `deleted` say which updates and deletes count.
    """

    def statements(self, model: type[models.Model]) -> list[str]:
        conditions = {"DELETE": self.options.get("deleted", "true"), "UPDATE": self.options.get("overwritten")}
        return [
            f"CREATE TRIGGER {self.name}_{event.lower()} BEFORE {event} ON {model._meta.db_table} FOR EACH ROW "
            f"WHEN (({condition}) AND shirube_is_held({self.options['owner']})) EXECUTE FUNCTION shirube_refuse_held()"
            for event, condition in conditions.items()
            if condition
        ]

    def remove_sql(self, model: Any, schema_editor: BaseDatabaseSchemaEditor | None) -> Any:
        table = model._meta.db_table
        return "; ".join(f"DROP TRIGGER IF EXISTS {self.name}_{event} ON {table}" for event in ("delete", "update"))


class RemindsWorkers(SqlConstraint):
    """A change to the table has these `workers` ask their chores what is due in the tenant: see `memory.jobs.agenda`.

    The other options are SQL: `on` gives the events, by default every insert and update, and `when` narrows them.
    """

    def statements(self, model: type[models.Model]) -> list[str]:
        events, condition = self.options.get("on", "INSERT OR UPDATE"), self.options.get("when", "true")
        workers = ", ".join(f"'{worker}'" for worker in self.options["workers"].split())
        return [
            f"CREATE TRIGGER {self.name} AFTER {events} ON {model._meta.db_table} FOR EACH ROW "
            f"WHEN ({condition}) EXECUTE FUNCTION shirube_remind_workers({workers})"
        ]

    def remove_sql(self, model: Any, schema_editor: BaseDatabaseSchemaEditor | None) -> Any:
        return f"DROP TRIGGER {self.name} ON {model._meta.db_table}"


# Owners. In the shared scope, a row is its contributor's.
SUBJECT, AUTHOR = "OLD.subject_id", "COALESCE(OLD.contributor_id, OLD.subject_id)"


def changing(*columns: str) -> str:
    return " OR ".join(f"OLD.{column} IS DISTINCT FROM NEW.{column}" for column in columns)
