"""Each page of the console, reached by its links: axe finds nothing serious, and a phone shows all of it."""

import re
import secrets

import pytest
from playwright.sync_api import expect

from shirube_site.console.routing import ROUTES
from tests.live.conftest import connect
from tests.support.console import enter_password, log_in
from tests.support.effort import count_examples
from tests.support.model_server import ModelServer, listing
from tests.support.walking import DOWNLOADS, PHONE, list_faults, walk_pages

LONG_ID = "auth0|" + "64f1c2aa" * 8
# What a page's script fetches.
PARTS = re.compile(r"(graph|playground)_.*(?<!types)")
SCHEMES = ["light", "dark"][: count_examples(1, thorough=2)]


@pytest.fixture
def provider(server):
    server.arrange("provider", "add", "unused", "--url", server.url, "--model", "tiny")
    yield
    server.arrange("provider", "remove", "unused")


def log_in_as_administrator(page, server):
    username, password = secrets.token_hex(4), secrets.token_hex()
    server.arrange("shell", "-c", f"User.objects.create_superuser({username!r}, password={password!r})")
    enter_password(page, username, password)


def fill_tenant(server, name):
    with connect(server, server.create_tenant(name)) as api:
        turn = {"role": "user", "content": "I'm Ines. I live in Porto, and I am allergic to walnuts. ines@example.org"}
        for path, body in {
            "/messages": {"user_id": LONG_ID, "messages": [turn], "wait": True},
            "/memories": {"scope": "shared", "content": "The payments team owns checkout.", "wait": True},
            "/documents": {"scope": "shared", "name": "returns.md", "content": "# Returns\nWithin 30 days."},
            "/agents": {"name": "helper", "instructions": "", "graph": True, "memory": True},
            "/agents/helper/runs": {"user_id": LONG_ID, "prompt": "Where do I live?"},
            "/privacy-requests": {"kind": "erasure", "user_id": LONG_ID},
        }.items():
            answer = api.post(path, json=body).raise_for_status().json()
        api.post(f"/privacy-requests/{answer['id']}/verify").raise_for_status()


@pytest.mark.parametrize("scheme", SCHEMES)
def test_no_page_has_a_serious_barrier_or_is_wider_than_a_phone(server, page, provider, scheme):
    fill_tenant(server, f"walking-{scheme}")
    page.emulate_media(color_scheme=scheme)
    page.goto("/")
    faults = {"login": list_faults(page)}
    log_in_as_administrator(page, server)
    page.get_by_label("Tenant:").click()
    page.get_by_role("link", name=f"walking-{scheme}").click()
    page.get_by_label(f"Tenant: walking-{scheme}").wait_for()

    faults |= {name: list_faults(page) for name in walk_pages(page)}
    assert {name: found for name, found in faults.items() if found} == {}
    pages = {name for name, route in ROUTES.items() if "GET" in route.methods and not PARTS.fullmatch(name)}
    assert pages - faults.keys() == DOWNLOADS

    page.evaluate("""document.querySelector("#content").innerHTML = '<input style="width: 40rem">'""")
    assert {fault.split(":")[0] for fault in list_faults(page)} == {"label", "wider than a phone"}


def test_the_first_providers_form_is_the_default_and_suggests_a_model(server, page):
    log_in_as_administrator(page, server)
    page.get_by_role("link", name="Providers").click()
    page.locator("[data-open=new-provider]").click()
    form = page.get_by_role("dialog")
    with ModelServer() as model:
        model.models = listing("embed-small", "gemini-pro", "gemini-flash")
        form.get_by_label("Base URL").fill(model.url)
        form.get_by_label("Chat model").focus()
        expect(form.get_by_label("Chat model")).to_have_value("gemini-flash")
    expect(form.get_by_role("checkbox", name="Default")).to_be_checked()


def test_on_a_phone_the_menu_opens_and_log_out_is_in_reach(server, page):
    page.set_viewport_size(PHONE)
    log_in(page, server, "demo", "viewer")
    page.get_by_role("button", name="Menu").click()
    page.get_by_role("link", name="Subjects").click()
    expect(page.get_by_role("link", name="ada", exact=True)).to_be_in_viewport()
    page.get_by_label("Account:").click()
    expect(page.get_by_role("button", name="Log out")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Log out").click()
    expect(page.locator("[name=password]")).to_be_visible()
