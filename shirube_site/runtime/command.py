"""The base classes of Shirube's commands."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.core.management.base import BaseCommand
from django.db import connections

from shirube_site.runtime.database import check_database, prepare_database
from shirube_site.runtime.environment import uses_embedded_database
from shirube_site.runtime.postgres import embedded_postgres


@contextmanager
def open_database(*, prepare: bool = False) -> Iterator[None]:
    """Make the database usable for the length of the block. An external one is changed only if `prepare` is set."""
    with ExitStack() as stack:
        if uses_embedded_database():
            stack.enter_context(embedded_postgres())
        stack.callback(connections.close_all)
        if prepare or uses_embedded_database():
            prepare_database()
        check_database()
        yield


class ShirubeCommand(BaseCommand):
    """Skips Django's system checks, which import the whole site, and leaves Django's own options out of the help."""

    requires_system_checks = []
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--traceback",
        "--no-color",
        "--force-color",
    }


class DatabaseCommand(ShirubeCommand):
    """Subclasses implement `run`. Nothing here writes to standard output, which may be JSON for another program."""

    def handle(self, *args: Any, **options: Any) -> None:
        with open_database():
            self.run(**options)

    def run(self, **options: Any) -> None:
        raise NotImplementedError
