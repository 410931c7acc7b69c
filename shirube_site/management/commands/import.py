import sys
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from memory.accounts.tenants import find_tenant
from memory.lib.errors import ShirubeError
from memory.tenancy.actors import system_actor
from shirube_site.integrations.transfer.dates import Order
from shirube_site.integrations.transfer.importing import import_file
from shirube_site.integrations.transfer.progress_bar import open_progress
from shirube_site.integrations.transfer.report import OUTCOMES, Report
from shirube_site.integrations.transfer.validation import Options
from shirube_site.runtime.command import DatabaseCommand

# 1 is any other failure, and 2 a wrong option.
SOME_ROWS_FAILED = 3


class Command(DatabaseCommand):
    help = (
        "Import memories, conversations or documents. Example: shirube import chats.jsonl --tenant acme --user ada\n"
        "It reads the exports of Shirube, ChatGPT and Claude, mem0's JSON, chat transcripts, CSV and SQLite, "
        "and finds the format itself. "
        "A Markdown or text file, or each one in a folder, becomes a document. "
        f"The exit status is {SOME_ROWS_FAILED} if some rows could not be imported; the others are kept."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="A file, an unpacked export, or a folder of documents.")
        parser.add_argument("--tenant", required=True, metavar="NAME")
        parser.add_argument("--user", metavar="ID", help="Whose the rows are that name no user_id.")
        parser.add_argument(
            "--person",
            action="append",
            metavar="SPEAKER",
            help="A chat's speaker who is the person, if its roles do not say. It can be repeated.",
        )
        parser.add_argument("--shared", action="store_true", help="Put documents in the shared scope.")
        parser.add_argument("--name", help="Import the file as a document of this name.")
        parser.add_argument("--dry-run", action="store_true", help="Report what would happen, and store nothing.")
        parser.add_argument("--dates", choices=[order.value for order in Order], help="How to read 01/02/2024.")
        parser.add_argument("--encoding", help="If it is not UTF-8, UTF-16 or Windows-1252.")
        parser.add_argument(
            "--wait",
            type=float,
            default=60,
            metavar="SECONDS",
            help="Stop if the tenant's backlog is full and does not move for this long (60).",
        )

    def run(self, **options: Any) -> None:
        actor = system_actor(find_tenant(options["tenant"]))
        dates = options["dates"] and Order(options["dates"])
        persons = tuple(options["person"] or ())
        with open_progress() as progress:
            task = progress.add_task("Reading", total=None)
            report = import_file(
                actor=actor,
                path=options["file"],
                options=Options(
                    options["user"], dates, options["encoding"], options["name"], options["shared"], persons
                ),
                dry_run=options["dry_run"],
                patience=options["wait"],
                watch=lambda done, doing: progress.update(task, total=1, completed=done, description=doing),
            )
        self._print(report)
        if report.stopped:
            raise ShirubeError(report.stopped)
        if report.contents.problems:
            sys.exit(SOME_ROWS_FAILED if report.table else 1)

    def _print(self, report: Report) -> None:
        lines = [f"Read: {report.source}"]
        for kind, counts in report.table:
            outcomes = (f"{count:,} {outcome}" for count, outcome in zip(counts, OUTCOMES, strict=True))
            lines.append(f"{kind.capitalize()}: {', '.join(outcomes)}")
        self.stdout.write("\n".join([*lines, *report.notes, *report.problems, report.summary]))
