"""`shirube receipt`. It runs before Django is set up, since loading the settings would make a data directory."""

from argparse import ArgumentParser
from pathlib import Path

from memory.compliance.receipt_files import explain_receipt, read_public_key, verify_receipt

HELP = "Check a privacy request's receipt, or print the public key that checks them."


def add_actions(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    verify = actions.add_parser("verify", help="Check a receipt's signature. It needs no database.")
    verify.add_argument("file", type=Path)
    verify.add_argument("--public-key", type=Path, required=True, metavar="FILE", help="The instance's key, as PEM.")
    actions.add_parser("public-key", help="Print this instance's public key, as PEM.")


def check_receipt(file: Path, public_key: Path) -> str:
    receipt = verify_receipt(file, read_public_key(public_key))
    return "\n".join(["The signature is valid. The receipt states:", *explain_receipt(receipt)])


def verify_without_django(arguments: list[str]) -> None:
    parser = ArgumentParser(prog="shirube receipt", description=HELP)
    add_actions(parser)
    options = parser.parse_args(arguments)
    print(check_receipt(options.file, options.public_key))
