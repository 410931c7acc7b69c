from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from shirube_site.ops.backup import describe_what_to_keep
from shirube_site.ops.restore import restore
from shirube_site.runtime.command import ShirubeCommand


class Command(ShirubeCommand):
    help = "Replace the database with a backup, and erase again whoever was erased since. Stop Shirube first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="A file from `shirube backup`. A plain one may be gzipped.")
        parser.add_argument("--no-safety-copy", action="store_true", help="Do not save the present data first.")

    def handle(self, *, file: Path, no_safety_copy: bool, **options: Any) -> None:
        restored = restore(file, keep_copy=not no_safety_copy)
        replayed, say = restored.replayed, self.stdout.write
        say(f"Restored {restored.tenants} tenant(s) from {file}.")
        if replayed.subjects or replayed.tenants:
            held = f" ({replayed.held} under a legal hold in the backup)" if replayed.held else ""
            say(
                f"Erased again, as the ledger says: {replayed.subjects} subject(s){held}, {replayed.tenants} tenant(s)."
            )
            say("Run `shirube compact` to clear their text from the database's files.")
        if restored.safety_copy:
            say(
                f"What the database held before is in {restored.safety_copy}. Erasure does not reach that file: "
                "delete it once you have checked the restore."
            )
        say("Keys that were revoked, and members who were removed, since the backup are back: check them.")
        say(describe_what_to_keep())
        if not restored.found_ledger:
            self.stderr.write(
                f"Warning: there was no erasure ledger at {settings.SHIRUBE_LEDGER_PATH}, so anyone who was erased "
                "after this backup may be back. If you have the ledger, put it there and restore again."
            )
        for name in replayed.in_doubt:
            self.stderr.write(
                f'Warning: the deletion of the tenant "{name}" was begun, but the ledger does not say that it ended. '
                "The tenant was kept. If it should be gone, run `shirube tenant delete`."
            )
