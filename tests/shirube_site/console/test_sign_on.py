"""Single sign-on, against a provider on loopback."""

import html
import re
import secrets
import uuid
from dataclasses import replace

import pytest
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.core.exceptions import ImproperlyConfigured
from django.test import Client
from joserfc.jwk import ECKey

from memory.models import Member, SignOnIdentity
from shirube_site.runtime.sign_on import read_sign_on
from tests.support.console import Staff
from tests.support.database import tables_holding
from tests.support.sign_on import SignOnProvider

PASSWORD = secrets.token_urlsafe(12)


@pytest.fixture
def provider(api, settings, monkeypatch):
    with SignOnProvider() as running:
        for name, value in running.env.items():
            monkeypatch.setenv(name, value)
        settings.SHIRUBE_SIGN_ON = read_sign_on()
        running.claims = {"sub": uuid.uuid4().hex}
        yield running


@pytest.fixture
def linked(api, provider):
    staff = Staff(api, "operator", password=PASSWORD)
    sign_on(provider, staff.client, "/admin/sso/link/", password=PASSWORD)
    return staff


def leave(client, path="/admin/sso/", **fields):
    """The provider's address, from the page that moves on to it."""
    return html.unescape(re.search(r'content="0; url=([^"]+)"', client.post(path, fields).content.decode())[1])


def sign_on(provider, client, path="/admin/sso/", **fields):
    return client.get(provider.approve(leave(client, path, **fields)))


def assert_refused(client, response, status, words):
    assert (response.status_code, words in response.content.decode()) == (status, True)
    assert not get_user(client).is_authenticated


def test_a_linked_member_logs_in_and_goes_where_they_wanted(api, provider, linked):
    client = Client()
    assert "Log in with Halvern ID" in client.get("/admin/login/").content.decode()
    assert sign_on(provider, client, next=linked.url("agents"))["Location"] == linked.url("agents")
    assert get_user(client) == linked.user
    assert sign_on(provider, Client(), next="//elsewhere.invalid/")["Location"] == "/admin/"
    assert [row["details"] for row in api.get("/audit", action="sign_on_linked")["results"]] == [
        {"user": linked.user.pk}
    ]


def test_a_name_or_an_address_opens_no_login_and_makes_none(provider, linked):
    User.objects.filter(pk=linked.user.pk).update(email="ines@example.org")
    provider.claims = {"sub": linked.user.username, "preferred_username": linked.user.username}
    provider.claims |= {"email": "ines@example.org", "email_verified": True}
    client, before = Client(), User.objects.count()
    assert_refused(client, sign_on(provider, client), 403, "has no login here")
    assert User.objects.count() == before


def test_the_same_sub_at_another_issuer_is_someone_else(provider, linked):
    SignOnIdentity.objects.filter(user=linked.user).update(issuer="https://former.invalid")
    client = Client()
    assert_refused(client, sign_on(provider, client), 403, "has no login here")


def test_someone_new_joins_by_invitation_with_a_login_of_their_own(api, outsider, provider):
    owner, client = Staff(api), Client()
    link = owner.do("invite", name="Ines", role="operator")["path"]
    provider.claims |= {"preferred_username": owner.user.username.upper()}
    url = leave(client, link, sign_on="")
    assert (link[-40:-1] in url, tables_holding(link[-40:-1])) == (False, set())
    assert link[-40:-1] not in str(dict(client.session))
    assert client.get(provider.approve(url))["Location"] == owner.url("dashboard")

    user = get_user(client)
    assert user.username == f"{owner.user.username.upper()}-2"
    assert (user.has_usable_password(), user.is_superuser) == (False, False)
    assert "no password here" in client.get("/admin/password_change/").content.decode()
    assert Client().get(link).status_code == 404
    sign_on(provider, Client(), Staff(outsider).do("invite", name="Ines", role="viewer")["path"], sign_on="")
    roles = Member.across_tenants.filter(user=user).values_list("tenant", "role")
    assert dict(roles) == {api.tenant.id: "operator", outsider.tenant.id: "viewer"}


def test_an_invitation_that_is_revoked_on_the_way_makes_no_login(api, provider):
    owner, client = Staff(api), Client()
    url = leave(client, owner.do("invite", name="Ines", role="owner")["path"], sign_on="")
    owner.do("revoke_invitation", api.get("/audit", action="member_invited")["results"][0]["details"]["invitation"])
    before = User.objects.count()
    assert_refused(client, client.get(provider.approve(url)), 404, "This link does not work")
    assert User.objects.count() == before


