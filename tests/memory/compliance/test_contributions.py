"""Erasing a contributor to the shared scope takes all that is theirs, and nothing of anyone else's."""

import pytest

from memory.compliance.erasure import erase_subject
from memory.tenancy.subjects import find_subject
from tests.support.api import triples, work
from tests.support.database import tables_holding

FACT = {"from": {"type": "Project", "name": "Checkout"}, "type": "USES", "to": {"type": "Technology", "name": "Kafka"}}


def erase(api, user_id):
    """What it did to other people's rows."""
    with api.scope():
        touched = erase_subject(api.actor, find_subject(user_id, lock=True)).touched
    work()
    return touched


def shared_facts(api):
    return triples(api.get("/graph", scope="shared"))


def shared_memories(api):
    return [(row["content"], row["metadata"]) for row in api.get("/memories", scope="shared")["results"]]


@pytest.mark.parametrize("kind", ["nodes", "edges"])
def test_a_contributors_property_goes_and_the_value_that_it_covered_returns(api, kind):
    edge = api.post("/graph/facts", user_id="ada", scope="shared", **FACT)
    path = f"/graph/{kind}/{edge['id' if kind == 'edges' else 'to']}"
    api.patch(path, user_id="ada", properties={"tier": "gold", "region": "north", "since": None})
    api.patch(path, user_id="bo", properties={"tier": "Bosvalue", "region": "north", "since": None, "Bosownkey": 1})
    assert api.get(path)["properties"]["tier"] == "Bosvalue"
    exported = api.post("/users/export", user_id="bo")["provided"]["annotations"]
    assert {row["name"] for row in exported} == {"tier", "Bosownkey"}

    erase(api, "bo")
    assert api.get(path)["properties"] == {"tier": "gold", "region": "north", "since": None}
    assert tables_holding("Bosvalue") == tables_holding("Bosownkey") == set()


def test_properties_from_an_import_and_a_name_go_with_their_contributor_even_after_a_merge_of_nodes(api):
    kafka = api.post("/graph/facts", user_id="ada", scope="shared", **FACT)["to"]
    api.patch(f"/graph/nodes/{kafka}", properties={"tier": "gold"})
    nodes = [{"id": "a", **FACT["from"]}, {"id": "b", **FACT["to"], "name": "Queue", "properties": {"a": "Bosvalue"}}]
    file = {"nodes": nodes, "edges": [{"from": "a", "type": "USES", "to": "b", "properties": {"a": "Bosvalue"}}]}
    assert api.request("POST", "/graph/import", file, query={"user_id": "bo", "scope": "shared"}).status_code == 200
    [queue] = [node["id"] for node in api.get("/graph", scope="shared")["nodes"] if node["name"] == "Queue"]
    assert api.post(f"/graph/nodes/{queue}/merge", into=kafka)["properties"] == {"tier": "gold", "a": "Bosvalue"}
    api.patch(f"/graph/nodes/{kafka}", user_id="bo", name="Bosnaming")
    assert tables_holding("Bosvalue") == {"graphapp_annotation", "graphapp_node", "graphapp_edge"}

    erase(api, "bo")
    assert (shared_facts(api), api.get(f"/graph/nodes/{kafka}")["properties"]) == (
        {"Checkout USES Kafka"},
        {"tier": "gold"},
    )
    assert tables_holding("Bosvalue") == tables_holding("Bosnaming") == set()


def test_when_whoever_reworded_a_memory_is_erased_the_earlier_wording_stands_as_its_authors(api):
    saved = api.remember("Checkout uses Kafka.", "ada", scope="shared", metadata={"by": "ada"}, category="work")
    api.remember("Checkout uses Kafka.", "cy", scope="shared", metadata={"by": "cy"})
    path = f"/memories/{saved['id']}"
    before = api.get(path)
    for text in ("Checkout uses Bosbroker.", "Checkout uses Bosqueue."):
        api.patch(path, user_id="bo", content=text, metadata={"by": "Bosvalue"})
    work()
    assert shared_facts(api) == {"Checkout USES Bosqueue"}

    assert erase(api, "bo") == {"memories_restored": 1}
    assert api.get(path) | {"updated_at": None} == before
    assert (shared_facts(api), api.search("Kafka", "dee")) == ({"Checkout USES Kafka"}, ["Checkout uses Kafka."])
    assert not any(map(tables_holding, ["Bosbroker", "Bosqueue", "Bosvalue"]))

    assert erase(api, "ada") == {"memories_handed_over": 1}
    assert shared_memories(api) == [("Checkout uses Kafka.", {"by": "cy"})]


def test_a_rewording_outlasts_the_first_author_and_the_apps_own_memory_outlasts_a_rewording(api):
    for user_id, text in (("ada", "Adaswords."), (None, "The lift works.")):
        saved = api.remember(text, user_id, scope="shared")
        api.patch(f"/memories/{saved['id']}", user_id="bo", content=f"Reworded {len(text)}.")
    assert erase(api, "ada") == {}
    assert (len(shared_memories(api)), tables_holding("Adaswords")) == (2, set())
    erase(api, "bo")
    assert shared_memories(api) == [("The lift works.", {})]


@pytest.mark.parametrize("taken", ["reworded", "stated"])
def test_an_inferred_memory_that_someone_else_took_over_returns_and_still_goes_with_its_message(api, taken):
    said = "I am allergic to quillworts."
    [message] = api.say(said, scope="shared")["message_ids"]
    [inferred] = api.get("/memories", scope="shared")["results"]

    def take_over():
        if taken == "stated":
            assert api.remember(said, "bo", scope="shared")["id"] == inferred["id"]
        else:
            api.patch(f"/memories/{inferred['id']}", user_id="bo", content="Ada avoids ferns.")

    take_over()
    assert erase(api, "bo") == {"memories_restored": 1}
    [restored] = api.get("/memories", scope="shared")["results"]
    assert (restored | {"updated_at": None}, restored["sources"]) == (inferred, [message])

    take_over()
    api.delete(f"/messages/{message}")
    erase(api, "bo")
    assert tables_holding("quillwort") == set()


@pytest.mark.parametrize("stated", ["in a message", "as a fact"])
def test_a_fact_that_the_erased_person_had_corrected_stands_again(api, stated):
    if stated == "as a fact":
        api.post("/graph/facts", user_id="ada", scope="shared", **FACT)
    else:
        api.say("Checkout uses Kafka.", scope="shared")
    [edge] = api.get("/graph", scope="shared")["edges"]
    api.patch(f"/graph/edges/{edge['id']}", user_id="visitor", to={"type": "Technology", "name": "Bosqueue"})
    api.post("/users/merge", user_id="visitor", into="bo")
    assert shared_facts(api) == {"Checkout USES Bosqueue"}

    assert erase(api, "bo") == {"facts_restored": 1}
    assert (shared_facts(api), tables_holding("Bosqueue")) == ({"Checkout USES Kafka"}, set())
