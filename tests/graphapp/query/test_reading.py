import pytest

from tests.graphapp.helpers import state
from tests.support.api import triples, work


def recalled(api, query, user_id="ada"):
    facts = api.post("/context", user_id=user_id, query=query, include=["graph"])["facts"]
    return [f"{fact['from']['name']} {fact['type']} {fact['to']['name']}" for fact in facts]


def ask(api, **pattern):
    return triples(api.post("/graph/query", **pattern))


@pytest.fixture
def ada(api):
    api.say(
        "I'm Ada. I live in Porto. I work at Halvern. I report to Noor. Noor lives in Oslo.",
        "I work on Thimble. Thimble uses Postgres. I use Go. I prefer sci-fi. I love sushi. I hate early meetings.",
    )
    return api


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("where do I live?", {"Ada LIVES_IN Porto"}),
        ("onde eu moro?", {"Ada LIVES_IN Porto"}),
        ("Who is my manager?", {"Ada REPORTS_TO Noor"}),
        ("which company employs me", {"Ada WORKS_AT Halvern"}),
        ("Tell me about postgres", {"Thimble USES PostgreSQL"}),
        ("a good science fiction film for tonight", {"Ada PREFERS sci-fi"}),
        ("book a Japanese restaurant", {"Ada PREFERS sushi"}),
        ("Is Go any good for servers?", {"Ada USES Go"}),
        ("How do volcanoes form?", set()),
    ],
)
def test_the_context_finds_facts_by_relation_alias_and_meaning(ada, query, expected):
    assert set(recalled(ada, query)) == expected


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("Where does my boss live?", "Noor LIVES_IN Oslo"),
        ("Which database does my project use?", "Thimble USES PostgreSQL"),
    ],
)
def test_it_follows_a_path_of_two_relations(ada, query, expected):
    assert expected in recalled(ada, query)


def test_what_is_asked_about_comes_first_and_everything_if_everything_is_asked(ada):
    assert recalled(ada, "Where does Noor live?") == ["Noor LIVES_IN Oslo", "Ada REPORTS_TO Noor"]
    assert len(recalled(ada, "What do you know about me?")) == 8


def test_a_lone_named_speaker_is_the_subject(api):
    api.post("/messages", user_id="u7", messages=[{"role": "user", "name": "Ines", "content": "I live in Graz."}])
    work()
    assert recalled(api, "where do I live?", "u7") == recalled(api, "", "u7") == ["Ines LIVES_IN Graz"]


def test_the_context_shows_the_present_unless_the_past_is_asked_about(api):
    api.say("I live in Porto.", created_at="2020-01-01")
    api.remember("I live in Porto.", created_at="2020-01-02")
    api.say("I moved to Graz.")
    for query in ("Where do I live?", ""):
        assert "Graz" in api.context(query)
        assert "Porto" not in api.context(query)
    past = api.context("Where did I live before?")
    assert "(may be out of date) I live in Porto." in past
    assert "(Place) Porto" not in past


def test_any_colleague_is_answered_from_the_shared_scope_and_private_facts_stay_private(api):
    api.say("The payments team owns checkout. Checkout depends on Ledger.", user_id="bruno", scope="shared")
    api.say("Checkout depends on Skunkworks. I live in Lima.", user_id="bruno")
    question = "Who owns checkout, and what does it depend on?"
    for colleague in ("carol", "never seen"):
        assert {fact.lower() for fact in recalled(api, question, colleague)} == {
            "payments owns checkout",
            "checkout depends_on ledger",
        }
        assert "Skunkworks" not in api.context(question, colleague)
    assert "Checkout DEPENDS_ON Skunkworks" in recalled(api, question, "bruno")


def test_a_contributors_node_is_theirs_and_follows_their_name(api):
    api.say("I own Turnstile.", scope="shared")
    api.say("I own Ledger.", scope="shared", user_id="bruno")
    named = api.say("I'm Ada.")
    assert recalled(api, "What do I own?") == recalled(api, "Who owns Turnstile?", "carol") == ["Ada OWNS Turnstile"]
    api.delete(f"/messages/{named['message_ids'][0]}")
    assert recalled(api, "Who owns Turnstile?", "carol") == ["A contributor OWNS Turnstile"]


def test_query_walks_forwards_backwards_and_across_the_two_graphs(api):
    for source, target in [
        ("Shop", "Cart"),
        ("Cart", "Ledger"),
        ("Ledger", "Vault"),
        ("Shop", "Search"),
        ("Vault", "Shop"),
    ]:
        state(api, f"Project:{source}", "DEPENDS_ON", f"Project:{target}", scope="shared", user_id=None)
    api.say("I work on cart.", created_at="2024-01-01")
    assert ask(api, **{"from": "shop"}) == {"Shop DEPENDS_ON Cart", "Shop DEPENDS_ON Search"}
    assert [len(ask(api, depth=depth, **{"from": "Shop"})) for depth in (2, 3)] == [3, 4]
    assert ask(api, to="Ledger", depth=2) == {"Cart DEPENDS_ON Ledger", "Shop DEPENDS_ON Cart"}
    assert ask(api, to="Ledger", depth=3, **{"from": "Shop"}) == {"Shop DEPENDS_ON Cart", "Cart DEPENDS_ON Ledger"}
    assert ask(api, user_id="ada", depth=2, **{"from": "@user"}) == {"@user WORKS_ON cart", "Cart DEPENDS_ON Ledger"}
    assert (
        ask(api, user_id="ada", type="WORKS_ON")
        == ask(api, user_id="ada", as_of="2024-06-01")
        == {"@user WORKS_ON cart"}
    )
    assert ask(api, type="WORKS_ON") == ask(api, to="Nowhere") == set()
    assert api.request("POST", "/graph/query", {"type": "LIKES"}).status_code == 400
