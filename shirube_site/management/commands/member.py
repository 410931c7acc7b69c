import secrets
import shlex
from typing import Any

from django.contrib.auth.models import User
from django.core.management.base import CommandParser
from django.db import transaction

from memory.accounts.members import add_member, remove_member
from memory.accounts.tenants import find_tenant
from memory.lib.errors import found
from memory.models import ApiKey, Member
from memory.tenancy.actors import system_actor
from memory.tenancy.scope import tenant_scope
from shirube_site.runtime.command import DatabaseCommand


class Command(DatabaseCommand):
    help = "Add, list or remove the people who may open the console. Example: shirube member add acme ines --role owner"

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = actions.add_parser("add", help="Add a member or change their role. A new login gets a password.")
        remove = actions.add_parser("remove", help="Take a member out of the tenant.")
        actions.add_parser("list", help="List a tenant's members.").add_argument("tenant")
        for action in (add, remove):
            action.add_argument("tenant")
            action.add_argument("username")
        add.add_argument("--role", choices=Member.Role.values, default=Member.Role.VIEWER)
        remove.add_argument(
            "--revoke-keys", action="store_true", help="Also revoke the API keys that they, or their keys, made."
        )

    def run(self, **options: Any) -> None:
        actor = system_actor(find_tenant(options["tenant"]))
        with tenant_scope(actor.tenant.id):
            if options["action"] == "list":
                for member in Member.objects.select_related("user").order_by("user__username"):
                    self.stdout.write(f"{member.user.username}\t{member.role}")
                return
            username = options["username"]
            user = User.objects.filter(username=username).first()
            if options["action"] == "remove":
                keys = remove_member(actor=actor, user=found(user, "member"), revoke_keys=options["revoke_keys"])
                transaction.on_commit(lambda: self._report_keys(keys, actor.tenant.name))
                return
            password = None if user else secrets.token_urlsafe(15)
            user = user or User.objects.create_user(username, password=password)
            add_member(actor=actor, user=user, role=options["role"])
        self.stdout.write(f"{username} is now {options['role']} in {actor.tenant.name}.")
        if password:
            self.stdout.write(f"Their password is shown only this once: {password}")

    def _report_keys(self, keys: list[ApiKey], tenant: str) -> None:
        for key in keys:
            if key.revoked_at:
                self.stdout.write(f"Revoked {key.label} ({key.prefix}…).")
            else:
                self.stderr.write(
                    f"Warning: their key {key.label} ({key.prefix}…) still works. "
                    f"To revoke it: shirube key revoke {shlex.quote(tenant)} {key.id}"
                )
