import random
from datetime import UTC, datetime, timedelta

import pytest

from tests.graphapp.helpers import canonical, edge_to, replay, state
from tests.support.api import work
from tests.support.effort import count_examples


def test_only_the_later_of_a_like_and_a_dislike_is_current(api):
    api.say("I love oysters.")
    api.say("I can't stand oysters.")
    assert api.facts() == {"@user DISLIKES oysters"}
    assert api.facts(history=True) == {"@user DISLIKES oysters", "@user PREFERS oysters"}


def test_using_an_employers_tool_leaves_the_job_untouched(api):
    api.say("I work at Halvern.")
    [before] = api.graph()["edges"]
    api.say("I also use Halvern's billing tool.")
    assert before in api.graph()["edges"]

    api.say("I left Halvern.")
    assert before not in api.graph()["edges"]


def test_a_fact_is_ordered_by_when_it_was_said_not_by_when_it_arrived(api):
    api.say("I live in Graz.")
    api.say("I live in Porto.", created_at="2020-05-01")
    assert api.facts() == {"@user LIVES_IN Graz"}
    assert edge_to(api, "Porto", history=True)["valid_to"] == edge_to(api, "Graz")["valid_from"]


@pytest.mark.parametrize(
    ("change", "gone", "new"),
    [
        ("I moved to Graz.", {"@user LIVES_IN Porto"}, {"@user LIVES_IN Graz"}),
        ("I left Halvern.", {"@user WORKS_AT Halvern"}, set()),
        ("I quit my job.", {"@user WORKS_AT Halvern"}, set()),
        ("We migrated Quiver from MongoDB to DynamoDB.", {"Quiver USES MongoDB"}, {"Quiver USES DynamoDB"}),
        ("I use Go.", set(), {"@user USES Go"}),
    ],
)
def test_a_change_ends_the_old_fact_and_nothing_else(api, change, gone, new):
    api.say("I live in Porto. I work at Halvern. I use Rust. Quiver uses MongoDB and Redis. Noor lives in Porto.")
    before = api.facts()
    assert gone <= before
    api.say(change)
    assert api.facts() == before - gone | new


def test_as_of_shows_the_past_even_of_a_fact_that_came_back(api):
    for year, place in [(2019, "Porto"), (2021, "Graz"), (2023, "Porto")]:
        api.say(f"I live in {place}.", created_at=f"{year}-01-01")
    homes = [api.facts(as_of=f"{year}-01-01") for year in (2018, 2019, 2020, 2021, 2024)]
    assert homes == [set(), *({f"@user LIVES_IN {place}"} for place in ("Porto", "Porto", "Graz", "Porto"))]
    then = {"valid_from": "2019-01-01T00:00:00Z", "valid_to": "2021-01-01T00:00:00Z"}
    assert edge_to(api, "Porto")["earlier"] == [then]
    assert edge_to(api, "Porto", as_of="2020-01-01").items() >= then.items()
    assert len(api.graph(history=True)["edges"]) == 2


def test_a_tenants_own_types_say_how_they_behave(api, outsider):
    types = [{"name": "TAKES"}, {"name": "ALLERGIC_TO", "contradicts": "TAKES"}]
    api.patch("/graph/settings", node_types=["Medicine"], edge_types=types)
    for name in ("Aspirin", "Statin", "Insulin"):
        state(api, "Person:@user", "TAKES", f"Medicine:{name}")
    state(api, "Person:@user", "ALLERGIC_TO", "Medicine:Aspirin")
    assert api.facts() == {"@user TAKES Statin", "@user TAKES Insulin", "@user ALLERGIC_TO Aspirin"}
    assert "Aspirin" in api.context("Am I allergic to anything?")

    api.patch("/graph/settings", edge_types=[types[0] | {"one_at_a_time": True}, types[1]])
    work()
    assert api.facts() == {"@user TAKES Insulin", "@user ALLERGIC_TO Aspirin"}
    assert api.request("PATCH", "/graph/settings", {"node_types": []}).json()["error"]["code"] == "type_in_use"
    with pytest.raises(AssertionError, match="Choose one of"):
        state(outsider, "Person:@user", "TAKES", "Medicine:Statin")


