from datetime import timedelta
from typing import Any
from uuid import UUID

from django.core.management.base import CommandParser
from django.utils import timezone

from memory.accounts.key_makers import KeyMakers
from memory.accounts.keys import create_key, find_bound_subject, revoke_key
from memory.accounts.tenants import find_tenant
from memory.lib.errors import Invalid
from memory.lib.limits import MAX_ID_CHARS
from memory.models import ApiKey
from memory.tenancy.actors import ALL_SCOPES, system_actor
from memory.tenancy.scope import tenant_scope
from shirube_site.runtime.command import DatabaseCommand


class Command(DatabaseCommand):
    help = "Create, list or revoke API keys. Example: shirube key create acme --scopes read write --days 90"

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        create = actions.add_parser("create", help="Print a new key. It cannot be shown again.")
        listing = actions.add_parser("list", help="List a tenant's keys.")
        revoke = actions.add_parser("revoke", help="Revoke a key, at once.")
        for action in (create, listing, revoke):
            action.add_argument("tenant")
        create.add_argument("--name", default="key", help="What the key is for.")
        create.add_argument("--scopes", nargs="+", choices=ALL_SCOPES, help="By default, all that the key can have.")
        create.add_argument("--user", metavar="USER_ID", help="Bind the key to this subject, for use at /mcp alone.")
        create.add_argument("--days", type=int, help="Expire after this many days.")
        revoke.add_argument("id", type=UUID, help="As `key list` shows it.")

    def run(self, **options: Any) -> None:
        actor = system_actor(find_tenant(options["tenant"]))
        if options["action"] == "create":
            expires_at = None if options["days"] is None else timezone.now() + timedelta(days=options["days"])
            user_id = options["user"]
            if user_id is not None and not 0 < len(user_id) <= MAX_ID_CHARS:
                raise Invalid.field("--user", f"Give 1 to {MAX_ID_CHARS} characters.")
            _, secret = create_key(
                actor=actor, name=options["name"], scopes=options["scopes"], expires_at=expires_at, user_id=user_id
            )
            self.stdout.write(secret)
        elif options["action"] == "revoke":
            self.stdout.write(f"Revoked {revoke_key(actor=actor, key_id=options['id']).label}.")
        else:
            with tenant_scope(actor.tenant.id):
                makers = KeyMakers()
                for key in ApiKey.objects.order_by("created_at"):
                    self.stdout.write("\t".join(_list_columns(key, makers)))


def _list_columns(key: ApiKey, makers: KeyMakers) -> list[str]:
    state = "revoked" if key.revoked_at else f"until {key.expires_at:%F}" if key.expires_at else "active"
    subject = find_bound_subject(key)
    return [
        *(str(key.id), f"{key.prefix}…", key.label, ",".join(key.scopes), state),
        *([f"bound to {subject.user_id!r}"] if subject else []),
        f"made by {makers.name_maker(key)}",
        f"last used {key.last_used_at:%F %R} UTC" if key.last_used_at else "no use recorded",
    ]
