"""Single sign-on crosses to another site and back, so the content policy and the cookies need a real browser."""

from playwright.sync_api import expect

from tests.support.console import log_in, open_browser


def test_an_owner_invites_someone_who_joins_by_single_sign_on_and_makes_a_key(server, sign_on):
    server.create_tenant("signing-on")
    sign_on.claims = {"sub": "7", "email": "ines@example.org"}
    with open_browser(server.url, sign_on.issuer) as page:
        log_in(page, server, "signing-on", "owner")
        page.get_by_role("link", name="Members").click()
        page.get_by_role("button", name="Invite someone").click()
        page.get_by_label("Their name").fill("ines@example.org")
        page.get_by_role("radio", name="Owner").check()
        page.get_by_role("button", name="Create the link").click()
        link = page.get_by_role("dialog").get_by_text("/admin/join/").inner_text()

        page.context.clear_cookies()
        page.goto(link)
        page.get_by_role("button", name="Join with Halvern ID").click()
        page.get_by_role("link", name="Approve").click()
        expect(page.get_by_label("Account: ines@example.org")).to_be_visible()

        page.get_by_role("link", name="API keys").click()
        page.get_by_role("button", name="New key").click()
        page.get_by_label("Name").fill("Desktop")
        page.get_by_label("Only for one subject").fill("newcomer ")
        with page.expect_event("dialog") as asked:
            page.get_by_role("button", name="Create the key").click()
        assert "Nobody has the user id “newcomer”" in asked.value.message
        page.get_by_role("button", name="Done").click()
        expect(page.get_by_role("row").filter(has_text="for newcomer")).to_contain_text("by ines@example.org")
