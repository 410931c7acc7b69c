from playwright.sync_api import expect

from tests.live.conftest import connect
from tests.support.api import triples
from tests.support.console import log_in

TENANT = "correctors"

expect.set_options(timeout=30_000)


def test_on_a_phone_facts_are_added_corrected_and_ended_and_back_keeps_the_page(server, page):
    with connect(server, server.create_tenant(TENANT)) as client:
        asked = []
        page.on("dialog", lambda dialog: asked.append(dialog.message))
        page.set_viewport_size({"width": 390, "height": 800})
        log_in(page, server, TENANT, "operator")
        start = f"{page.url}graph/"
        page.goto(start)
        page.get_by_role("link", name="The shared graph").click()
        panel = page.get_by_role("complementary", name="Details")

        page.get_by_role("button", name="Add a fact").click()
        panel.get_by_label("About").select_option("Team")
        panel.get_by_label("Called").fill("Payments")
        expect(panel.locator("option[value=LIVES_IN]")).to_be_disabled()
        panel.get_by_label("Relation").select_option(label="is responsible for")
        expect(panel.get_by_label("Its type").locator("option")).to_have_text(["Project", "Technology"])
        panel.get_by_label("What or whom").fill("Chekout")
        panel.get_by_role("button", name="Add").click()
        expect(page.get_by_text("1 of 1 fact shown")).to_be_visible()

        panel.get_by_text("Correct it").click()
        panel.get_by_label("What or whom").fill("Checkout")
        panel.get_by_role("button", name="Correct").click()
        expect(panel.locator(".gx-triple")).to_contain_text("Checkout")
        panel.get_by_text("End it").click()
        panel.get_by_role("button", name="End").click()
        expect(page.get_by_text("0 of 0 facts shown")).to_be_visible()
        assert ["Is added:\n• Payments is responsible for Checkout" in each for each in asked] == [True, False]
        history = client.get("/graph", params={"scope": "shared", "history": True}).json()
        assert triples(history) == {"Payments OWNS Checkout"}

    page.get_by_role("checkbox", name="Ended facts").check()
    expect(page.get_by_text("1 of 1 fact shown")).to_be_visible()
    page.get_by_role("button", name="Table").click()
    panel.get_by_role("button", name="Payments").click()
    expect(panel.get_by_role("heading", level=2)).to_have_text("Payments")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.goto(start)
    for heading in ("Payments", "Fact"):
        page.go_back()
        expect(panel.get_by_role("heading", level=2)).to_have_text(heading)
        expect(page.get_by_role("table")).to_contain_text("Ended")
