from uuid import UUID

from django.contrib.auth.models import User
from django.http import HttpResponse, JsonResponse
from django.urls import reverse
from rest_framework import serializers as s

from memory.accounts.members import change_role, find_member, remove_member
from memory.api.fields import Input
from memory.models import Member
from memory.tenancy.scope import tenant_scope
from shirube_site.console.access import Right, Role
from shirube_site.console.forms import read_form
from shirube_site.console.invitations import LIFETIME, invite_member, revoke_invitation, select_open_invitations
from shirube_site.console.listing import paginate
from shirube_site.console.routing import ConsoleRequest, action, done, page, show, url_for

ROLES: dict[str, str] = {
    Role.OWNER: "Does everything in the tenant, including keys, members and policies.",
    Role.OPERATOR: "Manages data, agents and workers, but cannot approve an erasure.",
    Role.COMPLIANCE: "Handles privacy requests and the audit log, but not keys or agents.",
    Role.VIEWER: "Reads subjects, graphs and workers, and changes nothing.",
}


class RoleIn(Input):
    role = s.CharField()


class InvitationIn(RoleIn):
    name = s.CharField(max_length=100)


def _find_user(request: ConsoleRequest, member_id: UUID) -> User:
    with tenant_scope(request.actor.tenant.id):
        return find_member(member_id).user


@page("settings/members/", "members", Right.SETTINGS)
def list_members(request: ConsoleRequest) -> HttpResponse:
    return show(
        request,
        "settings/members",
        "Members",
        rows=paginate(request, Member.objects.select_related("user").order_by("user__username")),
        invitations=select_open_invitations().select_related("invited_by").order_by("-expires_at"),
        roles=ROLES,
        lifetime=LIFETIME,
    )


@action("settings/members/<uuid:member_id>/role/", "change_role", Right.SETTINGS)
def change(request: ConsoleRequest, member_id: UUID) -> HttpResponse:
    user = _find_user(request, member_id)
    change_role(actor=request.actor, user=user, **read_form(request.POST, RoleIn))
    # Whoever steps down can no longer open this page.
    return done(request, "The role is changed.", then=url_for(request, "dashboard") if user == request.user else None)


@action("settings/members/<uuid:member_id>/remove/", "remove_member", Right.SETTINGS)
def remove(request: ConsoleRequest, member_id: UUID) -> HttpResponse:
    user = _find_user(request, member_id)
    remove_member(actor=request.actor, user=user)
    return done(request, "The member is removed.", then=reverse("admin:index") if user == request.user else None)


@action("settings/members/invite/", "invite", Right.SETTINGS)
def invite(request: ConsoleRequest) -> HttpResponse:
    """The page puts its own origin before the path, which behind a proxy it knows better than the server does."""
    _, token = invite_member(actor=request.actor, invited_by=request.user, **read_form(request.POST, InvitationIn))
    return JsonResponse({"path": reverse("join", args=[token])})


@action("settings/members/invitations/<uuid:invitation_id>/revoke/", "revoke_invitation", Right.SETTINGS)
def revoke(request: ConsoleRequest, invitation_id: UUID) -> HttpResponse:
    revoke_invitation(actor=request.actor, invitation_id=invitation_id)
    return done(request, "The link is revoked, and no longer works.")
