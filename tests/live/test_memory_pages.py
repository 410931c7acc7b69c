from playwright.sync_api import expect

from tests.live.conftest import connect
from tests.support.console import log_in


def test_an_operator_changes_what_the_agent_believes(server, page, tmp_path):
    api = connect(server, server.create_tenant("believing"))
    log_in(page, server, "believing", "operator")
    for name in ("Shared scope", "Add a memory"):
        page.get_by_role("link", name=name).click()
    page.get_by_label("What to remember").fill("Support closes at six")
    page.get_by_role("button", name="Add").click()
    page.get_by_text("The memory is added").wait_for()

    page.get_by_label("Search the memories").fill("support")
    page.keyboard.press("Enter")
    page.wait_for_url("**search=*")
    results = page.url
    page.get_by_role("link", name="Overview").click()
    page.go_back()
    page.get_by_role("button", name="Pin").click()
    page.get_by_role("button", name="Unpin").wait_for()
    expect(page.get_by_label("Search the memories")).to_have_value("support")
    assert page.url == results

    # Someone else saves first.
    [memory] = api.get("/memories?scope=shared").json()["results"]
    api.patch(f"/memories/{memory['id']}", json={"content": "Support closes at seven"})
    page.get_by_text("Edit: fix a mistake").click()
    page.get_by_label("It stays one memory").fill("Support closes at five")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("Someone changed this")
    expect(page.get_by_label("It stays one memory")).to_have_value("Support closes at five")

    page.reload()
    page.get_by_text("Replace: no longer true").click()
    page.get_by_label("What is true now").fill("Support never closes")
    page.get_by_role("button", name="Replace").click()
    page.get_by_text("Replaces: Support closes at seven").wait_for()

    page.get_by_role("link", name="Documents").click()
    asked = []
    page.on("dialog", lambda dialog: asked.append(dialog.message))
    for text, answer in (("x" * 5_000_000, "too large"), ("Old", "is stored"), ("New", "is replaced")):
        (tmp_path / "notes.md").write_text(text)
        page.set_input_files("[name=file]", [])
        page.set_input_files("[name=file]", tmp_path / "notes.md")
        page.get_by_role("button", name="Upload").click()
        page.get_by_text(answer).wait_for()
    assert ["already a document named “notes.md”" in question for question in asked] == [True]
