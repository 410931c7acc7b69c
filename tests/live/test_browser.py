import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture
def page(server):
    """A page in real Chromium. The test fails on a console error, or on a request to another host."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Browser tests need Chromium on the PATH.")
    problems = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=QUIET).new_page()
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on(
            "request", lambda request: request.url.startswith((server.url, "data:")) or problems.append(request.url)
        )
        yield page
    assert problems == []


def test_a_member_logs_in_and_browses_the_demo(server, page):
    password = server.run_command("member", "add", "demo", "ines").stdout.split()[-1]
    page.goto(server.url)
    page.fill("[name=username]", "ines")
    page.fill("[name=password]", password)
    page.keyboard.press("Enter")
    page.get_by_role("link", name="ada", exact=True).click()
    expect(page.get_by_role("row").filter(has_text="WORKS_ON")).to_contain_text("Shirube")
    expect(page.get_by_text("You can reach me at <EMAIL_ADDRESS>")).to_be_visible()
    page.get_by_role("link", name="Audit log").click()
    expect(page.get_by_text("subject_viewed")).to_be_visible()


def test_the_api_docs_work_offline(server, page):
    page.goto(f"{server.url}/api/docs")
    expect(page.get_by_text("/context").first).to_be_visible()
