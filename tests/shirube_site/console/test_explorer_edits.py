import re
from functools import partial

import pytest

from graphapp.edit.preview import Effect, preview_change
from graphapp.extraction.relations import find_relation
from graphapp.extraction.vocabulary import EDGE_TYPES, NODE_TYPES
from memory.content.deletion import delete_source
from memory.models import Message
from tests.graphapp.drafting import detailed, tell
from tests.graphapp.helpers import edge_to, node_named, replay, state
from tests.shirube_site.console.test_explorer import id_of
from tests.support.api import triples
from tests.support.console import Staff
from tests.support.database import snapshot


@pytest.fixture
def staff(api):
    return Staff(api, "operator")


def fact(type, target, source="@user:", **fields):
    """The form's inputs, with each end written as "Type:name"."""
    ends = {"from": source.split(":"), "to": target.split(":")}
    named = {f"{side}.{part}": end[at] for side, end in ends.items() for at, part in enumerate(("type", "name"))}
    return named | {"type": type, "detail": ""} | fields


def ask(staff, name, row_id, /, **fields):
    return staff.do(name, row_id, preview="true", **fields)["question"]


def test_facts_are_added_to_an_empty_graph_and_to_the_shared_one(api, staff):
    api.send("Hello.")
    added = staff.do("graph_edge_add", id_of(api), **fact("RELATED_TO", "Person:Noor", detail="wife", pinned="true"))
    assert detailed(api.graph()) == {"me RELATED_TO Noor (wife)"}
    assert edge_to(api, "Noor")["pinned"]
    assert added["panel"] == staff.url("graph_edge", edge_to(api, "Noor")["id"])
    staff.do("graph_edge_add", api.tenant.id, **fact("OWNS", "Project:Checkout", "Team:Payments"))
    assert triples(api.get("/graph", scope="shared")) == {"Payments OWNS Checkout"}


def test_the_form_offers_plain_relations_and_the_types_that_suit_them(api, staff):
    api.patch("/graph/settings", node_types=["Medicine"], edge_types=[{"name": "TAKES_DAILY"}])
    api.send("Hello.")
    own, shared = (staff.do("graph_new_fact", graph)["html"] for graph in (id_of(api), api.tenant.id))
    targets = {words: types.split() for types, words in re.findall(r'data-targets="(.*?)".*?>(.*?)<', own)}
    assert targets["is allergic to"] == ["Thing", "Medicine"]
    assert targets["takes daily"] == [*NODE_TYPES, "Medicine"]
    assert ("This person" in own, "This person" in shared) == (True, False)
    for name, edge_type in EDGE_TYPES.items():
        assert edge_type.target in find_relation(name).targets
        assert bool(edge_type.detail) == bool(find_relation(name).detail)


def test_a_wrong_value_relation_or_detail_is_corrected_for_good(api, staff):
    api.say("I live in Gratz. I work at Halvern.")
    state(api, "Person:@user", "HAS_PET", "Animal:Rex", detail="cat")
    staff.do("graph_edge_correct", edge_to(api, "Gratz")["id"], **fact("LIVES_IN", "Place:Graz"))
    staff.do("graph_edge_correct", edge_to(api, "Halvern")["id"], **fact("STUDIED_AT", "Organization:Halvern"))
    staff.do("graph_edge_correct", edge_to(api, "Rex")["id"], **fact("HAS_PET", "Animal:Rex", detail="dog"))
    replay(api)
    assert detailed(api.graph(history=True)) == {"me LIVES_IN Graz", "me STUDIED_AT Halvern", "me HAS_PET Rex (dog)"}


def test_a_corrected_shared_fact_stays_about_its_contributor(api, staff):
    wrong = state(api, "Person:@user", "OWNS", "Project:Chekout", scope="shared")
    staff.do("graph_edge_correct", wrong["id"], **fact("OWNS", "Project:Checkout", "Person:A contributor"))
    assert edge_to(api, "Checkout", scope="shared")["from"] == wrong["from"]


def test_an_ended_fact_stays_in_the_history(api, staff):
    tell(api, "me WORKS_AT Halvern", created_at="2020-03-01")
    edge_id = edge_to(api, "Halvern")["id"]
    for day, problem in (("2020-02-01", "last said on 1 Mar 2020"), ("2999-01-01", "today or an earlier day")):
        assert problem in staff.attempt("graph_edge_end", edge_id, valid_to=day).json()["fields"]["valid_to"]
    staff.do("graph_edge_end", edge_id, valid_to="2022-05-31")
    assert (api.facts(), api.facts(as_of="2022-05-31T18:00")) == (set(), {"@user WORKS_AT Halvern"})


def test_a_refused_form_says_what_to_do(api, staff):
    edge = state(api, "Person:@user", "HAS_PET", "Animal:Rex", detail="cat")

    def refuse(**fields):
        return staff.attempt("graph_edge_correct", edge["id"], **fields).json()

    assert "Change the part that is wrong" in refuse(**fact("HAS_PET", "Animal:Rex", detail="cat"))["error"]
    assert "e-mail address" in refuse(**fact("HAS_PET", "Animal:rex@example.org"))["fields"]["to.name"]
    assert refuse(**fact("HAS_PET", "Robot:Rex"))["fields"] == {"to.type": "Choose one from the list."}

    seen = re.search(r'name="seen" value="(.*?)"', staff.do("graph_edge", edge["id"])["html"])[1]
    api.patch(f"/graph/edges/{edge['id']}", detail="fox")
    assert "Someone changed this" in refuse(**fact("HAS_PET", "Animal:Rex", detail="dog", seen=seen))["error"]


