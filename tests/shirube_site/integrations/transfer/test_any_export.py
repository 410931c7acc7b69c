"""What Shirube stores can be past the limits on what it is sent. Its exports must come back all the same."""

import json

import pytest

from graphapp.derive import bulk
from memory.lib.errors import Invalid
from memory.lib.limits import MAX_ID_CHARS, MAX_METADATA_BYTES, MAX_TEXT_CHARS
from tests.graphapp.helpers import canonical, node_named, state
from tests.shirube_site.integrations.transfer.files import counts, turns
from tests.support.api import work


def addresses(chars):
    """Each is less than half as long as its placeholder."""
    return "a@b.co " * (chars // 7)


def test_text_that_grew_by_scrubbing_comes_back(api, outsider, load):
    content = addresses(700) + "ok " * ((MAX_TEXT_CHARS - 700) // 3)
    metadata = {"to": addresses(700), "note": "ok " * ((MAX_METADATA_BYTES - 730) // 3)}
    label = addresses(MAX_ID_CHARS)
    api.post("/messages", user_id="ada", agent_id=label, messages=turns(content, name=label, metadata=metadata))
    export = api.post("/users/export", user_id="ada")
    [stored] = export["provided"]["messages"]
    assert len(stored["content"]) > MAX_TEXT_CHARS
    assert len(json.dumps(stored["metadata"])) > MAX_METADATA_BYTES
    assert min(len(stored["name"]), len(stored["agent_id"])) > MAX_ID_CHARS

    assert load(outsider, export).problems == []
    [copy] = outsider.post("/users/export", user_id="ada")["provided"]["messages"]
    assert all(copy[name] == stored[name] for name in ("content", "metadata", "name", "agent_id"))
    assert "64000" in load(outsider, turns("a" * (MAX_TEXT_CHARS + 1)), "bo").problems[0]


@pytest.fixture
def ada(api):
    api.post("/messages", user_id="ada", messages=turns("My sister lives in Porto.", name="Bo" + " bo" * 84))
    for place, year in (("Porto", 2020), ("Graz", 2021), ("Porto", 2022)):
        api.send(f"I live in {place}.", created_at=f"{year}-01-01")
    work()
    for name in ("Shop", "Store"):
        state(api, "Person:@user", "OWNS", f"Project:{name}")
        api.patch(f"/graph/nodes/{node_named(api, name)['id']}", properties={name: "ok " * 3000})
    api.post(f"/graph/nodes/{node_named(api, 'Store')['id']}/merge", into=node_named(api, "Shop")["id"])
    assert max(len(node["name"]) for node in api.graph()["nodes"]) > MAX_ID_CHARS
    return api


def describe(api, user_id):
    """Without the confidences and counts, which GraphML does not have the statements for."""
    graph = api.graph(user_id, history=True)
    counted = dict.fromkeys(["confidence", "mentions", "aliases"])
    return canonical({name: [row | counted for row in graph[name]] for name in ("nodes", "edges")})


def test_each_export_of_a_graph_goes_in_by_the_route_and_as_a_file(ada, load, monkeypatch):
    # As if the graph were large.
    monkeypatch.setattr(bulk, "ROWS_PER_QUERY", 2)
    monkeypatch.setattr(bulk, "MOST_KEYS", 2)
    for format in ("json", "graphml"):
        file = ada.request("GET", "/graph/export", query={"user_id": "ada", "format": format}).content
        sent = ada.request("POST", "/graph/import", file, query={"user_id": f"{format} route"}).json()
        first, second = load(ada, file, f"{format} file"), load(ada, file, f"{format} route")

        assert (sent["problems"], first.problems) == ({}, [])
        assert counts(second) == {"graph statements repeated": sent["added"]}
        assert describe(ada, f"{format} route") == describe(ada, f"{format} file") == describe(ada, "ada")
    assert canonical(ada.graph("json file", history=True)) == canonical(ada.graph(history=True))


def test_a_graph_goes_back_to_its_scope_and_to_its_contributors(api, outsider, load):
    state(api, "Person:@user", "OWNS", "Project:Turnstile", scope="shared")
    state(api, "Person:@user", "OWNS", "Project:Diary")

    with pytest.raises(Invalid, match="Give --user"):
        load(outsider, api.get("/graph/export", user_id="ada"))
    assert load(outsider, api.get("/graph/export", scope="shared")).problems == []
    assert canonical(outsider.get("/graph", scope="shared")) == canonical(api.get("/graph", scope="shared"))
    outsider.post("/users/forget", user_id="ada")
    assert counts(load(outsider, api.get("/graph/export", scope="shared"))) == {"graph statements erased": 1}
    assert outsider.get("/graph", scope="shared")["nodes"] == []


def test_an_export_that_is_in_the_wrong_place_is_told_the_way_in(api, load):
    with pytest.raises(Invalid, match="as JSON"):
        load(api, api.request("POST", "/users/export", {"user_id": "ada", "format": "html"}).content)
    for body, advice in ((api.post("/users/export", user_id="ada"), "shirube import"), (b"<graphml><a>", "GraphML")):
        response = api.request("POST", "/graph/import", body, query={"user_id": "ada"})
        assert response.status_code == 400
        assert advice in response.json()["error"]["message"]
