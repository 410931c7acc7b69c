"""The web server's threads. Each keeps a database connection, so their number bounds the connections."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Any, TypeVar

from django.conf import settings
from django.db import close_old_connections

from memory.lib.log_fields import LOG_FIELDS, logging_with

T = TypeVar("T")

# A thread costs about 7 MB in PostgreSQL, and half as much here. More help only requests that wait for a hosted model.
FEWEST_THREADS = 4


class Pool(Executor):
    """This process's part of them."""

    def __init__(self) -> None:
        self.divide_among(1)

    def divide_among(self, processes: int) -> None:
        """Call it before any work is submitted."""
        self.size = max(settings.SHIRUBE_WEB_THREADS // processes, FEWEST_THREADS)
        self._threads = ThreadPoolExecutor(self.size, thread_name_prefix="web")

    def submit(self, work: Callable[..., T], /, *arguments: Any, **options: Any) -> Future[T]:
        return self._threads.submit(work, *arguments, **options)


POOL = Pool()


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
