"""Staff who see a person's data, through whichever page, leave a row about that person."""

import pytest

from graphapp.models import Edge
from memory.models import Session
from tests.support.console import Staff


@pytest.fixture
def shared(api):
    """Ada and Bruno spoke in the shared scope, and Carla saved a memory there. Dora has only her own data."""
    api.patch("/settings", infer_memories=False)
    api.send("I use Haskell.", user_id="ada", scope="shared", session_id="first")
    api.send("I work at Quillon.", user_id="bruno", scope="shared", session_id="second")
    api.send("I live in Graz.", user_id="dora")
    return api.remember("The kiln is fired on Fridays.", user_id="carla", scope="shared")


def seen(api, name, *args, **fields):
    """The page, and the people whom the log says that a new member saw on it."""
    staff = Staff(api)
    page = staff.read(name, *args, post=fields or None)
    users = {user["id"]: user["user_id"] for user in api.get("/users")["results"]}
    events = api.get("/audit", action="subject_viewed")["results"]
    return page, sorted(users[event["subject"]] for event in events if event["actor"] == f"user:{staff.user.id}")


def test_the_shared_scopes_tabs_log_each_contributor_shown(api, shared):
    with api.scope():
        [session] = [each for each in Session.objects.all() if each.client_id == "first"]
    assert seen(api, "subject", api.tenant.id)[1] == ["ada", "bruno", "carla"]
    assert seen(api, "subject_sessions", api.tenant.id)[1] == ["ada", "bruno"]
    assert seen(api, "session", api.tenant.id, session.id)[1] == ["ada"]
    assert seen(api, "subject_memories", api.tenant.id)[1] == ["carla"]
    assert seen(api, "subject_memories", api.tenant.id, q="kiln")[1] == ["carla"]
    assert seen(api, "subject_memories", api.tenant.id, q="zeppelins")[1] == []
    document = api.post("/documents", user_id="dora", scope="shared", name="glazes.md", content="Stir well.")
    assert seen(api, "subject_documents", api.tenant.id)[1] == seen(api, "document", document["id"])[1] == ["dora"]


def test_a_shared_memorys_earlier_version_logs_its_author(api, shared):
    api.patch(f"/memories/{shared['id']}", content="The kiln is fired on Mondays.", user_id="bruno")
    page, people = seen(api, "subject_memories", api.tenant.id)
    assert "Fridays" in page
    assert people == ["bruno", "carla"]


def test_the_shared_graph_logs_those_behind_what_each_part_shows(api, shared):
    with api.scope():
        edge = Edge.objects.get(to_node__name="Haskell")
    for name in ("graph_drawing", "graph_table"):
        assert seen(api, name, api.tenant.id)[1] == ["ada", "bruno"]
        assert seen(api, name, api.tenant.id, hidden_edge_types="USES")[1] == ["bruno"]
    assert seen(api, "graph_search", api.tenant.id, q="quill")[1] == ["bruno"]
    assert seen(api, "graph_edge", edge.id)[1] == ["ada"]
    assert seen(api, "graph_node", edge.to_node_id)[1] == ["ada"]


def test_a_fact_about_nobody_logs_who_stated_it(api):
    api.say("The payments team owns the checkout service.", user_id="ada", scope="shared")
    page, people = seen(api, "graph_table", api.tenant.id)
    assert "is responsible for" in page
    assert people == ["ada"]


@pytest.mark.parametrize(("user_id", "expected"), [("dora", ["carla", "dora"]), ("nobody", ["carla"])])
def test_a_context_preview_logs_the_contributors_that_it_quotes(api, shared, user_id, expected):
    page, people = seen(api, "playground_context", user_id=user_id, prompt="When is the kiln fired?")
    assert "Fridays" in page
    assert people == expected


@pytest.mark.parametrize(
    ("agent", "prompt", "quoted", "contributor"),
    [("memory", "When is the kiln fired?", "Fridays", "carla"), ("graph", "Who uses Haskell?", "USES", "ada")],
)
def test_a_chat_and_its_run_log_the_contributors_that_they_quote(api, shared, agent, prompt, quoted, contributor):
    api.post("/agents", name="helper", instructions="Help.", **{agent: True})
    chatted = seen(api, "playground_chat", agent="helper", user_id="dora", prompt=prompt, create="true")
    [run] = api.get("/runs")["results"]
    for page, people in (chatted, seen(api, "run", run["id"])):
        assert quoted in page
        assert people == [contributor, "dora"]


def test_lists_of_user_ids_log_nobody(api, shared):
    for name in ("subjects", "explorer", "playground"):
        page, people = seen(api, name)
        assert "dora" in page
        assert people == []
