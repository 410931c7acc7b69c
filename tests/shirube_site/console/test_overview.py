"""A subject's overview."""

from datetime import timedelta

from django.utils import timezone

from memory.models import Message
from shirube_site.console.pages.subject import conversations, overview
from tests.support.console import Staff


def look(api, user_id="ada", role="viewer"):
    """The page's context and its text, with a client for following its links."""
    staff, users = Staff(api, role), {user["user_id"]: user["id"] for user in api.get("/users")["results"]}
    response = staff.client.get(staff.url("subject", users.get(user_id, api.tenant.id)))
    return response.context, response.content.decode(), staff.client


def test_the_profile_is_what_an_agent_gets_and_looking_is_not_an_access(api):
    api.say("My name is Ada. I'm allergic to peanuts.")
    pinned = api.remember("Is on the gold plan.\n\nSince May.", pinned=True)
    api.remember("Support closes at six", user_id=None, scope="shared", pinned=True)
    api.remember("Likes green tea")
    shown, page, _ = look(api)
    assert api.get(f"/memories/{pinned['id']}")["access_count"] == 0
    assert shown["profile"] == api.context("thanks").split("\n\n", 1)[1]
    assert all(text in shown["profile"] for text in ("Name: Ada", "Since May", "closes at six", "peanuts"))
    assert "Known as <strong>Ada" in page
    assert ("was cut" in page, "switched off" in page) == (False, False)
    assert look(api, None)[0]["profile"].endswith("] Support closes at six")

    api.patch("/settings", standing_profile=False)
    api.remember("Keeps many bees. " * 100, pinned=True)
    page = look(api)[1]
    assert ("was cut" in page, "switched off" in page) == (True, True)


def test_each_category_has_its_count_its_first_few_and_a_link_to_all(api):
    notes = [api.post("/memories", user_id="ada", content=f"Note {n}", category="work", pinned=not n) for n in range(5)]
    api.post("/memories", user_id="ada", content="Has a cat", category="people", replaces=notes[4]["id"])
    api.post("/documents", user_id="ada", name="a.md", content="A section is not listed.")
    shown, page, client = look(api)
    assert [(name, count, [each.text for each in first]) for name, count, first in shown["categories"]] == [
        ("people", 1, ["Has a cat"]),
        ("work", 4, ["Note 0", "Note 3", "Note 2"]),
    ]
    link = next(part for part in page.split('"') if "category=work" in part).replace("&amp;", "&")
    assert [row.content for row in client.get(link).context["rows"]] == ["Note 3", "Note 2", "Note 1", "Note 0"]


def test_replacements_show_the_old_the_new_and_the_sentence_behind_each(api):
    api.patch("/settings", infer_memories=False)
    api.say("Hello. I live in Porto.", "I use Rust.", created_at="2024-01-05T10:00:00Z")
    api.say("I moved to Graz.", created_at="2024-03-01T10:00:00Z")
    api.say("I no longer use Rust.", created_at="2024-04-01T10:00:00Z")
    old = api.remember("Drinks tea", created_at="2024-01-01")
    api.remember("Gave up tea", replaces=old["id"], created_at="2024-03-15", agent_id="barista")
    shown, page, _ = look(api, role="operator")
    assert [(str(each.at.date()), each.old.text, each.new.text) for each in shown["changes"]] == [
        ("2024-04-01", "Uses Rust", ""),
        ("2024-03-15", "Drinks tea", "Gave up tea"),
        ("2024-03-01", "Lives in Porto", "Lives in Graz"),
    ]
    _, tea, home = shown["changes"]
    assert (home.old.origin.quote, home.new.origin.quote) == ("I live in Porto.", "I moved to Graz.")
    assert tea.new.origin.words == "Saved by the agent barista"
    [edge] = api.graph()["edges"]
    assert [(fact.text, fact.url.partition("?")[2]) for fact in shown["facts"]] == [
        ("Lives in Graz", f"fact={edge['id']}")
    ]
    assert ("Add a fact" in page, "Add a fact" in look(api)[1]) == (True, False)


def test_many_facts_of_one_type_do_not_crowd_out_the_others(api, monkeypatch):
    monkeypatch.setattr(overview, "FACTS", 2)
    api.say("I use Rust and Go.", "I use Go and Rust.", "I live in Graz.")
    shown = look(api)[0]
    assert (shown["fact_count"], [fact.text.split()[0] for fact in shown["facts"]]) == (3, ["Lives", "Uses"])


def test_a_sentence_links_to_its_page_of_the_transcript_until_it_expires(api, monkeypatch):
    monkeypatch.setattr(conversations, "TURNS", 2)
    turn = api.say("One", "Two", "Three", "I'm allergic to peanuts.", "Five")["message_ids"][3]

    def trace():
        shown, _, client = look(api)
        return shown["categories"][0][2][0].origin, shown["facts"][0].origin, client

    memory, fact, client = trace()
    assert memory.url == fact.url
    followed = client.get(memory.url, follow=True)
    assert followed.redirect_chain[0][0].endswith(f"?page=2#m{turn}")
    assert f'id="m{turn}"' in followed.content.decode()

    with api.scope():
        Message.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert [(each.words, each.url, each.quote) for each in trace()[:2]] == [
        ("From a message that has expired", "", ""),
        ("Its sentence has expired", "", ""),
    ]