def test_a_type_in_other_spelling_becomes_the_one_that_is_meant(api):
    edge_types = [{"name": "works with", "contradicts": "Steers-Clear"}, {"name": "steersClear"}, {"name": "HAS__"}]
    node_types = ["Medical Device", "MRI scanner", "BLOOD_TEST", "food", "DNA"]
    saved = api.patch("/graph/settings", node_types=node_types, edge_types=edge_types)
    assert saved["node_types"] == ["MedicalDevice", "MRIScanner", "BloodTest", "Food", "DNA"]
    assert [own["name"] for own in saved["edge_types"]] == ["WORKS_WITH", "STEERS_CLEAR", "HAS__"]
    assert saved["edge_types"][0]["contradicts"] == "STEERS_CLEAR"
    for names, problem in ((["person"], "Person is there already"), (["3D model"], "no digits"), (["-"], "2 to 40")):
        assert problem in api.request("PATCH", "/graph/settings", {"node_types": names}).json()["error"]["message"]


@pytest.mark.parametrize(
    "own",
    [
        {"name": "USES"},
        {"name": "B2B"},
        {"name": "HATES", "contradicts": "PREFERS"},
        {"name": "HATES", "contradicts": "NOTHING"},
    ],
)
def test_a_bad_type_is_refused(api, own):
    assert api.request("PATCH", "/graph/settings", {"edge_types": [own]}).status_code == 400


EXCHANGES = [
    *([f"I live in {place}."] for place in ("Porto", "porto", "Graz", "Oslo")),
    *([f"I work at {firm}."] for firm in ("Halvern", "Halvern Ltd", "Dunmere")),
    *([f"I use {tool}."] for tool in ("Postgres", "postgresql", "Rust")),
    *([f"I work on {project}."] for project in ("Night Owl", "NightOwl")),
    ["I left Halvern."],
    ["I quit my job."],
    ["I don't use Rust any more."],
    ["I love oysters."],
    ["I can't stand oysters."],
    ["I joined Tesco in 2004."],
    ["I'm Ada."],
    ["Ada uses Kafka."],
    ["I work on Thimble.", "It depends on Postbox."],
    [("assistant", "Which company do you work for?"), "Larkspur"],
]


@pytest.mark.parametrize("seed", range(count_examples(1, thorough=16)))
def test_the_graph_is_the_same_whatever_the_order_of_arrival_and_however_often_jobs_are_replayed(api, seed):
    chance = random.Random(seed)
    turns = [turn for exchange in chance.choices(EXCHANGES, k=14) for turn in exchange]
    start = datetime.now(UTC) - timedelta(days=400)
    dated = [(turn, (start + timedelta(days=11 * n)).isoformat()) for n, turn in enumerate(turns)]

    def load(user_id, messages, eagerness):
        for turn, created_at in messages:
            api.send(turn, user_id=user_id, session_id="s", created_at=created_at)
            for stage in ("extract", "relate", "maintain"):
                if chance.random() < eagerness:
                    work(stage)
        work()
        return canonical(api.graph(user_id, history=True))

    expected = load("in order", dated, eagerness=0)
    assert len(expected[1]) > 3
    assert load("reversed", dated[::-1], eagerness=1) == expected
    assert load("shuffled", chance.sample(dated, len(dated)), eagerness=0.5) == expected
    before = api.graph("shuffled", history=True)
    for _ in range(2):
        replay(api)
        assert api.graph("shuffled", history=True) == before


def test_a_date_in_the_future_does_not_outrank_what_is_said_later(api):
    api.say("I live in Rome.", created_at="2999-01-01")
    assert api.facts() == {"@user LIVES_IN Rome"}
    api.say("I moved to Bern.")
    assert api.facts() == {"@user LIVES_IN Bern"}


def test_what_happened_long_ago_ends_nothing_that_was_said_since(api):
    api.say("I work at Halvern.", "I joined Tesco in 2004.")
    api.say("I live in Leeds.", "We moved to Cork in 2019 and came back a year later.")
    assert api.facts() == {"@user WORKS_AT Halvern", "@user LIVES_IN Leeds"}
    assert api.facts(as_of="2005-01-01") == {"@user WORKS_AT Tesco"}
    assert edge_to(api, "Tesco", history=True)["valid_from"].startswith("2004")


@pytest.mark.parametrize(
    ("said_at", "change", "home"),
    [
        ("2019-03-01", "I moved to Porto in 2019.", {"@user LIVES_IN Porto"}),
        (None, "I moved to Porto last month.", {"@user LIVES_IN Porto"}),
        ("2018-03-01", "We moved to Porto in 2019 and came back a year later.", set()),
    ],
)
def test_a_dated_move_is_current_if_it_is_news_or_nothing_later_is_known(api, said_at, change, home):
    api.say("I live in Leeds.", created_at=said_at)
    api.say(change)
    leeds = edge_to(api, "Leeds", history=True)
    assert api.facts() == home
    assert leeds["valid_from"] <= leeds["valid_to"] == edge_to(api, "Porto", history=True)["valid_from"]
