"""Every console URL, read from the resolver, is tried as each role, as another tenant's owner, and logged out."""

import uuid

import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session as LoginSession
from django.test import Client
from django.utils import timezone

from memory.models import Job, Member, Provider, Session
from memory.providers.named import add_provider
from memory.tenancy.subjects import find_subject
from shirube_site.console.accounts.invitations import invite_member
from shirube_site.console.accounts.resets import ResetLink
from tests.support.console import Staff
from tests.support.database import snapshot
from tests.support.routes import Route, walk
from tests.support.server import free_port

ROLES = ["viewer", "compliance", "operator", "owner", "administrator"]
SCRIPT = "<script>zanzibar</script>"

# Who may use each URL, besides the instance's administrator. Written out, not read from the code that it checks.
ALLOWED = {
    "viewer compliance operator owner": """
        dashboard subjects shared subject session subject_memories workers runs run transfer
        subject_sessions turn subject_documents document
        explorer graph graph_drawing graph_table graph_search graph_edge graph_node
        playground playground_context playground_facts playground_scrub playground_seal playground_open
    """,
    "operator owner": """
        delete_session delete_message edit_memory delete_memory pause resume retry retry_all playground_chat
        add_memory pin_memory replace_memory upload_document delete_document
        extract_again
        graph_edge_pin graph_edge_delete graph_node_rename graph_node_merge graph_node_delete
        graph_new_fact graph_edge_add graph_edge_correct graph_edge_end
        agents new_agent agent create_agent change_agent delete_agent import_file
    """,
    "compliance owner": """
        audit audit_csv subject_audit subject_privacy export_subject hold_subject erase_subject
        requests new_request open_request register_csv request
        edit_request verify_request approve_request deny_request cancel_request extend_request
        export_request run_request preview_request request_receipt export_data
    """,
    "owner": """
        keys create_key revoke_key members change_role remove_member invite revoke_invitation
        make_reset_link revoke_reset_link
        policies save_retention scrubbing_policy save_scrubbing graph_types save_types
        remembering save_remembering models save_embedding save_extraction privacy_notice save_notice
    """,
    "": """
        tenants create_tenant tenant_deletion delete_tenant providers add_provider change_provider remove_provider
        provider_models provider_removal test_provider test_environment
    """,
}
WHO = {name: {*roles.split(), "administrator"} for roles, names in ALLOWED.items() for name in names.split()}
IN_TENANT = "admin/<uuid:tenant_id>/"
URLS = {entry.name: Route("", f"/{pattern}", "") for pattern, entry in walk() if pattern.startswith(IN_TENANT)}
# Enough of a form for most actions to get as far as their object.
FORM = {
    "content": "Changed",
    "name": "changed",
    "reason": "Because",
    "role": "owner",
    "user_id": SCRIPT,
    "q": "zanzibar",
}


@pytest.fixture
def ids(api):
    """One of everything, with a script wherever text can go."""
    turn = {"role": "user", "name": SCRIPT, "content": f"I use Rust. {SCRIPT} a@example.org"}
    sent = api.post("/messages", user_id=SCRIPT, session_id=SCRIPT, agent_id=SCRIPT, messages=[turn])
    memory = api.remember(SCRIPT, SCRIPT)
    api.patch(f"/memories/{memory['id']}", content=f"{SCRIPT} again")
    fact = {"from": {"type": "Person", "name": "@user"}, "type": "OWNS", "to": {"type": "Project", "name": SCRIPT}}
    edge = api.post("/graph/facts", user_id=SCRIPT, **fact)
    colleague = Staff(api, "viewer").user
    with api.scope():
        member = Member.objects.get(user=colleague)
        reset_link = ResetLink.objects.create(member=member, made_by=colleague, expires_at=timezone.now())
        Job.objects.update(status="dead")
        found = {
            "subject_id": find_subject(SCRIPT).id,
            "session_id": Session.objects.get().id,
            "member_id": member.id,
        }
    provider = add_provider(by="test", name="unused", base_url=f"http://127.0.0.1:{free_port()}/v1")
    agent = api.post("/agents", name="helper", instructions=SCRIPT)
    yield found | {
        "tenant_id": api.tenant.id,
        "message_id": sent["message_ids"][0],
        "job_id": sent["job_id"],
        "memory_id": memory["id"],
        "document_id": api.post("/documents", user_id=SCRIPT, name=SCRIPT, content=SCRIPT)["id"],
        "edge_id": edge["id"],
        "node_id": edge["to"],
        "request_id": api.post("/privacy-requests", kind="erasure", user_id=SCRIPT, note=SCRIPT)["id"],
        "agent_id": agent["id"],
        "run_id": api.post("/agents/helper/runs", user_id=SCRIPT, prompt=SCRIPT)["id"],
        "provider_id": provider.id,
        "key_id": api.post("/keys", name=SCRIPT, scopes=["read"])["id"],
        "invitation_id": invite_member(actor=api.actor, invited_by=colleague, name=SCRIPT, role="viewer")[0].id,
        "link_id": reset_link.id,
    }
    Provider.objects.all().delete()


