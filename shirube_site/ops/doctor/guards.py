"""Checks that the database's policies, grants and triggers are the ones that Shirube made."""

import re
from collections import defaultdict
from collections.abc import Iterator

from django.apps import apps
from django.db.migrations import RunSQL
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from memory.tenancy.constraints import RowSecurity, SqlConstraint
from memory.tenancy.scope import TENANT_SETTING
from shirube_site.ops.doctor.database import ask
from shirube_site.ops.doctor.findings import Level, Verdicts
from shirube_site.runtime.access import API_ROLES, list_exposed, list_shut_tables
from shirube_site.runtime.app_role import role_exists
from shirube_site.runtime.catalogue import abridge, open_connection, with_own_objects

AS_OWNER = "As the tables' owner, run:"

# How `pg_policies` shows what `RowSecurity` creates: its kind, roles, command, USING and WITH CHECK.
ISOLATION = ["PERMISSIVE", ["public"], "ALL", f"(tenant_id = (current_setting('{TENANT_SETTING}'::text))::uuid)", None]
CREATE_TRIGGER = re.compile(r"CREATE (?:OR REPLACE |CONSTRAINT )?TRIGGER (?P<name>\w+) [^;]*? ON (?P<table>\w+)[^;]*")


def _list_constraints() -> list[tuple[type[Model], SqlConstraint]]:
    declared = ((model, constraint) for model in apps.get_models() for constraint in model._meta.constraints)
    return [(model, constraint) for model, constraint in declared if isinstance(constraint, SqlConstraint)]


def check_row_security() -> Verdicts:
    guarded = [(model, constraint) for model, constraint in _list_constraints() if isinstance(constraint, RowSecurity)]
    # An owner that cannot bypass it needs it unforced, to migrate and back up.
    enforced = dict(
        ask(
            f"{with_own_objects()} SELECT relname, relrowsecurity AND (relforcerowsecurity OR NOT (rolsuper OR "
            "rolbypassrls)) FROM own_tables JOIN pg_roles ON pg_roles.oid = relowner"
        )
    )
    policies: dict[str, dict[str, list[object]]] = defaultdict(dict)
    for table, name, *definition in ask(
        "SELECT tablename, quote_ident(policyname), permissive, roles::text[], cmd, qual, with_check "
        "FROM pg_policies WHERE schemaname = current_schema()"
    ):
        policies[table][name] = definition
    problems = []
    if shut := list_shut_tables(open_connection("default")):
        problems.append(f"It was turned on for {abridge(shut)}, which hides every row there. Run `shirube setup`.")
    for model, constraint in guarded:
        table = model._meta.db_table
        force, create = constraint.statements(model)
        if not enforced.get(table):
            problems.append(f"It is off or not forced on {table}. {AS_OWNER} {force};")
        problems += _compare_policies(table, policies[table], constraint.name, create)
    verdicts = [(Level.FAIL, problem) for problem in problems]
    return verdicts or [(Level.OK, f"It is on, with the right policy, on all {len(guarded)} tables that need it.")]


def _compare_policies(table: str, found: dict[str, list[object]], name: str, create: str) -> Iterator[str]:
    if name not in found:
        yield f"{table} has lost its policy. {AS_OWNER} {create};"
    elif found[name] != ISOLATION:
        yield f"The policy on {table} was changed. {AS_OWNER} DROP POLICY {name} ON {table}; {create};"
    # A permissive one lets other tenants' rows through, and a restrictive one can hide rows from erasure.
    for added in sorted(found.keys() - {name}):
        yield f"{table} has a policy that is not Shirube's. {AS_OWNER} DROP POLICY {added} ON {table};"


def check_exposure() -> Verdicts:
    app = open_connection("default")
    if exposed := list_exposed(app):
        roles, names = sorted({role for role, _, _ in exposed}), list(dict.fromkeys(name for _, _, name in exposed))
        yield Level.FAIL, f"{', '.join(roles)} may use {abridge(names)}. Run `shirube setup`, which revokes that."
    elif any(role_exists(app, role) for role in API_ROLES):
        yield Level.OK, "No role of Supabase's API may use Shirube's tables, sequences or functions."


def _read_own_sql() -> Iterator[str]:
    for migration in MigrationLoader(None).disk_migrations.values():
        for operation in migration.operations:
            if isinstance(operation, RunSQL):
                yield from [operation.sql] if isinstance(operation.sql, str) else map(str, operation.sql)
    for model, constraint in _list_constraints():
        yield from constraint.statements(model)


def check_triggers() -> Verdicts:
    """Shirube's own are read from the SQL that creates them, so there is no list to keep in step."""
    matches = (match for sql in _read_own_sql() for match in CREATE_TRIGGER.finditer(" ".join(sql.split())))
    own = {(match["table"], match["name"]): match[0] for match in matches}
    # "R" fires only on a replica.
    rows = ask(
        f"{with_own_objects()} SELECT quote_ident(relname), quote_ident(tgname), tgenabled IN ('O', 'A') "
        "FROM pg_trigger JOIN own_tables ON own_tables.oid = tgrelid WHERE NOT tgisinternal"
    )
    enabled = {(table, name): fires for table, name, fires in rows}
    problems = [
        f"{name} on {table} is disabled. {AS_OWNER} ALTER TABLE {table} ENABLE TRIGGER {name};"
        for (table, name), fires in sorted(enabled.items())
        if not fires
    ]
    problems += [
        f"{name} on {table} was dropped. If its function was too, copy that from a backup. {AS_OWNER} {create};"
        for (table, name), create in sorted(own.items())
        if (table, name) not in enabled
    ]
    return [(Level.FAIL, problem) for problem in problems] or [(Level.OK, f"All {len(own)} are there and enabled.")]
