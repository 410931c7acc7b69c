"""What `serve`, `web` and `worker` have in common: start up, then supervise until stopped."""

import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from django.conf import settings
from django_q.signals import post_execute_in_worker

from memory.jobs.cluster import run_cluster
from memory.jobs.redis_link import get_redis
from memory.lib.allocator import return_free_memory_if_due
from shirube_site.runtime.database import check_database, prepare_database
from shirube_site.runtime.downloads import fetch_models, share_models
from shirube_site.runtime.environment import uses_embedded_database
from shirube_site.runtime.postgres import EmbeddedPostgres, hold_server_open
from shirube_site.runtime.processes import end_descendants_with_parents
from shirube_site.runtime.supervisor import STOP_SIGNALS


@contextmanager
def start_service(*, prepare: bool = False) -> Iterator[EmbeddedPostgres | None]:
    """Have the database and the models ready. Ctrl-C or SIGTERM exits with status 0, after cleaning up."""
    if settings.REDIS_URL:
        get_redis()  # A missing package or a malformed URL stops the start. A Redis that is away does not.
    end_descendants_with_parents()
    for signum in STOP_SIGNALS:
        signal.signal(signum, lambda *_: sys.exit(0))
    with ExitStack() as running:
        database = None
        # Held only while starting. If a command owns the server and stops it later, the supervisor takes over.
        with ExitStack() as starting:
            if uses_embedded_database():
                database = EmbeddedPostgres()
                running.callback(database.stop)
                starting.enter_context(hold_server_open())
                database.start()
            if prepare or database is not None:
                prepare_database()
            check_database()
            fetch_models()
            share_models()
        yield database


def worker_services(names: Iterable[str]) -> dict[str, Callable[[], None]]:
    post_execute_in_worker.connect(_tidy_after_task)
    return {f"{name} worker": partial(run_cluster, name) for name in names}


def _tidy_after_task(**_: object) -> None:
    return_free_memory_if_due()
