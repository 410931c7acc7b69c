from typing import Any

from django.core.management.base import CommandParser

from memory.privacy.signing import public_key_pem
from shirube_site.management import receipts
from shirube_site.runtime.command import ShirubeCommand, open_database


class Command(ShirubeCommand):
    help = receipts.HELP

    def add_arguments(self, parser: CommandParser) -> None:
        receipts.add_actions(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["action"] == "verify":
            self.stdout.write(receipts.check_receipt(options["file"], options["public_key"]))
            return
        with open_database():  # It refuses a data key that is not this installation's.
            self.stdout.write(public_key_pem())
