from functools import cached_property
from typing import Any

import psycopg
from django.db import connection
from django.db.backends.postgresql import base
from django.db.utils import DatabaseErrorWrapper

from memory.lib.disk import note_database_disk
from shirube_site.runtime.backend.watchdog import WATCHDOG


def start_watchdog() -> None:
    """Have this process's queries fail quickly, rather than hang, when the database is frozen or cut off."""
    WATCHDOG.start(connection.get_connection_params())


class _ErrorWrapper(DatabaseErrorWrapper):
    """Every error of the database passes through here."""

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        if isinstance(error, psycopg.errors.DiskFull):
            note_database_disk(is_full=True)
        # A pooler's goodbye can come with an answer. That is a lost connection, though psycopg calls it internal.
        is_lost = isinstance(error, psycopg.InternalError) and not error.sqlstate
        super().__exit__(psycopg.OperationalError if is_lost else kind, error, traceback)


class DatabaseWrapper(base.DatabaseWrapper):
    @cached_property
    def wrap_database_errors(self) -> DatabaseErrorWrapper:
        return _ErrorWrapper(self)

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        if WATCHDOG.is_silent:
            raise psycopg.OperationalError("the database does not answer")
        try:
            opened = super().get_new_connection(conn_params)
        except psycopg.errors.ConnectionTimeout:
            WATCHDOG.note_silence()
            raise
        WATCHDOG.watch(opened)
        return opened
