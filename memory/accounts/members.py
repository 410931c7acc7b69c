from uuid import UUID

from django.contrib.auth.models import User
from django.db import IntegrityError

from memory.accounts.key_makers import KeyMakers
from memory.accounts.keys import revoke_keys_of
from memory.ledger.entries import note_change
from memory.ledger.lines import Entry, Kind
from memory.lib.errors import Conflict, Invalid, found
from memory.models import ApiKey, Member, Tenant
from memory.privacy.audit import Action, record
from memory.tenancy.actors import ALL_SCOPES, Actor
from memory.tenancy.scope import tenant_scope

ROLE_SCOPES: dict[str, frozenset[str]] = {
    Member.Role.OWNER: frozenset(ALL_SCOPES),
    Member.Role.OPERATOR: frozenset({"read", "write", "share"}),
    Member.Role.COMPLIANCE: frozenset({"read", "erase"}),
    Member.Role.VIEWER: frozenset({"read"}),
}


def member_actor(member: Member) -> Actor:
    return Actor(member.tenant, f"user:{member.user_id}", ROLE_SCOPES[member.role])


def check_role(role: str) -> None:
    if role not in Member.Role.values:
        raise Invalid.field("role", f"Choose one of {', '.join(Member.Role.values)}.")


def find_member(member_id: UUID) -> Member:
    return found(Member.objects.select_related("user").filter(id=member_id).first(), "member")


def add_member(*, actor: Actor, user: User, role: str) -> Member:
    """Adds the person to the tenant, or changes the role that they have there."""
    check_role(role)
    with tenant_scope(actor.tenant.id):
        if role != Member.Role.OWNER:
            _keep_an_owner(actor.tenant, leaving=user)
        member, created = Member.objects.update_or_create(user=user, defaults={"role": role})
        record(actor, Action.MEMBER_ADDED if created else Action.MEMBER_CHANGED, user=user.pk, role=role)
        if not created:
            note_change(actor, Kind.MEMBER, member=member.id, role=role)
    return member


def admit_member(*, actor: Actor, member: Member, invitation_id: UUID) -> None:
    """Saves a new member. Unlike `add_member`, it never changes a role."""
    with tenant_scope(actor.tenant.id):
        try:
            member.save(force_insert=True)
        except IntegrityError:
            raise Conflict(f"You are already a member of {actor.tenant.name}, so the link was not used.") from None
        record(actor, Action.MEMBER_ADDED, user=member.user_id, role=member.role, invitation=invitation_id)


def change_role(*, actor: Actor, user: User, role: str) -> None:
    """Unlike `add_member`, it never brings back someone who has just been removed."""
    check_role(role)
    with tenant_scope(actor.tenant.id):
        if role != Member.Role.OWNER:
            _keep_an_owner(actor.tenant, leaving=user)
        _set_role(actor, found(Member.objects.select_for_update().filter(user=user).first(), "member"), role)


def remove_member(*, actor: Actor, user: User, revoke_keys: bool = False) -> list[ApiKey]:
    """Returns the keys that they are behind: now revoked with `revoke_keys`, and else still working."""
    with tenant_scope(actor.tenant.id):
        member = found(Member.objects.filter(user=user).first(), "member")
        _keep_an_owner(actor.tenant, leaving=user)
        _set_role(actor, member, None)
        return revoke_keys_of(actor=actor, user=user) if revoke_keys else list(KeyMakers().select_working_keys(user))


def replay_member_change(actor: Actor, entry: Entry) -> None:
    """Even if it leaves no owner, which happens when the next one joined after the backup."""
    _set_role(actor, find_member(entry.details["member"]), entry.details["role"])


def _set_role(actor: Actor, member: Member, role: str | None) -> None:
    """With no role, remove them."""
    note_change(actor, Kind.MEMBER, member=member.id, role=role)
    if role:
        member.role = role
        member.save(update_fields=["role"])
        record(actor, Action.MEMBER_CHANGED, user=member.user_id, role=role)
    else:
        member.delete()
        record(actor, Action.MEMBER_REMOVED, user=member.user_id)


def _keep_an_owner(tenant: Tenant, *, leaving: User) -> None:
    owners = Member.objects.select_for_update().filter(role=Member.Role.OWNER).order_by("id")
    if [owner.user_id for owner in owners] == [leaving.pk]:
        raise Conflict(f"That is the only owner of {tenant.name}. Make someone else an owner first.")
