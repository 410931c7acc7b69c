from argparse import ArgumentParser
from typing import Any

from shirube_site.runtime.command import ShirubeCommand
from shirube_site.runtime.startup import start_service
from shirube_site.runtime.supervisor import supervise
from shirube_site.web.server import WILDCARD_HINT, add_web_arguments, count_processes, listen, load_web_services


class Command(ShirubeCommand):
    help = "Run only the web server."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_web_arguments(parser)

    def handle(self, *, host: str, port: int, processes: int | None, **options: Any) -> None:
        processes = count_processes(processes)
        listener = listen(host, port)

        def announce() -> None:
            self.stdout.write(f"Listening at {listener.url}")
            if listener.is_wildcard:
                self.stdout.write(WILDCARD_HINT)

        with start_service() as database:
            supervise(load_web_services(listener, processes), database=database, announce=announce)
