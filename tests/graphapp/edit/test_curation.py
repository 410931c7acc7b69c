from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from graphapp.models import Assertion, Edge
from tests.graphapp.helpers import edge_to, node_named, replay, state
from tests.support.api import do_chores
from tests.support.database import tables_holding


def names(api):
    return sorted((node["type"], node["name"]) for node in api.graph()["nodes"] if not node["is_user"])


def test_names_that_differ_in_a_digit_or_a_sign_stay_apart(api):
    api.say("I work on Atlas 1.", "I work on Atlas 2.", "I use C, C++ and C#.")
    assert [name for _, name in names(api)] == ["Atlas 1", "Atlas 2", "C", "C#", "C++"]


def test_a_person_and_a_project_of_one_name_are_two_nodes(api):
    api.say("I report to Mercury.")
    api.say("I work on Project Mercury.")
    assert names(api) == [("Person", "Mercury"), ("Project", "Mercury")]


def test_known_aliases_are_one_node_with_all_its_edges(api):
    api.say("I use Postgres.", "Quiver uses postgresql.", "Anvil uses PostgreSQL.")
    assert node_named(api, "PostgreSQL")["aliases"] == ["PostgreSQL", "Postgres", "postgresql"]
    assert api.facts() == {f"{who} USES PostgreSQL" for who in ("@user", "Quiver", "Anvil")}


def test_a_deleted_fact_stays_deleted_until_it_is_said_anew(api):
    api.say("I live in Porto.")
    api.say("I live in Graz.")
    path = f"/graph/edges/{edge_to(api, 'Graz')['id']}"
    api.delete(path)
    replay(api)
    assert api.facts(history=True) == api.facts() == {"@user LIVES_IN Porto"}
    assert names(api) == [("Place", "Porto")]
    assert api.request("GET", path).status_code == 404
    api.say("I live in Graz.")
    assert (api.facts(), edge_to(api, "Graz")["mentions"]) == ({"@user LIVES_IN Graz"}, 1)


def test_a_deleted_fact_does_not_come_back_through_another_extractor(api):
    sent = api.say("I use Kafka.")
    api.delete(f"/graph/edges/{edge_to(api, 'Kafka')['id']}")
    with api.scope():
        assert Assertion.objects.update(extractor="llm") == 1
    replay(api)
    assert api.facts() == set()
    assert "graphapp_assertion" in tables_holding("Kafka")
    api.delete(f"/messages/{sent['message_ids'][0]}")
    assert tables_holding("Kafka") == set()


def test_a_correction_outlasts_re_extraction_and_keeps_its_place_in_time(api):
    api.say("I work at Halvren.", created_at="2024-01-01")
    wrong = edge_to(api, "Halvren")
    right = api.patch(f"/graph/edges/{wrong['id']}", to={"type": "Organization", "name": "Halvern"})
    replay(api)
    assert api.facts(history=True) == {"@user WORKS_AT Halvern"}
    assert (right["valid_from"], right["evidence"][0]["extractor"]) == (wrong["valid_from"], "operator")
    assert api.patch(f"/graph/edges/{right['id']}", valid_to="2025-01-01")["valid_to"] == "2025-01-01T00:00:00Z"
    assert api.facts() == set()


def test_a_pinned_fact_neither_decays_nor_gives_way_to_chat(api):
    edge = state(api, "Person:@user", "LIVES_IN", "Place:Porto", pinned=True)
    assert edge["evidence"][0]["extractor"] == "api"
    api.say("I moved to Graz.")
    with api.scope():
        Edge.objects.update(last_said_at=F("last_said_at") - timedelta(days=4000), review_at=timezone.now())
    do_chores(api, "maintain")
    assert (api.facts(), edge_to(api, "Porto")["confidence"]) == ({"@user LIVES_IN Porto"}, edge["confidence"])
    api.patch(f"/graph/edges/{edge['id']}", pinned=False)
    assert api.facts() == {"@user LIVES_IN Graz"}


def test_pinning_an_extracted_fact_keeps_it_when_its_source_goes(api):
    sent = api.say("I use Rust.")
    assert api.patch(f"/graph/edges/{edge_to(api, 'Rust')['id']}", pinned=True, properties={"since": 2020})["pinned"]
    api.delete(f"/messages/{sent['message_ids'][0]}")
    assert edge_to(api, "Rust")["properties"] == {"since": 2020}


def test_a_stable_fact_that_was_said_once_long_ago_is_still_recalled(api):
    api.say("I live in Porto.", created_at="2001-01-01")
    do_chores(api, "maintain")
    assert "LIVES_IN → (Place) Porto" in api.context("Where do I live?")


