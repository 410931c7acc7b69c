from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from graphapp.derive.maintenance import BOOST
from graphapp.models import Edge, Node
from graphapp.workers.maintain import maintain_due_graphs
from tests.support.api import work

ADA = "I'm Ada. I am working on Project Shirube using TypeScript. I prefer sci-fi."


def days_ago(days):
    return (timezone.now() - timedelta(days=days)).isoformat()


def only_edge(api, user_id="ada"):
    [edge] = api.graph(user_id)["edges"]
    return edge


def test_extract_makes_nodes_and_relate_makes_edges(api):
    api.send(ADA)
    work("extract")
    graph = api.graph()
    assert {(node["type"], node["name"], node["is_user"]) for node in graph["nodes"]} == {
        ("Person", "Ada", True),
        ("Project", "Shirube", False),
        ("Technology", "TypeScript", False),
        ("Preference", "sci-fi", False),
    }
    assert graph["edges"] == []
    work("relate")
    assert api.facts() == {
        "@user WORKS_ON Shirube",
        "Shirube USES TypeScript",
        "@user USES TypeScript",
        "@user PREFERS sci-fi",
    }


@pytest.mark.parametrize("turns", [("I'm Ada.", "Ada uses Rust."), ("Ada uses Rust.", "I'm Ada.")])
def test_the_subjects_name_leads_to_their_own_node(api, turns):
    for turn in turns:
        api.say(turn)
    assert api.facts() == {"@user USES Rust"}
    assert len(api.graph()["nodes"]) == 2


def test_saying_a_fact_again_raises_its_confidence_and_adds_no_edge(api):
    seen = []
    for _ in range(4):
        api.say("I use Rust.")
        seen.append(only_edge(api))
    assert len({edge["id"] for edge in seen}) == 1
    assert [edge["mentions"] for edge in seen] == [1, 2, 3, 4]
    assert [edge["confidence"] for edge in seen] == sorted({edge["confidence"] for edge in seen})


def test_maintain_boosts_a_link_that_is_seen_often(api):
    api.send(*["I use Rust."] * 3)
    work("extract", "relate")
    before = only_edge(api)["confidence"]
    work("maintain")
    assert only_edge(api)["confidence"] == pytest.approx(before + BOOST * (1 - before))


def test_maintain_merges_nodes_that_normalise_alike(api):
    api.send("I work on Night Owl.", "NightOwl uses Rust.", "I work on Night-Owl.")
    work("extract", "relate")
    assert len([node for node in api.graph()["nodes"] if node["type"] == "Project"]) == 3
    work("maintain")
    [project] = [node for node in api.graph()["nodes"] if node["type"] == "Project"]
    assert project["aliases"] == ["Night Owl", "Night-Owl", "NightOwl"]
    assert {(edge["type"], edge["mentions"]) for edge in api.graph()["edges"]} == {("WORKS_ON", 2), ("USES", 1)}


def test_decay_follows_elapsed_time_and_not_the_number_of_runs(api):
    api.say("I use Rust.")
    fresh = only_edge(api)["confidence"]
    with api.scope():
        shift = timedelta(days=180)
        Edge.objects.update(last_said_at=F("last_said_at") - shift, review_at=F("review_at") - shift)
    for _ in range(3):
        maintain_due_graphs(api.tenant)
        assert only_edge(api)["confidence"] == pytest.approx(fresh / 2)


def test_a_very_old_fact_is_kept_and_no_longer_visited(api):
    api.say("I use Rust.", created_at=days_ago(4000))
    assert 0.1 < only_edge(api)["confidence"] < 0.4
    with api.scope():
        assert Edge.objects.get().review_at is None


def test_maintain_prunes_an_isolated_node_of_very_low_confidence_in_time(api):
    api.say("I use Rust.", "I don't use MySQL any more.")
    with api.scope():
        assert Node.objects.get(name="MySQL").confidence == 0
        Node.objects.update(changed_at=F("changed_at") - timedelta(days=31), review_at=timezone.now())
    maintain_due_graphs(api.tenant)
    with api.scope():
        assert {node.name for node in Node.objects.all()} == {"User", "Rust"}


def test_a_short_answer_is_read_with_a_question_from_an_earlier_request(api):
    api.say(("assistant", "Which company do you work for?"), session_id="s")
    api.say("Quillon", session_id="s")
    assert api.facts() == {"@user WORKS_AT Quillon"}


def test_a_graph_that_is_cut_says_so(api):
    api.say("I use Rust, Java and Ruby.")
    assert (len(api.graph(limit=2)["edges"]), api.graph(limit=2)["truncated"], api.graph()["truncated"]) == (
        2,
        True,
        False,
    )
