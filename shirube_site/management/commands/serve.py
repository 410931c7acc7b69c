import fcntl
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from memory.jobs.cluster import forget_heartbeats, worker_names
from shirube_site.ops.welcome import welcome
from shirube_site.runtime.command import ShirubeCommand
from shirube_site.runtime.database import can_prepare_database
from shirube_site.runtime.environment import data_dir, open_data_file
from shirube_site.runtime.errors import StartupError
from shirube_site.runtime.startup import start_service, worker_services
from shirube_site.runtime.supervisor import supervise
from shirube_site.web.server import add_web_arguments, count_processes, listen, load_web_services


class Command(ShirubeCommand):
    help = "Run everything on this machine: the database, the web server and the workers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_web_arguments(parser)
        parser.add_argument(
            "--demo", action="store_true", help='add a tenant "demo" with a few invented people, unless it was deleted'
        )

    def handle(self, *, host: str, port: int, processes: int | None, demo: bool, **options: Any) -> None:
        processes = count_processes(processes)
        with _claim_data_dir():
            listener = listen(host, port)
            self.stdout.write("Starting Shirube...")
            self.stdout.flush()
            with start_service(prepare=can_prepare_database()) as database:
                services = load_web_services(listener, processes) | worker_services(worker_names())
                if database is not None:  # An external one may have workers on other machines.
                    forget_heartbeats()
                supervise(services, database=database, announce=partial(welcome, listener, demo=demo))


@contextmanager
def _claim_data_dir() -> Iterator[None]:
    with open_data_file("serve.lock") as lock:
        try:
            fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)  # Unlike flock, not inherited by the children.
        except (BlockingIOError, PermissionError):
            raise StartupError(
                f"Another `shirube serve` is using {data_dir()}. Stop it, or set SHIRUBE_DATA_DIR to another directory."
            ) from None
        yield