def test_rename_and_retype_keep_edges_and_evidence_through_re_extraction(api):
    api.say("I work on thimbel.")
    edge = edge_to(api, "thimbel")
    node = api.patch(f"/graph/nodes/{edge['to']}", name="Thimble", type="Organization")
    replay(api)
    api.say("I work on thimbel.")
    assert (names(api), node["aliases"]) == ([("Organization", "Thimble")], ["Thimble", "thimbel"])
    assert edge_to(api, "Thimble").items() >= {"id": edge["id"], "mentions": 2}.items()


def test_a_merge_keeps_edges_and_evidence_through_re_extraction(api):
    api.say("I work on Till.", "Till uses Rust.", "Till uses Go.", "I work on Checkout.")
    till, checkout, rust = node_named(api, "Till"), node_named(api, "Checkout"), edge_to(api, "Rust")
    assert (
        api.request("PATCH", f"/graph/nodes/{till['id']}", {"name": "checkout"}).json()["error"]["code"]
        == "node_exists"
    )
    merged = api.post(f"/graph/nodes/{till['id']}/merge", into=checkout["id"])
    replay(api)
    assert (merged["name"], merged["aliases"]) == ("Checkout", ["Checkout", "Till"])
    assert api.facts() == {"@user WORKS_ON Checkout", "Checkout USES Rust", "Checkout USES Go"}
    assert edge_to(api, "Rust")["id"] == rust["id"]
    assert len(api.get(f"/graph/edges/{edge_to(api, 'Checkout')['id']}")["evidence"]) == 2


def test_nodes_of_two_subjects_cannot_be_merged(api):
    for user_id in ("ada", "bruno"):
        api.say("I use Rust.", user_id=user_id)
    into = {"into": node_named(api, "Rust", "bruno")["id"]}
    assert api.request("POST", f"/graph/nodes/{node_named(api, 'Rust')['id']}/merge", into).status_code == 404


def test_a_deleted_node_takes_its_facts_and_stays_deleted(api):
    api.say("I work on Till. Till uses Rust. I live in Porto.")
    assert api.facts() == {"@user WORKS_ON Till", "Till USES Rust", "@user LIVES_IN Porto"}
    api.delete(f"/graph/nodes/{node_named(api, 'Till')['id']}")
    replay(api)
    assert (api.facts(), names(api)) == ({"@user LIVES_IN Porto"}, [("Place", "Porto")])


@pytest.mark.parametrize(
    ("fact", "field"),
    [
        (("Person:ines@example.org", "USES", "Technology:Go"), "from.name"),
        (("Person:Ines", "USES", "Technology:<EMAIL_ADDRESS>"), "to.name"),
        (("Robot:Ines", "USES", "Technology:Go"), "from.type"),
        (("Person:Ines", "ADORES", "Technology:Go"), "type"),
        (("Person:Ines", "REPORTS_TO", "Person:ines"), "to"),
    ],
)
def test_a_bad_fact_is_refused_by_name_and_stores_nothing(api, fact, field):
    with pytest.raises(AssertionError, match=f'"fields":."{field}"'):
        state(api, *fact)
    assert api.get("/users")["results"] == []


def test_changing_the_shared_graph_needs_the_share_scope(api):
    edge = state(api, "Team:payments", "OWNS", "Project:checkout", scope="shared", user_id=None)
    for path in (f"/graph/edges/{edge['id']}", f"/graph/nodes/{edge['to']}"):
        assert api.with_scopes("write").request("DELETE", path).status_code == 403


def test_an_operators_ending_goes_with_the_last_source_of_its_fact(api):
    sent = api.say("I live in Endville.", created_at="2020-01-01")
    api.patch(f"/graph/edges/{edge_to(api, 'Endville')['id']}", valid_to="2021-01-01")
    assert tables_holding("Endville")
    api.delete(f"/messages/{sent['message_ids'][0]}")
    assert tables_holding("Endville") == set()


def test_a_detail_is_a_property_that_can_be_stated_and_corrected(api):
    edge = state(api, "Person:@user", "RELATED_TO", "Person:Noor", detail="fiancée")
    assert (edge["properties"], edge["evidence"][0]["detail"]) == ({"relation": "fiancée"}, "fiancée")
    api.patch(f"/graph/edges/{edge['id']}", properties=edge["properties"] | {"met": "Graz"})
    assert api.patch(f"/graph/edges/{edge['id']}", detail="wife")["properties"] == {"relation": "wife", "met": "Graz"}
    corrected = api.patch(f"/graph/edges/{edge['id']}", to={"type": "Person", "name": "Nur"})
    assert corrected["properties"] == {"relation": "wife"}

    with pytest.raises(AssertionError, match="personal identifier"):
        state(api, "Person:@user", "RELATED_TO", "Person:Noor", detail="noor@example.org")
    with pytest.raises(AssertionError, match="has no detail"):
        state(api, "Person:@user", "LIVES_IN", "Place:Graz", detail="home")
