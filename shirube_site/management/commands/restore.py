import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from memory.compliance.replay import DELETIONS
from memory.ledger.lines import Kind
from shirube_site.ops.backup import describe_what_to_keep
from shirube_site.ops.restore import Restored, restore
from shirube_site.runtime.catalogue import abridge
from shirube_site.runtime.command import ShirubeCommand


class Command(ShirubeCommand):
    help = "Replace the database with a backup, and repeat the erasures, deletions and holds since. Stop Shirube first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="A file from `shirube backup`. A plain one may be gzipped.")
        parser.add_argument(
            "--no-safety-copy", action="store_true", help="Do not save the present data first, unless some is held."
        )
        parser.add_argument(
            "--undelete", action="store_true", help="Bring back what was deleted since. Erased people stay erased."
        )

    def handle(self, *, file: Path, no_safety_copy: bool, undelete: bool, **options: Any) -> None:
        restored = restore(file, keep_copy=not no_safety_copy, undelete=undelete)
        self.stdout.write(f"Restored {restored.tenants} tenant(s) from {file}.")
        for line in (*_describe_outcome(restored), describe_what_to_keep()):
            self.stdout.write(line)
        for warning in _list_warnings(restored):
            self.stderr.write(f"Warning: {warning}")


def _describe_outcome(restored: Restored) -> Iterator[str]:
    changes = restored.replayed.changes
    subjects, tenants, deletions = changes[Kind.SUBJECT], changes[Kind.TENANT], sum(changes[kind] for kind in DELETIONS)
    if subjects or tenants:
        yield f"Erased again, as the ledger says: {subjects} subject(s), {tenants} tenant(s)."
    others = {
        "deletion(s)": deletions,
        "change(s) to legal holds": changes[Kind.HOLD],
        "revocation(s) of keys and invitations": changes[Kind.KEY]
        + changes[Kind.INVITATION]
        + changes[Kind.RESET_LINK],
        "change(s) to members": changes[Kind.MEMBER],
    }
    if any(others.values()):
        yield f"Repeated from the ledger: {', '.join(f'{count} {what}' for what, count in others.items() if count)}."
    if subjects or tenants or deletions:
        yield "Run `shirube compact` to clear their text from the database's files."
    if restored.safety_copy:
        advice = (
            f"keep it while the {restored.held} legal hold(s) in it last, since it has what the backup lacks"
            if restored.held
            else "delete it once you have checked the restore"
        )
        yield f"What the database held before is in {restored.safety_copy}. Erasure does not reach that file: {advice}."


def _list_warnings(restored: Restored) -> Iterator[str]:
    if not restored.found_ledger:
        yield (
            f"there was no erasure ledger at {settings.SHIRUBE_LEDGER_PATH}, so whatever was erased, deleted or "
            "revoked after this backup may be back, and later holds are lost. If you have the ledger, put it there and "
            "restore again."
        )
    if refused := restored.replayed.refused:
        yield f"{refused} deletion(s) or erasure(s) were not repeated, because the backup has a legal hold on the data."
    if restored.left_out:
        yield f"the file also has tables that are not Shirube's, which were not loaded: {abridge(restored.left_out)}."
    for name in restored.replayed.in_doubt:
        yield (
            f'the deletion of the tenant "{name}" was begun, but the ledger does not say that it ended. '
            "The tenant was kept. If it should be gone, "
            f"run `{shlex.join(['shirube', 'tenant', 'delete', name, '--confirm', name])}`."
        )
    for name in restored.ownerless:
        command = shlex.join(["shirube", "member", "add", name, "USERNAME", "--role", "owner"])
        yield f'the tenant "{name}" has no owner. Add one with `{command}`.'
