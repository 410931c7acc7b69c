from playwright.sync_api import expect

from tests.live.conftest import connect
from tests.support.console import log_in
from tests.support.server import wait_until

MARKUP = "<script>alert(1)</script><img src=x onerror=alert(2)>"

expect.set_options(timeout=30_000)


def test_a_chat_makes_a_fact_appear_and_comes_back_as_it_was(server, page):
    with connect(server, server.create_tenant("players")) as client:
        agent = {"name": "helper", "instructions": "", "graph": True, "memory": True}
        client.post("/agents", json=agent).raise_for_status()
    log_in(page, server, "players", "operator")
    page.get_by_role("navigation", name="Console").get_by_role("link", name="Playground").click()
    questions = []
    page.on("dialog", lambda dialog: questions.append(dialog.message))
    page.get_by_label("Speak as").fill("ada@example.org ")
    page.get_by_label("Message").fill(f"I live in Porto. {MARKUP}")
    page.keyboard.press("Enter")
    expect(page.get_by_role("log")).to_contain_text(MARKUP)
    fact = page.get_by_role("listitem").filter(has_text="LIVES_IN Porto")
    expect(fact.get_by_text("Just now")).to_be_visible()

    page.get_by_label("Message").fill("Where do I live?")
    page.get_by_role("button", name="Send").click()
    expect(page.get_by_label("The exact context")).to_contain_text("LIVES_IN → (Place) Porto")

    assert ["“ada@example.org”" in question for question in questions] == [True]

    page.get_by_label("Message").fill("Half a thought")
    page.get_by_role("link", name="See the run").last.click()
    page.get_by_role("heading", name="What was recalled, and why").wait_for()
    expect(page.get_by_text("A kind of fact that the message seems to ask about")).to_be_visible()
    for come_back in (page.go_back, page.reload):
        come_back()
        expect(page.get_by_label("Message")).to_have_value("Half a thought")
        expect(page.get_by_label("Speak as")).to_have_value("ada@example.org")
        expect(page.get_by_role("log")).to_contain_text("Where do I live?")
        expect(page.get_by_label("The exact context")).to_contain_text("LIVES_IN → (Place) Porto")
    kept = page.evaluate("JSON.stringify([location, history.state, localStorage, sessionStorage, document.cookie])")
    assert ("session=" in kept, "example.org" in kept, "thought" in kept) == (True, False, False)

    page.get_by_role("button", name="New conversation").click()
    expect(page.get_by_role("log")).to_be_empty()
    page.wait_for_url(lambda url: "session=" not in url)

    page.get_by_label("Text to scrub").fill("Write to bruno@example.org.")
    page.get_by_role("button", name="Scrub").click()
    expect(page.get_by_text("Write to <EMAIL_ADDRESS>.")).to_be_visible()
    wait_until(lambda: "/playground/scrub/ 200" in server.output, "the request's log line")
    assert "example.org" not in page.url + server.output
