"""Jobs that staff do in the console, in real Chromium against real workers."""

from playwright.sync_api import expect

from tests.live.conftest import connect
from tests.support.console import log_in
from tests.support.server import wait_until


def say(api, user_id, text, **fields):
    return api.post(
        "/messages", json={"user_id": user_id, "messages": [{"role": "user", "content": text}], **fields}
    ).json()


def test_an_operator_retries_a_dead_job(server, page):
    api = connect(server, server.create_tenant("retrying"))
    server.execute_as_admin("ALTER TABLE graphapp_node ADD CONSTRAINT broken CHECK (name <> $$Zig$$)")
    job = say(api, "ines", "I use Zig.")["job_id"]
    log_in(page, server, "retrying", "operator")
    wait_until(lambda: api.get(f"/jobs/{job}").json()["status"] == "dead", "the job to die")
    server.execute_as_admin("ALTER TABLE graphapp_node DROP CONSTRAINT broken")

    page.get_by_role("link", name="Workers").click()
    expect(page.get_by_role("region", name="Extract")).to_contain_text("1 dead")
    row = page.get_by_role("row").filter(has_text="ines")
    expect(row).to_contain_text("The database refused the change.")
    expect(row).to_contain_text("IntegrityError")
    expect(row).not_to_contain_text("Zig")
    page.set_viewport_size({"width": 390, "height": 800})
    row.get_by_role("button", name="Retry").click()

    expect(page.get_by_text("Queued 1 job for three more attempts.")).to_be_visible()
    expect(page.get_by_text("No dead jobs")).to_be_visible()
    wait_until(lambda: api.get(f"/jobs/{job}").json()["status"] == "done", "the job to finish")
    assert len(api.get("/graph", params={"user_id": "ines"}).json()["edges"]) == 1


def test_compliance_goes_from_an_email_address_to_a_receipt(server, page):
    api = connect(server, server.create_tenant("complying"))
    api.post("/users/identifiers", json={"user_id": "u-1", "identifiers": ["marlowe@example.org"]})
    say(api, "u-1", "I'm Marlowe. I work at Halvern.", wait=True)
    say(api, "<script>alert(1)</script>", "Marlowe is at marlowe@example.org <script>alert(2)</script>", wait=True)
    visited = []
    page.on("request", lambda request: visited.append(request.url))
    log_in(page, server, "complying", "compliance")

    page.get_by_role("link", name="Privacy requests").click()
    page.get_by_role("link", name="New request").click()
    page.get_by_label("E-mail address").fill("marlowe@example.org")
    page.keyboard.press("Enter")
    expect(page.get_by_role("checkbox", name="<script>alert(1)</script> Only mentioned it")).not_to_be_checked()
    page.get_by_role("checkbox", name="u-1 Registered for them").check()
    page.get_by_label("How did you check").fill("Marlowe replied from that address")
    page.get_by_role("button", name="Mark as verified").click()
    # It is listed twice if it also became an inferred memory.
    expect(page.get_by_text("Marlowe is at <EMAIL_ADDRESS> <script>").first).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="A page to read").click()
    assert "I work at Halvern" in download.value.path().read_text()
    page.get_by_role("button", name="Approve").click()
    page.get_by_label("Type ERASE").fill("ERASE")
    page.get_by_role("button", name="Erase for good").click()

    receipt = page.get_by_role("article")
    expect(receipt).to_contain_text("found 0 rows remaining", timeout=25_000)
    expect(receipt).not_to_contain_text("Marlowe")
    page.emulate_media(media="print")
    expect(page.get_by_role("navigation", name="Console")).to_be_hidden()
    assert [user["user_id"] for user in api.get("/users").json()["results"]] == ["<script>alert(1)</script>"]
    assert any("/requests/" in url for url in visited)
    assert "POST /api/v1/users/identifiers 200" in server.output
    assert "marlowe" not in (" ".join(visited) + server.output).lower()


def test_a_member_browses_the_demo_by_keyboard(server, page):
    log_in(page, server, "demo", "viewer")
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to the content")).to_be_focused()
    for name in ("Subjects", "ada", "first-day"):
        page.get_by_role("link", name=name, exact=True).press("Enter")
    expect(page.get_by_text("You can reach me at <EMAIL_ADDRESS>")).to_be_visible()
    expect(page.get_by_role("button", name="Delete")).to_have_count(0)
    page.get_by_label("Account:").press("Enter")
    page.get_by_role("button", name="Dark").press("Enter")
    expect(page.locator("html")).to_contain_class("dark")


def test_the_api_docs_work_offline(server, page):
    page.goto("/api/docs")
    expect(page.get_by_text("/context").first).to_be_visible()
