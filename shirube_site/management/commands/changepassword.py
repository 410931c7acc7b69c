import getpass
from typing import Any

from django.contrib.auth.management.commands import changepassword
from django.contrib.auth.models import User

from memory.accounts.logins import finish_recovery, record_in_each_tenant
from memory.privacy.audit import Action


class Command(changepassword.Command):
    help = "Set a console user's password, and lift their lock-out."

    def handle(self, *args: Any, **options: Any) -> str:
        username = options["username"] or getpass.getuser()
        outcome = super().handle(*args, **options | {"username": username})
        user = User.objects.get(username=username)
        if finish_recovery(user):
            outcome = f"{outcome}\nSingle sign-on is unlinked. They can link it again once they have logged in."
        record_in_each_tenant(user, Action.PASSWORD_RESET, by="system")
        return str(outcome)
