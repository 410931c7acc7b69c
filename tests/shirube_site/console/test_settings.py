"""Agents, keys, tenants and providers, and what holds for every settings page."""

import uuid
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from memory.accounts.members import add_member
from memory.models import ApiKey, Tenant
from memory.providers.usage import count_call
from tests.support.api import Api
from tests.support.console import Staff

SCRIPT = "<script>alert(1)</script>"
LISTS = ("agents", "keys", "members", "tenants", "providers", "scrubbing_policy", "graph_types", "models")


def refusal(response):
    return response.status_code, response.json()["error"]


def test_an_operator_creates_edits_and_deletes_an_agent(api):
    operator = Staff(api, "operator")
    assert "No agents yet" in operator.read("agents")
    assert "Create the agent" in operator.read("new_agent")
    operator.do("create_agent", name="helper", instructions="Be brief.\r\nBe kind.", graph=["false", "true"])
    agent = api.patch("/agents/helper", tools=True)
    assert (agent["instructions"], agent["graph"], agent["memory"]) == ("Be brief.\nBe kind.", True, False)

    operator.do("change_agent", agent["id"], name="guide", instructions="", model="small", graph="false")
    changed = agent | {"name": "guide", "instructions": "", "model": "small", "graph": False}
    assert api.get("/agents/guide") == changed
    assert 'value="guide"' in operator.read("agent", agent["id"])

    operator.do("delete_agent", agent["id"])
    assert api.get("/agents")["results"] == []


def test_the_agent_form_has_tools_and_refuses_an_unknown_provider(api):
    operator = Staff(api, "operator")
    assert all(f'name="{field}"' in operator.read("new_agent") for field in ("tools", "provider"))
    operator.do("create_agent", name="helper", instructions="", tools=["false", "true"], provider="")
    assert (api.get("/agents/helper")["tools"], api.get("/agents/helper")["provider"]) == (True, None)
    assert refusal(operator.attempt("create_agent", name="other", instructions="", provider="nobody"))[0] == 400


def test_an_agents_instructions_are_scrubbed(api):
    Staff(api).do("create_agent", name="helper", instructions="Write to ada@example.org")
    assert api.get("/agents/helper")["instructions"] == "Write to <EMAIL_ADDRESS>"


def test_an_agent_needs_a_valid_name_of_its_own(api):
    owner = Staff(api)
    api.post("/agents", name="first", instructions="")
    second = api.post("/agents", name="second", instructions="")
    assert "Use letters" in refusal(owner.attempt("create_agent", name=SCRIPT, instructions=""))[1]
    assert owner.attempt("create_agent", name="first", instructions="").status_code == 409
    assert owner.attempt("change_agent", second["id"], name="first").status_code == 409
    assert [agent["name"] for agent in api.get("/agents")["results"]] == ["first", "second"]


def test_a_key_is_shown_once_and_works_until_it_is_revoked(api):
    owner = Staff(api)
    day = (timezone.now() + timedelta(days=3)).date().isoformat()
    response = owner.attempt("create_key", name="shop", scopes=["", "read"], expires_at=day)
    secret = response.json()["secret"]
    assert "no-store" in response["Cache-Control"]
    assert secret not in f"{owner.client.cookies} {dict(owner.client.session)} {response.headers} {owner.read('keys')}"
    [key] = [key for key in api.get("/keys")["results"] if key["name"] == "shop"]
    assert (key["scopes"], key["expires_at"][:10]) == (["read"], day)

    shop = Api(api.tenant, secret)
    assert shop.request("GET", "/agents").status_code == 200
    owner.do("revoke_key", key["id"])
    assert shop.request("GET", "/agents").status_code == 401
    assert "Revoked" in owner.read("keys")


@pytest.mark.parametrize(
    ("field", "value"), [("name", ""), ("scopes", ""), ("scopes", "root"), ("expires_at", "2020-01-01")]
)
def test_a_bad_key_is_refused_with_its_field(api, field, value):
    refused = Staff(api).attempt("create_key", **{"name": "shop", "scopes": "read", field: value})
    assert [path.split(".")[0] for path in refused.json()["fields"]] == [field]
    assert len(api.get("/keys")["results"]) == 1


def test_an_expired_key_says_so(api):
    ApiKey.across_tenants.filter(tenant=api.tenant).update(expires_at=timezone.now())
    assert "Expired" in Staff(api).read("keys")


