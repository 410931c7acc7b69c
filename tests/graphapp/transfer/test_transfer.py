import json
from xml.etree import ElementTree

import pytest

from tests.graphapp.drafting import detailed, tell
from tests.graphapp.helpers import canonical, edge_to, state
from tests.support.api import triples
from tests.support.database import tables_holding


def import_into(api, file, **owner):
    response = api.request("POST", "/graph/import", file, query=owner or {"user_id": "copy"})
    assert response.status_code == 200, response.content
    return response.json()


@pytest.fixture
def ada(api):
    api.say("I'm Ada. I live in Porto. I use Postgres.", "I use postgresql.", created_at="2020-01-01")
    api.say("I moved to São Paulo.", created_at="2022-01-01")
    api.say("I work at Halvern.", "I joined Tesco in 2004.")
    tell(api, "my sister FOLLOWS_DIET vegan; me HAS_PET my dog")
    tell(api, "me HAS_PET Rex (dog)")
    for favourites in ("me PREFERS Oasis (band)", "me PREFERS Blur (band); me PREFERS Pulp (band)"):
        tell(api, favourites, created_at="2023-01-01")
    edge = state(api, "Person:@user", "OWNS", "Project:R&D <1>", pinned=True)
    api.patch(f"/graph/edges/{edge['id']}", properties={"share": 1})
    return api


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_graph_makes_the_round_trip_whole_and_a_second_import_adds_nothing(ada, outsider, encoding):
    file = json.dumps(ada.get("/graph/export", user_id="ada"), ensure_ascii=False).encode(encoding)
    first, second = import_into(outsider, file), import_into(outsider, file)
    assert canonical(outsider.graph("copy", history=True)) == canonical(ada.graph(history=True))
    assert (first["problems"], second["added"], second["already_there"]) == ({}, 0, first["added"])


def test_the_answer_of_get_graph_can_be_imported_too(ada):
    import_into(ada, ada.graph(history=True))
    assert (ada.facts("copy"), ada.facts("copy", history=True)) == (ada.facts(), ada.facts(history=True))
    assert detailed(ada.graph("copy")) == detailed(ada.graph())
    assert edge_to(ada, "Porto", "copy", history=True)["valid_to"] == "2022-01-01T00:00:00Z"


def test_bad_rows_are_reported_and_the_good_ones_kept(api):
    nodes = [
        {"id": n, "type": "Project", "name": name} for n, name in enumerate(["Shop", "Cart", "a@example.org", None])
    ]
    facts = [(0, "DEPENDS_ON", 1), (0, "DEPENDS_ON", 2), (1, "LIKES", 0), (0, "DEPENDS_ON", 0)]
    file = {
        "nodes": nodes,
        "edges": [*(dict(zip(("from", "type", "to"), fact, strict=True)) for fact in facts), "junk"],
    }
    report = import_into(api, file)
    assert set(report["problems"]) == {"nodes.2", "nodes.3", "edges.1", "edges.2", "edges.3", "edges.4"}
    assert api.facts("copy") == {"Shop DEPENDS_ON Cart"}
    assert import_into(api, file)["added"] == 0
    assert api.request("POST", "/graph/import", file | {"version": 2}, query={"user_id": "x"}).status_code == 400


def test_an_import_does_not_bring_an_erased_person_back(ada):
    ada.say("I own Turnstile.", scope="shared")
    ada.say("Ledger uses Kafka.", scope="shared", user_id="bruno")
    own, shared = ada.get("/graph/export", user_id="ada"), ada.get("/graph/export", scope="shared")
    assert all("graphapp_node" in tables_holding(name) for name in ("Turnstile", "Porto"))
    assert "Porto" in json.dumps(own["statements"])
    ada.post("/users/forget", user_id="ada")
    ada.post("/graph/reset", confirm=ada.tenant.name)

    assert import_into(ada, own, user_id="ada")["erased"] == len(own["statements"])
    assert import_into(ada, shared, scope="shared").items() >= {"added": 1, "erased": 1, "problems": {}}.items()

    assert triples(ada.get("/graph", scope="shared")) == {"Ledger USES Kafka"}
    assert tables_holding("Turnstile") == tables_holding("Porto") == set()
    ada.post("/users/forget", user_id="bruno")
    assert tables_holding("Ledger") == set()


def test_graphml_is_well_formed_and_whole(ada):
    response = ada.request("GET", "/graph/export", query={"user_id": "ada", "format": "graphml"})
    root, graph = ElementTree.fromstring(response.content), ada.graph(history=True)
    assert {data.text for data in root.iterfind(".//{*}data[@key='node_name']")} == {
        node["name"] for node in graph["nodes"]
    }
    assert {(edge.get("source"), edge.get("target")) for edge in root.iterfind(".//{*}edge")} == {
        (edge["from"], edge["to"]) for edge in graph["edges"]
    }
