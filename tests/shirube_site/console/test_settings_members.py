"""Members, and the one-time links that add them."""

import logging
import secrets
import uuid
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client
from django.utils import timezone

from memory.lib.errors import Conflict, NotFound
from memory.models import Member
from shirube_site.console.accounts.invitations import Invitation, accept_invitation
from shirube_site.console.site import CONTENT_POLICY
from tests.support.console import Staff
from tests.support.database import tables_holding

PASSWORD = secrets.token_urlsafe(12)


@pytest.fixture
def owner(api):
    return Staff(api)


@pytest.fixture
def link(owner):
    return owner.do("invite", name="Ines", role="operator")["path"]


def token_of(link):
    return link.split("/")[-2]


def new_name():
    return f"new-{uuid.uuid4().hex[:8]}"


def sign_up(link, username, client=None, **fields):
    return (client or Client()).post(
        link, {"username": username, "password1": PASSWORD, "password2": PASSWORD} | fields
    )


def roles(api):
    return dict(Member.across_tenants.filter(tenant=api.tenant).values_list("user__username", "role"))


def member_id(staff):
    return Member.across_tenants.get(tenant=staff.tenant, user=staff.user).id


def audited(api, action):
    return [event["details"] for event in api.get("/audit", action=action)["results"]]


def test_a_new_role_and_a_removal_act_at_once(api, owner):
    other = Staff(api, "viewer")
    owner.do("change_role", member_id(other), role="operator")
    assert "No agents yet" in other.read("agents")
    assert audited(api, "member_changed") == [{"user": other.user.pk, "role": "operator"}]
    assert owner.attempt("change_role", member_id(other), role="king").status_code == 400
    owner.do("remove_member", member_id(other))
    assert other.client.get(other.url("agents")).status_code == 404


def test_the_last_owner_stays(api, owner):
    assert owner.attempt("change_role", member_id(owner), role="viewer").status_code == 409
    assert owner.attempt("remove_member", member_id(owner)).status_code == 409
    Staff(api)
    assert owner.do("change_role", member_id(owner), role="viewer")["go"] == owner.url("dashboard")


def test_another_tenants_member_and_link_are_not_found(api, outsider, link):
    viewer, stranger = Staff(api, "viewer"), Staff(outsider)
    [invited] = audited(api, "member_invited")
    assert stranger.attempt("change_role", member_id(viewer), role="owner").status_code == 404
    assert stranger.attempt("remove_member", member_id(viewer)).status_code == 404
    assert stranger.attempt("revoke_invitation", invited["invitation"]).status_code == 404
    assert Client().get(link.replace(api.tenant.id.hex, outsider.tenant.id.hex)).status_code == 404
    assert Client().get(link).status_code == 200


def test_a_link_makes_one_login_and_is_audited(api, owner, link):
    client, name = Client(), new_name()
    assert "Ines" in owner.read("members")
    assert f"Join {api.tenant.name}" in client.get(link).content.decode()
    assert sign_up(link, name, client, is_superuser="on", role="owner")["Location"] == owner.url("dashboard")
    assert client.get(owner.url("agents")).status_code == 200
    user = User.objects.get(username=name)
    assert (roles(api)[name], user.is_superuser, user.check_password(PASSWORD)) == ("operator", False, True)
    [invited] = audited(api, "member_invited")
    assert invited | {"user": user.pk} in audited(api, "member_added")

    assert sign_up(link, new_name()).status_code == 404
    assert len(roles(api)) == 2
    assert "Ines" not in owner.read("members")


def test_someone_who_is_logged_in_joins_with_that_login(api, outsider, link):
    guest = Staff(outsider)
    assert guest.user.username in guest.client.get(link).content.decode()
    assert guest.user.username not in roles(api)
    assert sign_up(link, new_name(), guest.client).status_code == 302
    assert (roles(api)[guest.user.username], roles(outsider)[guest.user.username]) == ("operator", "owner")
    assert User.objects.get(pk=guest.user.pk).password == guest.user.password