def test_another_tenants_agent_and_key_are_not_found(api, outsider):
    agent = outsider.post("/agents", name="helper", instructions="")
    api.post("/agents", name="helper", instructions="")
    [key] = outsider.get("/keys")["results"]
    owner = Staff(api)
    for name, row in (("change_agent", agent), ("delete_agent", agent), ("revoke_key", key)):
        assert owner.attempt(name, row["id"], model="other").status_code == 404
    assert outsider.get("/agents/helper") == agent


def test_the_administrator_creates_a_tenant(api):
    administrator = Staff(api, "administrator")
    answer = administrator.do("create_tenant", name="Loja", language="pt")
    tenant = Tenant.objects.get(name="Loja", language="pt")
    assert answer["go"] == f"/admin/{tenant.id}/settings/members/"
    assert "Portuguese" in administrator.read("tenants")
    assert administrator.attempt("create_tenant", name="Loja").status_code == 409
    assert administrator.attempt("create_tenant", name=" ").status_code == 400


def test_a_tenant_is_deleted_by_typing_its_name_unless_it_is_the_last(api, outsider):
    api.send("Hello")
    administrator = Staff(api, "administrator")
    administrator.do("invite", name="Ines", role="owner")
    assert administrator.attempt("delete_tenant", confirm=outsider.tenant.name).status_code == 400
    assert Staff(api).attempt("delete_tenant", confirm=api.tenant.name).status_code == 403
    answer = administrator.do("delete_tenant", confirm=api.tenant.name)
    assert "are deleted" in administrator.client.get(answer["go"]).content.decode()
    assert Staff(outsider, "administrator").attempt("delete_tenant", confirm=outsider.tenant.name).status_code == 409
    assert list(Tenant.objects.all()) == [outsider.tenant]


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("http://me:{0}@127.0.0.1:9/{0}/v1?key={0}#{0}", "<dd>http://127.0.0.1:9</dd>"),
        ("http://{0}/rest@127.0.0.1/v1", "Not shown"),
        ("http://127.0.0.1/v1?key=a@{0}", "Not shown"),
        ("http://[{0}", "Not shown"),
        ("{0}", "Not shown"),
    ],
)
def test_the_provider_is_shown_without_its_credentials(api, settings, url, shown):
    secret = uuid.uuid4().hex
    settings.OPENAI_API_KEY, settings.OPENAI_BASE_URL = secret, url.format(secret)
    page = Staff(api, "administrator").read("providers")
    assert shown in page
    assert secret not in page


def add_rows(staff, api, make_tenant, text):
    """One more row in every list, with `text` wherever a name is free."""
    word = "".join(chr(ord("A") + digit % 26) for digit in uuid.uuid4().bytes)
    api.post("/agents", name=word, instructions=text, model=text)
    api.post("/keys", name=text, scopes=["read"])
    add_member(actor=api.actor, user=User.objects.create(username=f"{text} {word}"), role="viewer")
    staff.do("invite", name=text, role="viewer")
    Tenant.objects.filter(id=make_tenant().tenant.id).update(name=f"{text} {word}", embedding_model=f"{text} {word}")
    api.patch("/settings", deny_terms=[*api.get("/settings")["deny_terms"], f"{text} {word}"])
    own = [*api.get("/graph/settings")["edge_types"], {"name": word, "description": text}]
    api.patch("/graph/settings", edge_types=own, llm_model=text, llm_instructions=text)
    count_call(api.tenant.id, "runs", f"{text} {word}", {})


def test_a_script_in_a_name_stays_text(api, make_tenant):
    staff = Staff(api, "administrator")
    add_rows(staff, api, make_tenant, f'"></textarea>{SCRIPT}')
    pages = [staff.read(name) for name in LISTS] + [staff.read("agent", api.get("/agents")["results"][0]["id"])]
    assert all("&lt;script&gt;alert(1)" in page.partition('id="content"')[2] for page in pages)

    Tenant.objects.filter(id=api.tenant.id).update(name=SCRIPT)
    link = staff.do("invite", name="Ines", role="viewer")["path"]
    pages += [staff.read("tenant_deletion"), staff.read("members"), staff.client.get(link).content.decode()]
    assert "&lt;script&gt;alert(1)" in pages[-1]
    assert not any(SCRIPT in page for page in pages)


def test_no_lists_queries_grow_with_its_rows(api, make_tenant):
    staff = Staff(api, "administrator")

    def count_queries(name):
        with CaptureQueriesContext(connection) as queries:
            staff.read(name)
        return len(queries)

    add_rows(staff, api, make_tenant, "first")
    few = {name: count_queries(name) for name in LISTS}
    for _ in range(3):
        add_rows(staff, api, make_tenant, "more")
    assert {name: count_queries(name) for name in LISTS} == few
    assert all(few.values())
