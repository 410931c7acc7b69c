"""The web server's threads. Each keeps a database connection, so their number bounds the connections."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from django.db import close_old_connections

from memory.lib.log_fields import LOG_FIELDS, logging_with

T = TypeVar("T")

THREADS = 32
POOL = ThreadPoolExecutor(THREADS, thread_name_prefix="web")


async def run_in_thread(work: Callable[[], T]) -> T:
    """Call services from the event loop, with the care for connections that Django takes around a request."""
    # Only these cross over. The rest of the context holds the caller's tenant scope, and asgiref's locals.
    fields = LOG_FIELDS.get()

    def run() -> T:
        close_old_connections()
        try:
            with logging_with(**fields):
                return work()
        finally:
            close_old_connections()

    return await asyncio.get_running_loop().run_in_executor(POOL, run)
