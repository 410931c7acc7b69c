from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from memory.ledger.lines import LedgerError
from shirube_site.ops.backup import back_up, complete_ledger, describe_what_to_keep
from shirube_site.runtime.command import DatabaseCommand


class Command(DatabaseCommand):
    help = "Write every tenant's data to a file. Example: shirube backup shirube.sql --plain"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--plain", action="store_true", help="Write SQL text, which you can search.")

    def run(self, **options: Any) -> None:
        back_up(options["file"], plain=options["plain"])
        self.stdout.write(f"Wrote {options['file']}.\n{describe_what_to_keep()}")
        try:
            complete_ledger()
        except LedgerError as error:  # The backup is good, and must not be thrown away for this.
            self.stderr.write(f"Warning: {error}")
