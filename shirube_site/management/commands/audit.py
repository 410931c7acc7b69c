import re
from argparse import ArgumentTypeError
from typing import Any

from django.core.management.base import CommandParser

from memory.accounts.tenants import find_tenant
from memory.privacy.seals.chain import Head
from memory.privacy.seals.verification import verify_audit_log
from shirube_site.runtime.command import DatabaseCommand


def _parse_head(text: str) -> Head:
    if not (match := re.fullmatch(r"([0-9]{1,18}):([0-9a-f]{64})", text.strip())):
        raise ArgumentTypeError(f"give a head as this command printed it, NUMBER:HASH, not {text!r}")
    return Head(int(match[1]), match[2])


class Command(DatabaseCommand):
    help = "Check the audit log against its seals. Example: shirube audit verify --tenant acme"

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        verify = actions.add_parser(
            "verify", help="Exit with 0 if the log matches, or name the first range that fails."
        )
        verify.add_argument("--tenant", required=True, metavar="NAME")
        verify.add_argument(
            "--head", type=_parse_head, help="A head that an earlier check printed. It must still be in the chain."
        )

    def run(self, **options: Any) -> None:
        verified = verify_audit_log(find_tenant(options["tenant"]), noted=options["head"])
        if verified.head:
            self.stdout.write(f"The audit log matches: {verified.sealed_rows:,} row(s) in {verified.seals:,} seal(s).")
        else:
            self.stdout.write("There is no seal, so nothing was checked. The housekeeping worker makes them.")
        self.stdout.write(f"Not sealed yet: {verified.waiting_rows:,} row(s).")
        if verified.expired_before:
            self.stdout.write(f"Expiry has deleted rows from before {verified.expired_before:%F}.")
        if options["head"]:
            self.stdout.write("The noted head is in the chain.")
        if verified.head:
            self.stdout.write(f"Head: {verified.head}")
