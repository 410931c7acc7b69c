import argparse
import getpass
import sys
from typing import Any

from django.core.management.base import CommandParser

from memory.lib.errors import Invalid, found
from memory.models import Provider
from memory.providers.chat import has_provider
from memory.providers.named import add_provider, change_provider, remove_provider
from memory.providers.options import show_options
from memory.providers.services import open_service
from shirube_site.ops.provider_uses import foresee_removal
from shirube_site.runtime.command import DatabaseCommand

BY = "system"
NO_DEFAULT = (
    "No provider is the default, so agents that name none only recall, and extraction is local. "
    "To choose one: shirube provider change NAME --default"
)


class Command(DatabaseCommand):
    help = "Add, change, list or remove model providers. Example: shirube provider add local --url http://127.0.0.1:8080/v1"

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = actions.add_parser("add", help="Set up a service that speaks the OpenAI protocol.")
        change = actions.add_parser("change", help="Change what is given, and leave the rest.")
        for action in (add, change):
            action.add_argument("name")
            action.add_argument("--url", required=action is add, help="Its base URL, which usually ends in /v1.")
            action.add_argument("--model", help="For agents that name none. SHIRUBE_CHAT_MODEL by default.")
            action.add_argument(
                "--options",
                metavar="JSON",
                help='Added to every chat request, such as \'{"reasoning_effort": "none"}\'. It replaces them all.',
            )
            action.add_argument(
                "--default",
                action=argparse.BooleanOptionalAction,
                help="Use it for extraction, and for agents that name no provider.",
            )
            # An argument would show in the list of processes, and stay in the shell's history.
            key = action.add_mutually_exclusive_group()
            key.add_argument("--key-stdin", action="store_true", help="Read its key from standard input.")
            key.add_argument("--no-key", action="store_true", help="It needs no key.")
        actions.add_parser("list", help="List the providers, without their keys.")
        remove = actions.add_parser("remove", help="List what relies on one, and remove it.")
        remove.add_argument("name")
        remove.add_argument("--dry-run", action="store_true", help="Only list what would break.")

    def run(self, **options: Any) -> None:
        if options["action"] == "list":
            for provider in Provider.objects.order_by("name"):
                notes = ["has a key" if provider.sealed_key else "no key", *["default"] * provider.is_default]
                notes += [show_options(provider.options)] * bool(provider.options)
                self.stdout.write("\t".join([provider.name, provider.base_url, provider.chat_model or "-", *notes]))
        elif options["action"] == "remove":
            self._remove(options["name"], dry_run=options["dry_run"])
        else:
            self._save(options)
        if options["action"] != "list" and not has_provider():
            self.stdout.write(NO_DEFAULT)

    def _save(self, options: dict[str, Any]) -> None:
        key = _read_key() if options["key_stdin"] else "" if options["no_key"] else None
        given = {"base_url": options["url"], "chat_model": options["model"], "is_default": options["default"]}
        given |= {"api_key": key, "options": options["options"]}
        fields: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
        save = add_provider if options["action"] == "add" else change_provider
        service = open_service(save(by=BY, name=options["name"], **fields))
        self.stdout.write(f"Saved {service.name}.")
        if service.borrows_model:
            self.stderr.write(
                f"It names no model, so it will be asked for OpenAI's {service.chat_model}. "
                f"To choose one that it serves: shirube provider change {service.name} --model MODEL"
            )

    def _remove(self, name: str, *, dry_run: bool) -> None:
        effects = foresee_removal(found(Provider.objects.filter(name=name).first(), "provider"))
        for tenant, lines in effects.items():
            self.stdout.write("\n  ".join([f"In the tenant {tenant}:", *lines]))
        if not dry_run:
            remove_provider(by=BY, name=name)
            self.stdout.write(f"Removed {name}.")
        elif not effects:
            self.stdout.write(f"No tenant relies on {name}.")


def _read_key() -> str:
    key = getpass.getpass("Key: ") if sys.stdin.isatty() else sys.stdin.read()
    if not key.strip():
        raise Invalid("Standard input held no key. For a provider that needs none, use --no-key.")
    return key
