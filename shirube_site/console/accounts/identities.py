"""Which login an account at the provider opens.

Invariants:
- An account is its issuer and its `sub`. A name or an e-mail address never finds a login, so it can take none over.
- An account gets a login only from someone who is logged in to it, or together with an invitation.
"""

import re
from itertools import count

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction

from memory.accounts.logins import record_in_each_tenant
from memory.lib.errors import Conflict, Forbidden
from memory.models import Member, SignOnIdentity
from memory.privacy.audit import Action
from shirube_site.console.accounts.invitations import accept_invitation
from shirube_site.console.accounts.oidc import Account

NOT_IN_A_USERNAME = re.compile(r"[^\w.@+-]+")


def find_login(account: Account) -> User | None:
    identity = SignOnIdentity.objects.select_related("user").filter(issuer=account.issuer, sub=account.sub).first()
    if identity and not identity.user.is_active:
        raise Forbidden("Your login here is switched off. Ask the instance's administrator.")
    return identity.user if identity else None


def link_account(*, user: User, account: Account) -> None:
    """It replaces the account that the login had."""
    try:
        with transaction.atomic():
            SignOnIdentity.objects.update_or_create(user=user, defaults={"issuer": account.issuer, "sub": account.sub})
            record_in_each_tenant(user, Action.SIGN_ON_LINKED, by=f"user:{user.pk}")
    except IntegrityError:
        raise Conflict("That account is already linked to another login here. Choose another account.") from None


@transaction.atomic
def unlink_account(*, user: User) -> None:
    if SignOnIdentity.objects.filter(user=user).delete()[0]:
        record_in_each_tenant(user, Action.SIGN_ON_UNLINKED, by=f"user:{user.pk}")


@transaction.atomic
def join_with_account(*, token: str, account: Account) -> Member:
    """Accept an invitation with the account's login, or else with a new one that has no password."""
    if user := find_login(account):
        return accept_invitation(token=token, user=user)
    user = User(username=_choose_username(account.name))
    user.set_unusable_password()
    member = accept_invitation(token=token, user=user)
    link_account(user=user, account=account)
    return member


def _choose_username(name: str) -> str:
    wanted = NOT_IN_A_USERNAME.sub("-", User.normalize_username(name)).strip("-")[:140] or "member"
    candidates = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
    return next(each for each in candidates if not User.objects.filter(username__iexact=each).exists())
