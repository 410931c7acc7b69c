"""One-time links with which a member sets a new password.

A login is the same in every tenant, and whoever makes a link can also use it. So a link is allowed only if that would
give its maker no right that they lack. This is checked again when it is used, because either may have changed roles.
"""

from datetime import timedelta
from uuid import UUID

from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from memory.accounts.logins import finish_recovery, record_in_each_tenant
from memory.accounts.members import member_actor
from memory.ledger.entries import note_change
from memory.ledger.lines import Entry, Kind
from memory.lib.errors import Conflict, NotFound, found
from memory.models import Member
from memory.privacy.audit import Action, record
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from memory.tenancy.tables import Link, TenantModel
from shirube_site.console.access import ROLE_RIGHTS
from shirube_site.console.accounts.links import hash_token, is_open, new_token, read_tenant_id

LIFETIME = timedelta(hours=1)
ASK_ADMINISTRATOR = "The instance's administrator can set a new password on the server."


class ResetLink(TenantModel):
    member = Link(Member)
    token_hash = models.TextField()
    # A hash of the stored password that it replaces. Any change of password ends the link.
    replaces = models.TextField()
    # No cascade: a login is deleted outside any tenant, where this table cannot be read.
    made_by = models.ForeignKey(User, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False)
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "member"], name="one_reset_link_per_member")]


def _list_roles(user: User) -> dict[UUID, str]:
    return dict(Member.across_tenants.filter(user=user).values_list("tenant", "role"))


def _has_more_rights(user: User, *, than: User) -> bool:
    if user.is_superuser or than.is_superuser:
        return user.is_superuser
    theirs = {tenant_id: ROLE_RIGHTS[role] for tenant_id, role in _list_roles(than).items()}
    return not all(ROLE_RIGHTS[role] <= theirs.get(tenant_id, set()) for tenant_id, role in _list_roles(user).items())


def find_obstacle(*, user: User, maker: User) -> str | None:
    """Why `maker` may not reset this login's password. It names no other tenant."""
    if user == maker:
        return "To change your own password, choose “Change password” under your name."
    if _has_more_rights(user, than=maker):
        return f"{user.username} has rights on this instance that a reset link must not hand over. {ASK_ADMINISTRATOR}"
    if not user.is_active:
        return f"The login of {user.username} is switched off. Ask the instance's administrator."
    if not user.has_usable_password():
        return f"{user.username} logs in by single sign-on and has no password. They get back in through its provider."
    return None


def _is_usable(link: ResetLink) -> bool:
    user = link.member.user
    return link.replaces == hash_token(user.password) and not find_obstacle(user=user, maker=link.made_by)


def _select_open_links() -> models.QuerySet[ResetLink]:
    return ResetLink.objects.filter(is_open("made_by")).select_related("member__user", "member__tenant", "made_by")


def list_reset_links() -> list[ResetLink]:
    """Those that would work now."""
    return list(filter(_is_usable, _select_open_links().order_by("-expires_at")))


def make_reset_link(*, actor: Actor, made_by: User, member_id: UUID) -> str:
    """The token, which cannot be read again. It replaces the member's earlier link."""
    token = new_token(actor.tenant.id)
    with tenant_scope(actor.tenant.id):
        member = found(Member.objects.select_for_update(no_key=True).filter(id=member_id).first(), "member")
        if obstacle := find_obstacle(user=member.user, maker=made_by):
            raise Conflict(obstacle)
        for earlier in ResetLink.objects.filter(member=member).select_for_update():
            _close(actor, earlier)
        link = ResetLink.objects.create(
            member=member,
            token_hash=hash_token(token),
            replaces=hash_token(member.user.password),
            made_by=made_by,
            expires_at=timezone.now() + LIFETIME,
        )
        record(actor, Action.RESET_LINK_MADE, user=member.user_id, link=link.id)
    return token


def revoke_reset_link(*, actor: Actor, link_id: UUID) -> None:
    with tenant_scope(actor.tenant.id):
        link = found(ResetLink.objects.select_for_update().filter(id=link_id).first(), "link")
        record(actor, Action.RESET_LINK_REVOKED, user=link.member.user_id, link=link.id)
        _close(actor, link)


def replay_reset_closing(actor: Actor, entry: Entry) -> None:
    revoke_reset_link(actor=actor, link_id=entry.details["link"])


def _close(actor: Actor, link: ResetLink) -> None:
    note_change(actor, Kind.RESET_LINK, link=link.id)
    link.delete()


def find_reset_link(token: str) -> ResetLink:
    """Inside a scope, it and the login stay locked. Whatever keeps it from working, it is not found."""
    with tenant_scope(read_tenant_id(token)):
        links = _select_open_links().select_for_update(of=["self", "member__user"], no_key=True)
        link = links.filter(token_hash=hash_token(token)).first()
        if link is None or not _is_usable(link):
            raise NotFound("link")
        return link


def reset_password(*, token: str, password: str) -> Member:
    """Django ends every session that was opened with another password."""
    with tenant_scope(read_tenant_id(token)):
        link = find_reset_link(token)
        user, actor = link.member.user, member_actor(link.member)
        user.set_password(password)
        user.save(update_fields=["password"])
        finish_recovery(user)
        record(actor, Action.PASSWORD_RESET, user=user.pk, link=link.id)
        record_in_each_tenant(user, Action.PASSWORD_RESET, by=actor.label, but=[link.tenant_id])
        _close(actor, link)
    return link.member