def try_both(client, name, ids):
    path = URLS[name].path(ids)
    return client.get(path), client.post(path, FORM)


def test_every_url_is_listed_and_the_admins_own_are_gone():
    assert set(URLS) == set(WHO)
    others = {pattern for pattern, _ in walk() if pattern.startswith("admin/") and not pattern.startswith(IN_TENANT)}
    kept = ("", "login/", "logout/", "password_change/", "password_change/done/", "join/<str:token>/")
    kept += ("reset/<str:token>/", "sso/", "sso/link/", "sso/callback/")
    assert others == {f"admin/{rest}" for rest in kept}


def test_the_admins_autocomplete_history_and_lists_do_not_exist_for_anyone(api):
    client = Staff(api, "administrator").client
    for rest in (
        "autocomplete/",
        "search/",
        "auth/user/",
        "auth/user/1/history/",
        "memory/message/",
        "r/1/1/",
        "django_q/ormq/",
    ):
        assert client.get(f"/admin/{rest}").status_code == client.post(f"/admin/{rest}").status_code == 404


@pytest.mark.parametrize("role", ROLES)
def test_each_role_is_refused_exactly_where_it_should_be(api, ids, role):
    client = Staff(api, role).client
    before = snapshot(api)
    for name in (name for name in URLS if role not in WHO[name]):
        assert [response.status_code for response in try_both(client, name, ids)] == [403, 403], name
    assert snapshot(api) == before

    allowed = [name for name in URLS if role in WHO[name]]
    pages = {name: client.get(URLS[name].path(ids)) for name in allowed}
    assert {name: page.status_code for name, page in pages.items() if page.status_code not in (200, 302, 405)} == {}
    html = {name: page for name, page in pages.items() if page["Content-Type"].startswith("text/html")}
    assert [name for name, page in html.items() if SCRIPT in page.content.decode()] == []
    assert sum("&lt;script&gt;zanzibar" in page.content.decode() for page in html.values()) >= 5
    assert all("default-src 'self'" in page["Content-Security-Policy"] for page in pages.values())
    assert but_for_audit(snapshot(api)) == but_for_audit(before), "A GET must change nothing."

    # An action may answer 404, for an object that an earlier one deleted.
    statuses = {name: client.post(URLS[name].path(ids), FORM).status_code for name in allowed}
    assert {name: status for name, status in statuses.items() if status not in (200, 302, 404)} == {}
    if role == "viewer":
        assert but_for_audit(snapshot(api)) == but_for_audit(before)


def but_for_audit(tables):
    return tables | {"memory_auditevent": None}


def test_another_tenants_owner_gets_nothing(api, outsider, ids):
    client = Staff(outsider).client
    before = snapshot(api)
    for name, url in URLS.items():
        assert [response.status_code for response in try_both(client, name, ids)] == [404, 404], name
        if len(url.parameters) > 1 and "owner" in WHO[name]:  # Our objects, under their own tenant.
            for response in try_both(client, name, ids | {"tenant_id": outsider.tenant.id}):
                assert response.status_code in (302, 404, 405), name
    assert snapshot(api) == before
    home = client.get("/", follow=True).content.decode()
    assert outsider.tenant.name in home
    assert api.tenant.name not in home


def test_logged_out_everything_leads_to_the_login(api, ids):
    client, before = Client(), snapshot(api)
    for name in URLS:
        assert all(response["Location"].startswith("/admin/login/") for response in try_both(client, name, ids)), name
    assert snapshot(api) == before


def test_an_action_needs_the_forms_token(api):
    owner = Staff(api)
    forger = Client(enforce_csrf_checks=True)
    forger.cookies = owner.client.cookies
    assert forger.post(owner.url("pause")).status_code == 403
    assert api.get("/graph/stats")["paused"] is False


def test_an_administrator_can_open_the_admins_own_pages(api):
    client = Staff(api, "administrator").client
    assert client.get("/admin/password_change/").status_code == 200
    assert client.post("/admin/logout/", follow=True).redirect_chain[-1][0].startswith("/admin/login/")


def test_sessions_expire(api):
    owner = Staff(api)
    assert owner.client.session.get_expiry_age() <= 8 * 3600
    LoginSession.objects.update(expire_date=timezone.now())
    assert owner.client.get(owner.url("dashboard"))["Location"].startswith("/admin/login/")


def test_logins_are_rate_limited(database, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    username, password = uuid.uuid4().hex, uuid.uuid4().hex
    User.objects.create_user(username, password=password)
    client = Client()
    tries = [
        client.post("/admin/login/", {"username": username, "password": typed}) for typed in ["wrong"] * 5 + [password]
    ]
    assert [response.status_code for response in tries] == [200] * 4 + [429] * 2
    assert "Wait 15 minutes" in tries[-1].content.decode()
