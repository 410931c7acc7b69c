from argparse import ArgumentParser
from typing import Any

from memory.jobs.cluster import worker_names
from shirube_site.runtime.command import ShirubeCommand
from shirube_site.runtime.startup import start_service, worker_services
from shirube_site.runtime.supervisor import supervise


class Command(ShirubeCommand):
    help = "Run only the background workers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--only", nargs="+", choices=worker_names(), metavar="NAME", help="any of: %(choices)s")

    def handle(self, *, only: list[str] | None, **options: Any) -> None:
        names = only or worker_names()
        with start_service() as database:
            supervise(
                worker_services(names),
                database=database,
                announce=lambda: self.stdout.write(f"Running workers: {', '.join(names)}"),
            )
