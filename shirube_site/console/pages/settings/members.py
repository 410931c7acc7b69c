from uuid import UUID

from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.http import HttpResponse, JsonResponse
from django.template.defaultfilters import pluralize
from django.urls import reverse
from rest_framework import serializers as s

from memory.accounts.key_makers import KeyMakers
from memory.accounts.members import change_role, find_member, remove_member
from memory.api.fields import Input
from memory.models import Member
from memory.tenancy.scope import tenant_scope
from shirube_site.console.access import Right, Role
from shirube_site.console.accounts import invitations, resets
from shirube_site.console.conflicts import unchanged
from shirube_site.console.forms import read_form
from shirube_site.console.listing import paginate
from shirube_site.console.routing import ConsoleRequest, action, done, page, show, url_for

ROLES: dict[str, str] = {
    Role.OWNER: "Does everything in the tenant, including keys, members and policies.",
    Role.OPERATOR: "Manages data, agents and workers, but cannot approve an erasure.",
    Role.COMPLIANCE: "Handles privacy requests and the audit log, but not keys or agents.",
    Role.VIEWER: "Reads subjects, graphs and workers, and changes nothing.",
}
KEYS_SHOWN = 10
REVOKED = "The link is revoked, and no longer works."


class RoleIn(Input):
    role = s.ChoiceField(list(ROLES))


class InvitationIn(RoleIn):
    name = s.CharField(max_length=100)


def _find_user(request: ConsoleRequest, member_id: UUID) -> User:
    with tenant_scope(request.actor.tenant.id):
        return find_member(member_id).user


@page("settings/members/", "members", Right.SETTINGS)
def list_members(request: ConsoleRequest) -> HttpResponse:
    rows = paginate(request, Member.objects.select_related("user__sign_on").order_by("user__username"))
    makers = KeyMakers()
    for member in rows:
        member.working_keys = Paginator(makers.select_working_keys(member.user), KEYS_SHOWN).page(1)
        member.reset_obstacle = resets.find_obstacle(user=member.user, maker=request.user)
    return show(
        request,
        "settings/members",
        "Members",
        rows=rows,
        invitations=invitations.select_open_invitations().select_related("invited_by").order_by("-expires_at"),
        roles=ROLES,
        lifetime=invitations.LIFETIME,
        reset_links=resets.list_reset_links(),
        reset_minutes=resets.LIFETIME.seconds // 60,
    )


@action("settings/members/<uuid:member_id>/role/", "change_role", Right.SETTINGS)
def change(request: ConsoleRequest, member_id: UUID) -> HttpResponse:
    user = _find_user(request, member_id)
    with unchanged(request, lambda: find_member(member_id).role):
        change_role(actor=request.actor, user=user, **read_form(request.POST, RoleIn))
    # Whoever steps down can no longer open this page.
    return done(request, "The role is changed.", then=url_for(request, "dashboard") if user == request.user else None)


@action("settings/members/<uuid:member_id>/remove/", "remove_member", Right.SETTINGS)
def remove(request: ConsoleRequest, member_id: UUID) -> HttpResponse:
    user = _find_user(request, member_id)
    revoke_keys = "revoke_keys" in request.POST
    message = "The member is removed."
    if count := len(remove_member(actor=request.actor, user=user, revoke_keys=revoke_keys)):
        keys = f"{count} key{pluralize(count)}"
        message += f" You revoked {keys}." if revoke_keys else f" You kept {keys}, marked under API keys."
    return done(request, message, then=reverse("admin:index") if user == request.user else None)


@action("settings/members/<uuid:member_id>/reset/", "make_reset_link", Right.SETTINGS)
def make_reset_link(request: ConsoleRequest, member_id: UUID) -> HttpResponse:
    token = resets.make_reset_link(actor=request.actor, made_by=request.user, member_id=member_id)
    return JsonResponse({"path": reverse("reset", args=[token])})


@action("settings/members/resets/<uuid:link_id>/revoke/", "revoke_reset_link", Right.SETTINGS)
def revoke_reset_link(request: ConsoleRequest, link_id: UUID) -> HttpResponse:
    resets.revoke_reset_link(actor=request.actor, link_id=link_id)
    return done(request, REVOKED)


@action("settings/members/invite/", "invite", Right.SETTINGS)
def invite(request: ConsoleRequest) -> HttpResponse:
    """The page puts its own origin before the path, which behind a proxy it knows better than the server does."""
    form = read_form(request.POST, InvitationIn)
    _, token = invitations.invite_member(actor=request.actor, invited_by=request.user, **form)
    return JsonResponse({"path": reverse("join", args=[token])})


@action("settings/members/invitations/<uuid:invitation_id>/revoke/", "revoke_invitation", Right.SETTINGS)
def revoke(request: ConsoleRequest, invitation_id: UUID) -> HttpResponse:
    invitations.revoke_invitation(actor=request.actor, invitation_id=invitation_id)
    return done(request, REVOKED)