def test_a_link_changes_no_login_and_no_role(api, owner, link):
    second = Staff(api)
    before = roles(api)
    assert "already a member" in second.client.post(link).content.decode()
    for name in (owner.user.username, owner.user.username.upper()):
        assert "already exists" in sign_up(link, name).content.decode()
    with pytest.raises(Conflict):
        accept_invitation(token=token_of(link), user=User(username=owner.user.username, password="other"))
    assert User.objects.get(pk=owner.user.pk).password == owner.user.password
    assert roles(api) == before
    assert sign_up(link, new_name()).status_code == 302


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"password1": "tiny", "password2": "tiny"}, "too short"),
        ({"password1": "password1234", "password2": "password1234"}, "too common"),
        ({"password2": "another one altogether"}, "match"),
        ({"username": '"><script>alert(1)</script>'}, "valid username"),
    ],
)
def test_a_bad_login_is_refused_and_the_link_still_works(link, fields, cause):
    response = sign_up(link, **{"username": new_name()} | fields)
    assert (response.status_code, cause in response.content.decode()) == (400, True)
    assert b"<script>alert" not in response.content
    assert Client().get(link).status_code == 200


@pytest.mark.parametrize("end", ["revoked", "expired", "maker demoted", "maker removed", "maker deleted", "maker off"])
def test_a_link_stops_working(api, owner, link, end):
    second, name = Staff(api), new_name()
    assert Client().get(link).status_code == 200
    if end == "revoked":
        [invited] = audited(api, "member_invited")
        second.do("revoke_invitation", invited["invitation"])
        assert audited(api, "invitation_revoked") == [{"invitation": invited["invitation"]}]
    elif end == "expired":
        with api.scope():
            Invitation.objects.update(expires_at=timezone.now())
    elif end == "maker demoted":
        second.do("change_role", member_id(owner), role="operator")
    elif end == "maker removed":
        second.do("remove_member", member_id(owner))
    elif end == "maker deleted":
        with api.scope():
            owner.user.delete()
    else:
        User.objects.filter(pk=owner.user.pk).update(is_active=False)
    assert sign_up(link, name).status_code == 404
    assert not User.objects.filter(username=name).exists()
    assert "Ines" not in second.read("members")


@pytest.mark.parametrize("token", ["x", "0" * 96, "é" * 96, "%00"])
def test_a_wrong_token_says_what_to_do(database, token):
    response = Client().get(f"/admin/join/{token}/")
    assert (response.status_code, b"for a new one" in response.content) == (404, True)


def test_of_several_who_race_for_a_link_one_joins(api, link):
    names = [new_name() for _ in range(6)]
    start = Barrier(len(names))

    def race(name):
        try:
            connection.ensure_connection()
            start.wait()
            return accept_invitation(token=token_of(link), user=User(username=name))
        except NotFound:
            return None
        finally:
            connection.close()

    with ThreadPoolExecutor(len(names)) as pool:
        assert len([member for member in pool.map(race, names) if member]) == 1
    assert User.objects.filter(username__in=names).count() == 1


def test_the_token_is_kept_nowhere_and_no_referrer_carries_it(api, owner, link, caplog):
    secret, client = token_of(link).removeprefix(api.tenant.id.hex), Client()
    assert tables_holding("Ines")
    assert not tables_holding(secret)
    assert secret not in f"{owner.read('members')} {owner.client.cookies}"
    with caplog.at_level(logging.INFO, "shirube"):
        responses = [client.get(link), sign_up(link, new_name(), Client(enforce_csrf_checks=True))]
        responses += [sign_up(link, "", client), sign_up(link, new_name(), client), client.get(link)]
    assert [response.status_code for response in responses] == [200, 403, 400, 302, 404]
    for response in responses:
        assert (response["Referrer-Policy"], response["Content-Security-Policy"]) == ("strict-origin", CONTENT_POLICY)
        assert "no-store" in response["Cache-Control"]
        assert secret not in response.content.decode()
    assert "admin/join/<str:token>/" in caplog.text
    assert secret not in caplog.text


def test_a_role_that_changed_after_the_page_was_opened_is_not_overwritten(api, owner):
    other = Staff(api, "compliance")
    seen = owner.seen("members")
    owner.do("change_role", member_id(other), role="operator", seen=seen)
    assert owner.attempt("change_role", member_id(other), role="viewer", seen=seen).status_code == 409
    assert roles(api)[other.user.username] == "operator"
