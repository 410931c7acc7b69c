"""One-time links that make someone a member.

Invariants:
- Using a link deletes it in the transaction that adds the member. A refusal leaves it usable.
- A link only ever adds: it changes no login and no role.
"""

from datetime import timedelta
from uuid import UUID

from django.contrib.auth.models import User
from django.db import IntegrityError, models
from django.utils import timezone

from memory.accounts.members import admit_member, check_role, member_actor
from memory.ledger.entries import note_change
from memory.ledger.lines import Entry, Kind
from memory.lib.errors import Conflict, NotFound, found
from memory.models import Member
from memory.privacy.audit import Action, record
from memory.privacy.fields import ScrubbedTextField
from memory.privacy.intake import scrub_for
from memory.privacy.labels import read_label, seal_label
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from memory.tenancy.tables import TenantModel
from shirube_site.console.accounts.links import hash_token, is_open, new_token, read_tenant_id

LIFETIME = timedelta(days=7)


class Invitation(TenantModel):
    # Whom it is meant for, to tell links apart.
    name = ScrubbedTextField()
    sealed_name = models.TextField(default="")
    role = models.CharField(max_length=10, choices=Member.Role)
    token_hash = models.TextField()
    # No cascade: a login is deleted outside any tenant, where this table cannot be read.
    invited_by = models.ForeignKey(User, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False)
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "token_hash"], name="one_invitation_per_token")]

    @property
    def label(self) -> str:
        return read_label(self.tenant_id, self.sealed_name, self.name)


def select_open_invitations() -> models.QuerySet[Invitation]:
    return Invitation.objects.filter(is_open("invited_by"))


def invite_member(*, actor: Actor, invited_by: User, name: str, role: str) -> tuple[Invitation, str]:
    """The invitation and its token, which cannot be read again."""
    check_role(role)
    token = new_token(actor.tenant.id)
    with tenant_scope(actor.tenant.id):
        Invitation.objects.filter(expires_at__lte=timezone.now()).delete()
        invitation = Invitation.objects.create(
            name=scrub_for(actor.tenant, name),
            sealed_name=seal_label(actor.tenant.id, name),
            role=role,
            token_hash=hash_token(token),
            invited_by=invited_by,
            expires_at=timezone.now() + LIFETIME,
        )
        record(actor, Action.MEMBER_INVITED, invitation=invitation.id, role=role)
    return invitation, token


def revoke_invitation(*, actor: Actor, invitation_id: UUID) -> None:
    with tenant_scope(actor.tenant.id):
        deleted, _ = Invitation.objects.filter(id=invitation_id).delete()
        if not deleted:
            raise NotFound("invitation")
        record(actor, Action.INVITATION_REVOKED, invitation=invitation_id)
        note_change(actor, Kind.INVITATION, invitation=invitation_id)


def replay_closing(actor: Actor, entry: Entry) -> None:
    revoke_invitation(actor=actor, invitation_id=entry.details["invitation"])


def find_invitation(token: str) -> Invitation:
    """Inside a scope, it stays locked. A wrong, used, revoked or expired token is all the same: not found."""
    with tenant_scope(read_tenant_id(token)):
        invitations = select_open_invitations().select_related("tenant").select_for_update(of=["self"])
        return found(invitations.filter(token_hash=hash_token(token)).first(), "invitation")


def accept_invitation(*, token: str, user: User) -> Member:
    """`user` is whoever is logged in, or a new login that has not been saved."""
    with tenant_scope(read_tenant_id(token)):
        invitation = find_invitation(token)
        if user.pk is None:
            try:
                user.save(force_insert=True)
            except IntegrityError:
                raise Conflict("That username has just been taken. Choose another.") from None
        member = Member(tenant=invitation.tenant, user=user, role=invitation.role)
        admit_member(actor=member_actor(member), member=member, invitation_id=invitation.id)
        note_change(member_actor(member), Kind.INVITATION, invitation=invitation.id)
        invitation.delete()
    return member
