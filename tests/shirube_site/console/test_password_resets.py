"""Getting back in after losing a password."""

import secrets

import pytest
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from memory.accounts.members import add_member
from memory.compliance.replay import replay_ledger
from memory.ledger.lines import read_ledger
from memory.lib.errors import NotFound
from memory.models import Member, NotedChange
from shirube_site.console.accounts.resets import ResetLink, reset_password
from tests.support.console import Staff
from tests.support.database import at_once, tables_holding

OLD, NEW = secrets.token_urlsafe(12), secrets.token_urlsafe(12)


@pytest.fixture
def owner(api):
    return Staff(api)


@pytest.fixture
def ines(api):
    return Staff(api, "operator", password=OLD)


def member_id(staff):
    return Member.across_tenants.get(tenant=staff.tenant, user=staff.user).id


def make_link(owner, staff):
    return owner.do("make_reset_link", member_id(staff))["path"]


def use(link, password=NEW, client=None):
    return (client or Client()).post(link, {"new_password1": password, "new_password2": password})


def log_in(staff, password):
    return Client().post("/admin/login/", {"username": staff.user.username, "password": password})


def lock_out(staff):
    assert [log_in(staff, typed).status_code for typed in ["wrong"] * 5 + [OLD]][-1] == 429


def audited(api, action):
    return [(row["actor"], row["details"]["user"]) for row in api.get("/audit", action=action)["results"]]


def test_a_link_sets_a_password_once_lifts_the_lockout_and_ends_other_sessions(api, owner, ines):
    lock_out(ines)
    link, client = make_link(owner, ines), Client()
    assert ("Set a new password" in owner.read("members"), tables_holding(link[-60:-1])) == (True, set())
    page = client.get(link)
    assert (ines.user.username in page.content.decode(), page["Referrer-Policy"]) == (True, "strict-origin")
    assert "too short" in use(link, "tiny").content.decode()
    assert ines.client.get(ines.url("dashboard")).status_code == 200

    assert use(link, client=client)["Location"] == ines.url("dashboard")
    assert get_user(client) == ines.user
    assert ines.client.get(ines.url("dashboard"))["Location"].startswith("/admin/login/")
    assert (log_in(ines, OLD).status_code, log_in(ines, NEW).status_code) == (200, 302)
    assert use(link, OLD).status_code == 404
    assert audited(api, "reset_link_made") == [(f"user:{owner.user.pk}", ines.user.pk)]
    assert audited(api, "password_reset") == [(f"user:{ines.user.pk}", ines.user.pk)]


@pytest.mark.parametrize(
    ("hers", "owners", "allowed"),
    [
        ("viewer", None, False),
        ("compliance", "operator", False),
        ("owner", "operator", False),
        ("viewer", "operator", True),
    ],
)
def test_rights_elsewhere_count_when_a_link_is_made_and_when_it_is_used(outsider, owner, ines, hers, owners, allowed):
    earlier = make_link(owner, ines)
    for staff, role in ((ines, hers), (owner, owners)):
        if role:
            add_member(actor=outsider.actor, user=staff.user, role=role)
    assert Client().get(earlier).status_code == (200 if allowed else 404)
    answer = owner.attempt("make_reset_link", member_id(ines))
    assert answer.status_code == (200 if allowed else 409)
    if allowed:
        use(answer.json()["path"])
        assert audited(outsider, "password_reset") == [(f"user:{ines.user.pk}", ines.user.pk)]
    else:
        assert "must not hand over" in owner.read("members")
        assert outsider.tenant.name not in answer.json()["error"]


def test_the_administrator_resets_anyone_but_an_administrator(api, outsider, owner, ines):
    administrator = Staff(api, "administrator")
    add_member(actor=outsider.actor, user=ines.user, role="owner")
    assert use(make_link(administrator, ines)).status_code == 302
    User.objects.filter(pk=ines.user.pk).update(is_superuser=True)
    add_member(actor=outsider.actor, user=owner.user, role="owner")
    for maker in (owner, administrator):
        assert "must not hand over" in maker.attempt("make_reset_link", member_id(ines)).json()["error"]


def test_there_is_no_link_for_oneself_a_stranger_or_a_login_without_a_password(outsider, owner, ines):
    assert "your own password" in owner.attempt("make_reset_link", member_id(owner)).json()["error"]
    assert Staff(outsider).attempt("make_reset_link", member_id(ines)).status_code == 404
    ines.user.set_unusable_password()
    ines.user.save()
    assert "single sign-on" in owner.attempt("make_reset_link", member_id(ines)).json()["error"]


@pytest.mark.parametrize(
    "end", ["expired", "revoked", "replaced", "maker demoted", "member removed", "password changed", "promoted"]
)
def test_a_link_stops_working(api, owner, ines, end):
    link, second = make_link(owner, ines), Staff(api)
    assert Client().get(link).status_code == 200
    with api.scope():
        link_id = ResetLink.objects.get().id
        if end == "expired":
            ResetLink.objects.update(expires_at=timezone.now())
    if end == "revoked":
        second.do("revoke_reset_link", link_id)
    elif end == "replaced":
        make_link(second, ines)
    elif end == "maker demoted":
        second.do("change_role", member_id(owner), role="operator")
    elif end == "member removed":
        second.do("remove_member", member_id(ines))
        add_member(actor=api.actor, user=ines.user, role="viewer")
    elif end == "password changed":
        ines.client.post("/admin/password_change/", {"old_password": OLD, "new_password1": OLD, "new_password2": OLD})
    elif end == "promoted":
        User.objects.filter(pk=ines.user.pk).update(is_superuser=True)
    assert use(link).status_code == 404
    assert User.objects.get(pk=ines.user.pk).check_password(OLD)


def test_of_two_who_race_for_a_link_one_wins(owner, ines):
    token = make_link(owner, ines).split("/")[-2]

    def race():
        try:
            return bool(reset_password(token=token, password=NEW))
        except NotFound:
            return False

    assert sorted(at_once(race, race)) == [False, True]


def test_a_restore_does_not_bring_a_revoked_link_back(api, owner, ines, ledger_path):
    link = make_link(owner, ines)
    with api.scope():
        backed_up = ResetLink.objects.get()
    owner.do("revoke_reset_link", backed_up.id)
    with api.scope():
        backed_up.save()
        NotedChange.objects.all().delete()
    assert Client().get(link).status_code == 200
    replay_ledger(read_ledger())
    assert Client().get(link).status_code == 404


def test_changepassword_lifts_the_lockout_of_that_login_alone(api, ines, monkeypatch):
    other = Staff(api, password=OLD)
    lock_out(ines)
    lock_out(other)
    monkeypatch.setattr("getpass.getpass", lambda prompt: NEW)
    call_command("changepassword", ines.user.username)
    assert (log_in(ines, NEW).status_code, log_in(other, OLD).status_code) == (302, 429)
    assert audited(api, "password_reset") == [("system", ines.user.pk)]


def test_the_login_and_the_lockout_say_what_to_do_without_a_password(ines):
    assert "for a reset link" in Client().get("/admin/login/").content.decode()
    lock_out(ines)
    assert "for a reset link" in log_in(ines, OLD).content.decode()