def test_a_confirmation_says_what_else_will_change_and_changes_nothing(api, staff):
    tell(api, "me LIVES_IN Porto; me WORKS_ON Till; Till USES Go", created_at="2020-01-01")
    tell(api, "me LIVES_IN Graz; me WORKS_AT Tills", created_at="2021-01-01")
    for source, type, target in (
        ("Project:Cart", "DEPENDS_ON", "Project:Till"),
        ("Project:Cart", "DEPENDS_ON", "Organization:Tills"),
        ("Organization:Tills", "OWNS", "Project:Till"),
    ):
        last = state(api, source, type, target)
    graz, subject_id = edge_to(api, "Graz"), id_of(api)
    staff.read("graph", subject_id)
    before = snapshot(api)

    returns = "Had ended, and holds again:\n• User lives in Porto"
    assert ask(staff, "graph_edge_delete", graz["id"]).endswith(f"history:\n• User lives in Graz\n\n{returns}")
    assert returns in ask(staff, "graph_node_delete", graz["to"])
    corrected = ask(staff, "graph_edge_correct", graz["id"], **fact("VISITED", "Place:Graz"))
    assert f"Is added:\n• User visited Graz\n\n{returns}" in corrected
    ends = "Ends, and stays in the history:\n• User lives in Graz"
    assert ask(staff, "graph_edge_end", graz["id"], valid_to="2022-01-01").endswith(ends)
    assert ask(staff, "graph_edge_add", subject_id, **fact("LIVES_IN", "Place:Oslo")).endswith(ends)
    assert ask(staff, "graph_edge_add", subject_id, **fact("VISITED", "Place:Oslo")) == ""
    assert ask(staff, "graph_node_merge", last["to"], into=last["from"]).split("\n\n")[1:] == [
        "Changes its name or type:\n• Till (Project) becomes Tills (Organization)",
        "Goes, also from the history:\n• Tills is responsible for Till",
        "Joins a fact that is already there:\n• Cart depends on Till → Cart depends on Tills",
    ]
    assert snapshot(api) == before


def test_deleting_a_message_can_be_previewed_with_the_memories_that_return(api):
    api.say("I live in Porto.")
    [message_id] = api.say("I moved to Graz.")["message_ids"]
    delete = partial(delete_source, actor=api.actor, model=Message, source_id=message_id)
    consequences = preview_change(actor=api.actor, subject_id=id_of(api), change=delete)
    assert [each.effect for each in consequences] == [Effect.GOES, Effect.RETURNS, Effect.MEMORY_RETURNS]
    assert api.facts() == {"@user LIVES_IN Graz"}


def test_a_preview_of_the_shared_graph_is_a_look_at_its_contributors(api, staff):
    edge = state(api, "Team:Payments", "OWNS", "Project:Checkout", scope="shared")
    assert "Payments is responsible for Checkout" in ask(staff, "graph_node_delete", edge["to"])
    assert [event["subject"] for event in api.get("/audit", action="subject_viewed")["results"]] == [str(id_of(api))]


def test_a_link_opens_a_facts_panel_or_the_form(api, staff):
    edge = state(api, "Person:@user", "USES", "Technology:Go")

    def opening(member, graph, **query):
        return re.search(r'data-opening="(.*?)"', member.read("graph", graph, **query))[1]

    assert opening(staff, id_of(api), fact=edge["id"]) == staff.url("graph_edge", edge["id"])
    assert opening(staff, id_of(api), add=1) == staff.url("graph_new_fact", id_of(api))
    assert opening(staff, api.tenant.id, fact=edge["id"]) == opening(Staff(api, "viewer"), id_of(api), add=1) == ""
    assert "no longer in this graph" in staff.read("graph", id_of(api), fact="junk")


def test_a_past_date_shows_the_confidence_and_pins_of_then_everywhere(api, staff):
    tell(api, "me USES Go", created_at="2020-01-01", confidence=0.8)
    edge = api.patch(f"/graph/edges/{edge_to(api, 'Go')['id']}", pinned=True)
    parts = [("graph_table", id_of(api)), ("graph_edge", edge["id"])]
    for filters, percent, pinned in (({}, "96%", True), ({"day": "2020-07-01"}, "40%", False)):
        for part in parts:
            html = staff.do(*part, **filters)["html"]
            assert (percent in html, ">Pinned<" in html) == (True, pinned)
        [drawn] = staff.do("graph_drawing", id_of(api), **filters)["edges"]
        assert drawn["pinned"] == pinned
        assert staff.do("graph_drawing", id_of(api), least_confidence=0.5, **filters)["matching"] == pinned
    assert "80%, from 1 mention" in staff.do("graph_node", node_named(api, "Go")["id"], day="2020-07-01")["html"]
    assert "Not yet" in staff.do("graph_edge", edge["id"], day="2019-01-01")["html"]
