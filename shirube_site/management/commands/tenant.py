import json
from argparse import SUPPRESS, ArgumentTypeError
from typing import Any

from django.core.management.base import CommandParser
from django.db import transaction

from memory.accounts.keys import create_key
from memory.accounts.quotas import QUOTAS, read_quotas, set_quotas
from memory.accounts.tenants import DEFAULT_EMBEDDING_MODEL, create_tenant, delete_tenant, find_tenant
from memory.lib.errors import ShirubeError
from memory.models import Tenant
from memory.recall.embedders import EmbedderError, fetch_model
from memory.tenancy.actors import system_actor
from shirube_site.ops.demo import DEMO_TENANT, load_demo
from shirube_site.runtime.command import DatabaseCommand

CREATED = "Created {}. Its API key is shown only this once:\n{}"


def _parse_quota(text: str) -> int | None:
    if text == "default":
        return None
    if not text.isdecimal():
        raise ArgumentTypeError(f"give a whole number, 0 for no limit, or `default`, not {text!r}")
    return int(text)


class Command(DatabaseCommand):
    help = "Create, list or delete tenants, or set quotas. Example: shirube tenant create acme --language pt"

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        create = actions.add_parser("create", help="Create a tenant, and a key with every scope.")
        create.add_argument("name")
        create.add_argument(
            "--language", choices=Tenant.Language.values, default="en", help="Picks the embedding model."
        )
        create.add_argument("--json", action="store_true", help='Print {"tenant": ..., "api_key": ...}.')
        actions.add_parser("demo", help="Create the demo tenant, even if it was deleted before, and a key for it.")
        actions.add_parser("list", help="List the tenants.")
        quota = actions.add_parser(
            "quota",
            help="Show or set a tenant's quotas.",
            description="Each is a number, 0 for no limit, or `default` for the instance's setting.",
        )
        quota.add_argument("name")
        for option, meaning in [
            ("--max-backlog", "How many writes may wait for the workers."),
            ("--max-daily-tokens", "How many model tokens may be used in a day."),
        ]:
            quota.add_argument(option, type=_parse_quota, default=SUPPRESS, metavar="N", help=meaning)
        quota.add_argument("--json", action="store_true", help="Print the quotas in force as JSON.")
        delete = actions.add_parser("delete", help="Delete a tenant and all of its data. This cannot be undone.")
        delete.add_argument("name")
        delete.add_argument("--confirm", required=True, metavar="NAME", help="The tenant's name again.")

    def run(self, **options: Any) -> None:
        if options["action"] == "list":
            for tenant in Tenant.objects.order_by("name"):
                self.stdout.write(f"{tenant.name}\t{tenant.language}\t{tenant.embedding_model}")
        elif options["action"] == "delete":
            counts = delete_tenant(tenant=find_tenant(options["name"]), confirm=options["confirm"])
            self.stdout.write(json.dumps({"deleted": options["name"], "erased": counts}))
        elif options["action"] == "quota":
            self._quota(options)
        elif options["action"] == "demo":
            self.stdout.write(CREATED.format(DEMO_TENANT, load_demo()))
        else:
            self._create(options)

    def _quota(self, options: dict[str, Any]) -> None:
        changes = {name: options[name] for name in QUOTAS if name in options}
        tenant = set_quotas(actor=system_actor(find_tenant(options["name"])), changes=changes)
        quotas = read_quotas(tenant)
        if options["json"]:
            self.stdout.write(json.dumps({"tenant": tenant.name, **quotas}))
            return
        for name, value in quotas.items():
            self.stdout.write(f"{name}\t{value or 'no limit'}\t{'default' if getattr(tenant, name) is None else 'set'}")

    def _create(self, options: dict[str, Any]) -> None:
        try:
            fetch_model(DEFAULT_EMBEDDING_MODEL[options["language"]], progress=not options["json"])
        except EmbedderError as error:
            raise ShirubeError(str(error)) from error
        with transaction.atomic():
            tenant = create_tenant(name=options["name"], language=options["language"])
            _, secret = create_key(actor=system_actor(tenant), name="first key")
        if options["json"]:
            self.stdout.write(json.dumps({"tenant": tenant.name, "api_key": secret}))
        else:
            self.stdout.write(CREATED.format(tenant.name, secret))
