from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.live.conftest import connect
from tests.support.api import triples
from tests.support.console import log_in

TENANT = "explorers"
MARKUP = "<script>alert(1)</script><img src=x onerror=alert(2)>"
# The drawing is a canvas, so only the library knows where things are.
CY = "document.getElementById('drawing')._cyreg.cy"

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def client(server):
    with connect(server, server.create_tenant(TENANT)) as connected:
        yield connected


def say(client, user_id, content, **fields):
    body = {"user_id": user_id, "messages": [{"role": "user", "content": content, **fields}], "wait": True}
    client.post("/messages", json=body).raise_for_status()


def open_graph(page, server, user_id):
    log_in(page, server, TENANT, "operator")
    page.get_by_role("link", name="Graph explorer").click()
    page.get_by_label("Whose graph?").fill(user_id)
    page.keyboard.press("Enter")


def click_edge_to(page, name):
    middle = page.evaluate(
        f"name => {CY}.nodes().filter(n => n.data('name') === name).incomers('edge').renderedMidpoint()", name
    )
    page.locator("#drawing").click(position=middle)


def read_labels(page):
    return page.evaluate(f"{CY}.nodes().map(node => node.style('label'))")


def test_an_operator_traces_a_wrong_fact_to_its_sentence_and_deletes_it(server, client, page):
    say(client, "ada", "I live in Porto.", created_at="2024-03-01T12:00:00Z")
    say(client, "ada", "Good morning. I work at Halvern. I moved to Graz. I use Go, Rust, Kafka and PostgreSQL.")
    open_graph(page, server, "ada")
    expect(page.get_by_text("6 of 6 facts shown")).to_be_visible()
    for a, b in combinations(page.evaluate(f"{CY}.nodes().map(node => node.boundingBox())"), 2):
        assert a["x2"] < b["x1"] or b["x2"] < a["x1"] or a["y2"] < b["y1"] or b["y2"] < a["y1"]

    panel = page.get_by_role("complementary", name="Details")
    click_edge_to(page, "Halvern")
    expect(panel.locator("blockquote")).to_have_text("I work at Halvern.")
    panel.get_by_role("link", name="Open the transcript").click()
    expect(page.locator(":target")).to_contain_text("Good morning. I work at Halvern.")
    page.go_back()

    expect(page.get_by_text("6 of 6 facts shown")).to_be_visible()
    click_edge_to(page, "Halvern")
    panel.get_by_role("button", name="Delete fact").click()
    expect(page.get_by_text("5 of 5 facts shown")).to_be_visible()
    assert "Halvern" not in read_labels(page)
    facts = triples(client.get("/graph", params={"user_id": "ada"}).json())
    assert "@user LIVES_IN Graz" in facts
    assert "@user WORKS_AT Halvern" not in facts

    page.get_by_role("checkbox", name="Technology").uncheck()
    expect(page.get_by_text("1 of 5 facts shown")).to_be_visible()
    page.get_by_label("As of").fill("2024-06-01")
    expect(page.get_by_text("1 of 1 fact shown")).to_be_visible()
    assert "Porto" in read_labels(page)


def test_markup_in_a_name_stays_text_while_nodes_are_renamed_and_merged(server, client, page):
    say(client, "bruno", "I use Go and Rust.")
    open_graph(page, server, "bruno")
    expect(page.get_by_text("2 of 2 facts shown")).to_be_visible()
    panel = page.get_by_role("complementary", name="Details")

    def find(text, name):
        page.get_by_label("Find a node").fill(text)
        expect(page.locator("#matches button")).to_contain_text(name)
        page.keyboard.press("Enter")
        expect(panel.get_by_role("heading", level=2)).to_have_text(name)

    find("rus", "Rust")
    panel.get_by_text("Rename", exact=True).click()
    panel.get_by_label("Name", exact=True).fill(MARKUP)
    page.keyboard.press("Enter")
    expect(panel.get_by_role("heading", level=2)).to_have_text(MARKUP)
    find("go", "Go")
    panel.get_by_text("Merge into another node").click()
    panel.get_by_label("The node that survives").fill("script")
    panel.get_by_role("button", name=MARKUP).click()
    expect(page.get_by_text("1 of 1 fact shown")).to_be_visible()
    assert any(label.startswith("<script>alert(1)</script>") for label in read_labels(page))

    page.get_by_role("button", name="Table").press("Enter")
    expect(page.get_by_role("cell").nth(2)).to_have_text(MARKUP)
    fact = page.get_by_role("table").get_by_role("button", name="USES")
    fact.press("Enter")
    expect(panel).to_be_focused()
    expect(panel.locator(".gx-triple")).to_contain_text(MARKUP)
    page.keyboard.press("Escape")
    expect(fact).to_be_focused()
    expect(page.locator("#explorer img")).to_have_count(0)
