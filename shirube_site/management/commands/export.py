from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from django.core.management.base import CommandParser

from memory.accounts.tenants import find_tenant
from memory.lib.errors import Invalid
from memory.tenancy.actors import Actor, system_actor
from shirube_site.integrations.transfer.exporting import TenantExport, export_subject
from shirube_site.integrations.transfer.progress_bar import open_progress
from shirube_site.runtime.command import DatabaseCommand


class Command(DatabaseCommand):
    help = "Write a tenant, or one subject, as JSON to import again. Example: shirube export acme.json --tenant acme"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--tenant", required=True, metavar="NAME")
        parser.add_argument("--user", metavar="ID", help="This subject alone. By default all, and the shared scope.")

    def run(self, **options: Any) -> None:
        actor, path = system_actor(find_tenant(options["tenant"])), options["file"]
        if path.exists() and not path.is_file():
            raise Invalid(f"{path} is not a regular file.")
        try:
            # Written aside and then moved, so that a failure leaves an earlier export as it was.
            with TemporaryDirectory(dir=path.parent, prefix=".shirube-") as folder:
                draft = Path(folder, "export")
                draft.touch(0o600)
                with draft.open("wb") as file:
                    written = self._write(actor, options["user"], file)
                draft.replace(path)
        except OSError as error:
            raise Invalid(f"{path} cannot be written: {error.strerror}.") from None
        self.stdout.write(f"Wrote {written} to {path}. It holds personal data, which erasure cannot reach there.")

    def _write(self, actor: Actor, user_id: str | None, file: IO[bytes]) -> str:
        if user_id is not None:
            file.writelines(export_subject(actor=actor, user_id=user_id))
            return "1 subject"
        with open_progress() as progress:
            task = progress.add_task("Exporting", total=1)
            export = TenantExport(actor=actor, watch=lambda done: progress.update(task, completed=done))
            file.writelines(export)
        people = export.scopes - 1
        return f"{people:,} subject{'s' * (people != 1)} and the shared scope"
