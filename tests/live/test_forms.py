"""What the console's own script does for every form."""

from playwright.sync_api import expect

from tests.live.conftest import connect
from tests.support.console import log_in


def test_a_refused_form_keeps_what_was_typed_and_back_returns_to_a_search(server, page):
    api = connect(server, server.create_tenant("two-tabs"))
    api.post("/memories", json={"user_id": "ines", "content": "Plays the oboe"})
    log_in(page, server, "two-tabs", "owner")
    page.get_by_role("link", name="Policies").click()
    page.get_by_role("link", name="Scrubbing").click()
    save, alert = page.get_by_role("button", name="Save", exact=True), page.get_by_role("alert")

    page.get_by_label("Never remove").fill("help@example.org\n" + "x" * 201)
    save.click()
    expect(alert).to_have_text("Never remove, entry 2: Use no more than 200 characters.")

    api.patch("/settings", json={"deny_terms": ["Bluebird"]})
    page.get_by_label("Never remove").fill("help@example.org")
    save.click()
    expect(alert).to_contain_text("Someone changed this")
    expect(page.get_by_label("Never remove")).to_have_value("help@example.org")
    assert api.get("/settings").json()["deny_terms"] == ["Bluebird"]
    page.get_by_role("button", name="Save mine anyway").click()
    expect(page.get_by_text("Saved. It applies")).to_be_visible()
    assert api.get("/settings").json()["allow_terms"] == ["help@example.org"]

    page.get_by_role("link", name="Subjects").click()
    page.get_by_role("search").locator("[name=q]").fill("quillharbour")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Nobody matches")).to_be_visible()
    assert "quillharbour" not in page.url
    page.get_by_role("link", name="Workers").click()
    page.go_back()
    expect(page.get_by_role("search").locator("[name=q]")).to_have_value("quillharbour")
    expect(page.get_by_text("Nobody matches")).to_be_visible()
