"""The order of the checks, and what is skipped when the database cannot be used."""

from collections.abc import Generator, Iterator
from contextlib import ExitStack
from functools import partial

from django.db import connections

from memory.accounts.tenants import embedding_models_in_use
from memory.providers.named import list_provider_names
from memory.providers.services import find_service, read_environment_service
from shirube_site.ops.doctor import database, guards, machine, services
from shirube_site.ops.doctor.findings import Finding, Level, Verdicts, run_check
from shirube_site.runtime.environment import data_dir, embedded_database_dir, uses_embedded_database
from shirube_site.runtime.postgres import embedded_postgres


def examine() -> Iterator[Finding]:
    with ExitStack() as stack:
        reached = yield from _passes(run_check("database", partial(_reach_database, stack)))
        readable = keyed = False
        if reached:
            yield from run_check("storage", database.check_room)
            yield from run_check("pgvector", database.check_pgvector)
            yield from run_check("app role", database.check_roles)
            if (yield from _passes(run_check("admin role", database.check_admin_role))):
                yield from run_check("backups", database.check_backups)
            yield from run_check("public API", guards.check_exposure)
            readable = yield from _passes(run_check("migrations", database.check_migrations))
        if readable:
            yield from run_check("row security", guards.check_row_security)
            yield from run_check("triggers", guards.check_triggers)
            keyed = yield from _passes(run_check("data key", database.check_key))
            yield from run_check("workers", database.check_workers)
        else:
            yield Finding(
                Level.SKIP, "database", "Row security, triggers, the data key and the workers need a migrated one."
            )
        yield from run_check("models", partial(_check_models, readable))
        yield from run_check("providers", partial(_check_providers, keyed))
        yield from run_check("redis", services.check_redis)
        yield from run_check("ledger", partial(machine.check_ledger, with_database=readable))
    yield from run_check("settings", machine.check_settings)
    yield from run_check("disk", machine.check_disk)
    yield from run_check("file modes", machine.check_file_modes)


def _passes(findings: Iterator[Finding]) -> Generator[Finding, None, bool]:
    found = list(findings)
    yield from found
    return all(finding.level == Level.OK for finding in found)


def _reach_database(stack: ExitStack) -> Verdicts:
    """An embedded server that is stopped runs for the length of the examination, but a missing one is not created."""
    if uses_embedded_database():
        if not embedded_database_dir().exists():
            yield Level.WARN, f"There is none in {data_dir()} yet. Run `shirube setup`, or check SHIRUBE_DATA_DIR."
            return
        stack.enter_context(embedded_postgres())
    stack.callback(connections.close_all)
    yield from database.check_connection()


def _check_models(with_database: bool) -> Verdicts:
    for name in sorted(embedding_models_in_use() if with_database else {"english"}):
        for finding in run_check("", partial(services.check_model, name)):
            yield finding.level, finding.text


def _check_providers(with_database: bool) -> Verdicts:
    named = [find_service(name) for name in list_provider_names()] if with_database else []
    found = [service for service in (read_environment_service(), *named) if service]
    if not with_database:
        yield Level.SKIP, "Named providers cannot be read without the database and its data key."
    elif not found:
        yield Level.SKIP, "None is set up, so extraction is local and runs only recall."
    for service in found:
        yield from services.check_provider(service)
