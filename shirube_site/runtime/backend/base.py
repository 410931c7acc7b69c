from typing import Any

import psycopg
from django.db import connection
from django.db.backends.postgresql import base

from shirube_site.runtime.backend.watchdog import WATCHDOG


def start_watchdog() -> None:
    """Have this process's queries fail quickly, rather than hang, when the database is frozen or cut off."""
    WATCHDOG.start(connection.get_connection_params())


class DatabaseWrapper(base.DatabaseWrapper):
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