def test_linking_and_unlinking_take_the_password(api, provider, linked):
    other = Staff(api, password=PASSWORD)
    for staff, fields in ((other, {}), (linked, {"unlink": ""})):
        page = staff.client.post("/admin/sso/link/", fields | {"password": "wrong"}, follow=True)
        assert "not your password" in page.content.decode()
    taken = sign_on(provider, other.client, "/admin/sso/link/", password=PASSWORD)
    assert (taken.status_code, b"already linked to another login" in taken.content) == (409, True)
    assert SignOnIdentity.objects.get(sub=provider.claims["sub"]).user == linked.user

    linked.client.post("/admin/sso/link/", {"unlink": "", "password": PASSWORD})
    assert sign_on(provider, Client()).status_code == 403


def test_a_reset_unlinks_the_account_that_whoever_knew_the_password_linked(api, provider, linked):
    link = Staff(api).do("make_reset_link", Member.across_tenants.get(user=linked.user).id)["path"]
    assert sign_on(provider, Client()).status_code == 302
    Client().post(link, dict.fromkeys(["new_password1", "new_password2"], PASSWORD[::-1]))
    assert sign_on(provider, Client()).status_code == 403


@pytest.mark.parametrize(
    "spoil",
    [
        lambda provider: provider.claims.update(nonce="another"),
        lambda provider: provider.claims.update(aud="another"),
        lambda provider: provider.claims.update(iss="https://another.invalid"),
        lambda provider: provider.claims.update(exp=1),
        lambda provider: setattr(provider, "signing_key", ECKey.generate_key("P-256")),
        lambda provider: setattr(provider, "answer", {"access_token": "a", "userinfo": provider.claims}),
    ],
    ids=["nonce", "audience", "issuer", "expired", "signature", "no ID token"],
)
def test_a_bad_id_token_logs_nobody_in(provider, linked, spoil):
    spoil(provider)
    client = Client()
    assert_refused(client, sign_on(provider, client), 502, "could not be accepted")


def test_an_answer_works_once_and_only_in_the_browser_that_asked(provider, linked):
    client, stranger = Client(), Client()
    callback = provider.approve(leave(client))
    assert_refused(stranger, stranger.get(callback), 400, "Start again")
    assert client.get(callback).status_code == 302
    assert client.get(callback).status_code == 400


def test_each_failure_has_a_plain_page(provider, linked, settings, caplog):
    client = Client()
    denied = client.get(f"{provider.approve(leave(client))}&error=access_denied")
    assert_refused(client, denied, 403, "cancelled or refused")
    User.objects.filter(pk=linked.user.pk).update(is_active=False)
    assert_refused(client, sign_on(provider, client), 403, "switched off")
    settings.SHIRUBE_SIGN_ON = replace(settings.SHIRUBE_SIGN_ON, client_secret="wrong")
    assert_refused(client, sign_on(provider, client), 502, "the administrator finds why")
    assert "Single sign-on failed: invalid_client" in caplog.text
    provider.__exit__()
    assert_refused(client, client.post("/admin/sso/"), 502, "could not be reached")


def test_it_is_absent_until_it_is_set_up(api):
    client = Client()
    assert "Log in with" not in client.get("/admin/login/").content.decode()
    assert client.post("/admin/sso/").status_code == client.get("/admin/sso/callback/").status_code == 404


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("CLIENT_SECRET", "", "also needs SHIRUBE_OIDC_CLIENT_SECRET"),
        ("ISSUER", "http://login.invalid", "must look like https"),
        ("ISSUER", "https://login.invalid/.well-known/openid-configuration", "without /.well-known"),
    ],
)
def test_a_wrong_setting_stops_the_start(monkeypatch, name, value, words):
    for each, given in (
        {"ISSUER": "https://login.invalid", "CLIENT_ID": "a", "CLIENT_SECRET": "b"} | {name: value}
    ).items():
        monkeypatch.setenv(f"SHIRUBE_OIDC_{each}", given)
    with pytest.raises(ImproperlyConfigured, match=words):
        read_sign_on()
